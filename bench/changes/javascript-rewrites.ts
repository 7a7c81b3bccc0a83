import { createRequire } from 'node:module';
import { join } from 'node:path';
import { transform } from 'esbuild';
import { packageSources } from '../common/npm-packages';
import type { Corpus } from './rewrites';

interface Linter {
  verifyAndFix(text: string, config: object): { output: string };
}

/** The rules that rewrite code, as opposed to its layout. */
const eslintRules = [
  'no-var',
  'prefer-const',
  'prefer-arrow-callback',
  'arrow-body-style',
  'object-shorthand',
  'no-else-return',
  'no-lonely-if',
  'no-unneeded-ternary',
  'no-extra-boolean-cast',
  'operator-assignment',
  'dot-notation',
  'yoda',
  'logical-assignment-operators',
  'prefer-destructuring',
  'prefer-object-spread',
  'prefer-object-has-own',
  'prefer-exponentiation-operator',
  'no-useless-return',
  'no-undef-init',
];

export async function javascriptCorpus(): Promise<Corpus> {
  const { folder, files } = await packageSources();
  const eslint = createRequire(join(folder, 'index.js'))('eslint') as { Linter: new () => Linter };
  const linter = new eslint.Linter();
  const config = {
    linterOptions: { noInlineConfig: true },
    rules: Object.fromEntries(eslintRules.map((rule) => [rule, 'error'])),
  };
  return {
    folder,
    files: files.map(({ name }) => name),
    isTooLong: (text) => text.split('\n').length > 400,
    methods: {
      "esbuild's minifier": async (text, name) => {
        const loader = name.endsWith('.ts') ? 'ts' : 'js';
        // In a module it would rename the functions themselves, which is no rewrite of a function.
        const minifyIdentifiers = !/^(import|export)\b/m.test(text);
        return (await transform(text, { loader, minifySyntax: true, minifyIdentifiers, target: 'node20' })).code;
      },
      "ESLint's fixes": async (text, name) => (name.endsWith('.ts') ? text : linter.verifyAndFix(text, config).output),
    },
  };
}
