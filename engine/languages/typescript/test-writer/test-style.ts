import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { foldersUpFrom } from '../../../workspace/paths';
import type { Workspace } from '../../../workspace/workspace';
import { type TestHome, textOf } from '../../test-homes';
import { unitTestFiles } from './test-file';

/** How a project writes its tests. */
export interface TestStyle {
  framework: 'Vitest' | 'Jest' | 'Mocha' | 'node:test';
  /** Whether it has `expect`. If not, tests use Node's `assert`. */
  hasExpect: boolean;
  usesRequire: boolean;
  quote: string;
  /** What it calls `it` or `test`. */
  keyword: string;
  /** One level of indentation. */
  step: string;
  hasSemicolons: boolean;
  /** Whether `expect` and the rest are there without an import. */
  hasGlobals: boolean;
  /** What a relative import of a TypeScript file ends in. */
  ending: 'none' | 'compiled' | 'source';
}

const mostFilesRead = 10;
const titles: Record<string, TestStyle['framework']> = {
  vitest: 'Vitest',
  jest: 'Jest',
  mocha: 'Mocha',
  node: 'node:test',
};
const dependenciesSchema = z.record(z.string(), z.string()).catch({});
const manifestSchema = z.object({
  type: z.string().optional().catch(undefined),
  scripts: dependenciesSchema,
  dependencies: dependenciesSchema,
  devDependencies: dependenciesSchema,
});

export const isTypeScript = (path: string): boolean => /\.[cm]?tsx?$/.test(path);

export function testStyleOf(home: TestHome, file: string): TestStyle {
  const { workspace, path } = home;
  const own = textOf(home, file);
  const tests =
    own ||
    unitTestFiles(home)
      .slice(0, mostFilesRead)
      .map((each) => workspace.read(each))
      .join('\n');
  const sample = tests || textOf(home, path);
  const manifests = manifestsAbove(file, workspace);
  const framework = titles[workspace.settings.node.framework ?? 'auto'] ?? frameworkOf(tests, manifests);
  const count = (pattern: RegExp) => sample.match(pattern)?.length ?? 0;
  const isModule = /^(import|export)\b/m.test(sample) || /\.m[jt]s$/.test(file) || manifests[0]?.type === 'module';
  const relativeImport = /(?:from|import) ['"]\.[^'"]*?(\.[cm]?[jt]sx?)?['"]/.exec(`${tests}\n${textOf(home, path)}`);
  const needsEnding = framework === 'node:test' && manifests[0]?.type === 'module';
  const ending = relativeImport?.[1] ?? (!relativeImport && needsEnding ? '.js' : undefined);
  return {
    framework,
    hasExpect: framework === 'Vitest' || framework === 'Jest',
    usesRequire: /\.cjs$/.test(file) || (!isModule && !isTypeScript(file)),
    quote: count(/"/g) > count(/'/g) ? '"' : "'",
    // Mocha has `test` only in the interface that has `suite`.
    keyword: (framework === 'Mocha' ? !/^\s*suite\(/m.test(tests) : count(/\bit\(/g) > count(/\btest\(/g))
      ? 'it'
      : 'test',
    step: /^(\t| {2}| {4})(?=[^\s*])/m.exec(sample)?.[1] ?? '  ',
    hasSemicolons: count(/;$/gm) > 0 || sample.trim() === '',
    hasGlobals:
      framework === 'Jest' || framework === 'Mocha'
        ? !tests.includes('@jest/globals')
        : framework === 'Vitest' && /\bexpect\(/.test(tests) && !/['"]vitest['"]/.test(tests),
    ending: ending ? (isTypeScript(ending) ? 'source' : 'compiled') : 'none',
  };
}

type Manifest = z.infer<typeof manifestSchema>;

function frameworkOf(tests: string, manifests: Manifest[]): TestStyle['framework'] {
  if (/['"]vitest['"]/.test(tests)) return 'Vitest';
  if (/['"]node:test['"]/.test(tests)) return 'node:test';
  if (/@jest\/globals|\bjest\./.test(tests)) return 'Jest';
  for (const { scripts, dependencies, devDependencies } of manifests) {
    const words = [scripts.test, ...Object.keys({ ...dependencies, ...devDependencies })].join(' ');
    const named = /\b(vitest|jest|mocha)\b|--test\b/.exec(words)?.[0];
    if (named) return titles[named] ?? 'node:test';
  }
  // Node's own runner needs nothing installed.
  return 'node:test';
}

function manifestsAbove(file: string, workspace: Workspace): Manifest[] {
  return foldersUpFrom(dirname(file), workspace.root)
    .map((folder) => join(folder, 'package.json'))
    .filter((path) => existsSync(path))
    .flatMap((path) => {
      try {
        return manifestSchema.safeParse(JSON.parse(workspace.read(path) ?? '')).data ?? [];
      } catch {
        return [];
      }
    });
}
