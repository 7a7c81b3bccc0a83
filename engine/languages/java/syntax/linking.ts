import { dirname, join } from 'node:path';
import type { Grammar, SyntaxNode } from '../../../syntax/grammar';
import type { Linking, Links, ProjectFiles, Resolve } from '../../linking';
import { importsOf, packageOf } from './header';
import { membersOf, nameOf, typeDeclarations } from './pieces';

export const javaLinking = (grammar: Grammar): Linking => ({
  read: (text) => grammar.read(text, (root) => linksOf(root, text)),
  resolver,
  entries: () => [],
  usesOfSchema: () => [],
  useOfImport: ({ name }) => ({ parameters: '', expression: `${name}.class`, isTelling: true }),
  functionFor: (name, { expression }) => `class InquestUse {\nstatic Object ${name}() {\nreturn ${expression};\n}\n}`,
});

/** A class of the same package, or of one that is imported whole, counts as imported. Its module lists where it may lie. */
function linksOf(root: SyntaxNode, text: string): Links {
  const links: Links = { imports: new Map(), passesOn: [], published: [] };
  const written = importsOf(text).map((each) => each.replace(/^static\s+/, '').split('.'));
  const packages = [
    packageOf(text),
    ...written.flatMap((parts) => (parts.at(-1) === '*' ? parts.slice(0, -1).join('.') : [])),
  ];
  const own = membersOf(root).flatMap(({ node }) => (typeDeclarations.includes(node.type) ? nameOf(node) : []));
  for (const name of new Set(text.match(/(?<![\w$])\p{Lu}[\w$]*/gu))) {
    if (!own.includes(name))
      links.imports.set(name, { module: packages.map((each) => `${each}.${name}`).join('|'), name });
  }
  for (const parts of written.filter((each) => each.at(-1) !== '*')) {
    const outermost = parts.findIndex((each) => /^\p{Lu}/u.test(each));
    links.imports.set(parts.at(-1) ?? '', {
      module: parts.slice(0, outermost + 1).join('.'),
      name: parts[outermost] ?? '',
    });
  }
  return links;
}

function resolver({ read }: ProjectFiles): Resolve {
  const roots = new Map<string, string>();
  return (specifier, from, member) => {
    const root =
      roots.get(from) ??
      join(
        dirname(from),
        ...packageOf(read(from) ?? '')
          .split('.')
          .flatMap((each) => (each ? '..' : [])),
      );
    roots.set(from, root);
    const paths =
      member === undefined ? specifier.split('|').map((each) => `${join(root, ...each.split('.'))}.java`) : [];
    return paths.find((path) => read(path) !== undefined);
  };
}
