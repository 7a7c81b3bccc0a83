import { dirname, join } from 'node:path';
import * as z from 'zod';
import type { SyntaxNode } from '../../syntax/grammar';
import { canonicalPath, foldersUpFrom } from '../../workspace/paths';
import type { Linking, Links, ProjectFiles, Resolve } from '../linking';
import { readNames } from './contract-checks/module-names';
import type { ReadTree } from './parse';
import { isPackageFile, Resolver } from './resolver';
import { usesOfSchema } from './schema-uses';

const manifestSchema = z.looseObject({ private: z.boolean().optional() });
const builtFolder = /^(\.\/)?(dist|lib|build|out)\/((esm|cjs|src)\/)?/;

export const typescriptLinking = (read: ReadTree): Linking => ({
  read: (text) => read(text, linksOf),
  resolver,
  entries,
  usesOfSchema,
  useOfImport({ module, name }) {
    const asked = name === '*' ? 'Object.keys(module)' : `typeof module.${name}`;
    return { parameters: '', expression: `import('${module}').then((module) => ${asked})`, isTelling: false };
  },
  functionFor: (name, { parameters, hints = [], expression }) =>
    `;\n${[`function ${name}(${parameters}) {`, ...hints, `return ${expression};`].join('\n  ')}\n}`,
});

function linksOf(root: SyntaxNode): Links {
  const { imports, passesOn, exports } = readNames(root);
  const byExported = new Map([...exports].map(([local, exported]) => [exported, local]));
  const statements = root.namedChildren.filter(({ type }) => type === 'export_statement');
  // One thing may be exported under several names.
  for (const each of statements.flatMap((node) => (node.childForFieldName('source') ? [] : node.namedChildren))) {
    if (each.type === 'identifier') byExported.set('default', each.text);
    for (const specifier of each.type === 'export_clause' ? each.namedChildren : []) {
      const name = specifier.childForFieldName('name')?.text ?? '';
      byExported.set(specifier.childForFieldName('alias')?.text ?? name, name);
    }
  }
  if (!byExported.has('default')) byExported.set('default', 'default export');
  // What is assigned to `exports` is named after its key.
  for (const [, name = ''] of statements.length > 0 ? [] : root.text.matchAll(/\bexports\.([\w$]+)\s*=[^=]/g)) {
    if (!byExported.has(name)) byExported.set(name, name);
  }
  const exportsNothing = statements.length === 0 && exports.size === 0;
  return { imports, passesOn, exports: exportsNothing ? undefined : byExported, published: [] };
}

function resolver({ overlay, read }: ProjectFiles): Resolve {
  const own = new Resolver(new Map(overlay));
  return (specifier, from, member) => {
    const found = member === undefined ? own.resolve(specifier, from) : undefined;
    if (!found || !/\.[cm]?[jt]sx?$/.test(found) || isPackageFile(found)) return undefined;
    const path = canonicalPath(found);
    return read(path) === undefined ? undefined : path;
  };
}

/** A package that is private has no users but those in its repository. What is built is looked for in `src`. */
function entries(path: string, files: ProjectFiles): string[] {
  const manifest = foldersUpFrom(dirname(path), files.root)
    .map((folder) => join(folder, 'package.json'))
    .find((each) => files.read(each) !== undefined);
  const fields = manifest ? manifestSchema.safeParse(parsed(files.read(manifest) ?? '')).data : undefined;
  if (!manifest || !fields || fields.private) return [];
  const named = JSON.stringify([fields.main, fields.module, fields.source, fields.exports]).match(
    /[\w./*-]+\.[cm]?[jt]sx?/g,
  );
  if (named?.some((each) => each.includes('*'))) return [path];
  const resolve = resolver(files);
  return (named ?? ['index'])
    .flatMap((each) => [each, each.replace(builtFolder, 'src/').replace(/\.[cm]?js$/, '')])
    .flatMap((each) => resolve(`./${each}`, manifest) ?? []);
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
