import { dirname, join } from 'node:path';
import type { Grammar, SyntaxNode } from '../../syntax/grammar';
import { foldersUpFrom } from '../../workspace/paths';
import type { Linking, Links, ProjectFiles, Resolve } from '../linking';
import { usesOfModel } from './model-uses';

export const pythonLinking = (grammar: Grammar): Linking => ({
  read: (text) => grammar.read(text, linksOf),
  resolver,
  entries: (path, { root, read }) =>
    foldersUpFrom(dirname(path), root)
      .map((folder) => join(folder, '__init__.py'))
      .filter((each) => read(each) !== undefined),
  usesOfSchema: (name, versions) => usesOfModel(grammar, name, versions),
  useOfImport({ module, name }, moduleName) {
    const statement = name === '*' ? `import ${module}` : `from ${module} import ${name}`;
    const scope = module.startsWith('.') ? `{"__name__": "${moduleName}", "__package__": __package__}` : '{}';
    // A run supplies what a plain import lacks, and leaves this one to fail.
    return { parameters: '', hints: [statement], expression: `exec("${statement}", ${scope})`, isTelling: true };
  },
  functionFor: (name, { parameters, hints = [], expression }) =>
    [`def ${name}(${parameters}):`, ...hints, `return ${expression}`].join('\n    '),
});

/** An import inside a function counts as one of the file. */
function linksOf(root: SyntaxNode): Links {
  const links: Links = { imports: new Map(), passesOn: [], published: [] };
  for (const node of root.descendantsOfType(['import_statement', 'import_from_statement'])) {
    const from = node.childForFieldName('module_name')?.text;
    if (from && node.lastNamedChild?.type === 'wildcard_import') links.passesOn.push(from);
    for (const each of node.childrenForFieldName('name')) {
      const name = (each.childForFieldName('name') ?? each).text;
      // After `import a.b`, what is read from `b` is what counts.
      const local = each.childForFieldName('alias')?.text ?? name.split('.').at(-1) ?? name;
      links.imports.set(local, from ? { module: from, name } : { module: name, name: '*' });
    }
  }
  const lists = root.namedChildren.filter(({ text }) => text.startsWith('__all__'));
  links.published = lists.flatMap((list) => list.descendantsOfType('string_content').map(({ text }) => text));
  return links;
}

function resolver({ root, read }: ProjectFiles): Resolve {
  return (specifier, from, member) => {
    const dots = /^\.*/.exec(specifier)?.[0].length ?? 0;
    const parts = [...specifier.slice(dots).split('.'), member ?? ''].filter(Boolean);
    const isPackage = (folder: string) => read(join(folder, '__init__.py')) !== undefined;
    const above = foldersUpFrom(dirname(from), root).filter((folder) => folder === root || !isPackage(folder));
    const folders =
      dots > 0
        ? [join(dirname(from), '../'.repeat(dots - 1))]
        : above.flatMap((folder) => [folder, join(folder, 'src')]);
    return folders
      .map((folder) => join(folder, ...parts))
      .flatMap((stem) => [join(stem, '__init__.py'), ...(parts.length > 0 ? [`${stem}.py`] : [])])
      .find((path) => read(path) !== undefined);
  };
}
