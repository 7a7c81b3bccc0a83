import type { Project } from '../../merging';
import { wordsIn } from '../../top-level';
import type { PlainNode } from '../plain-tree';
import type { Copy } from './copy';
import { aboveComments, applyEdits, lineEnd, lineStart, type TextEdit } from './layout';
import { ancestors } from './nodes';
import { type Naming, Source } from './source';

/** The project's files that are loaded with a file. */
export function importsOf(path: string, { files, linking }: Project, { lateImports }: Naming): string[] {
  const resolve = linking.resolver(files);
  const text = files.read(path) ?? '';
  const { imports, passesOn } = linking.read(lateImports ? text.replace(lateImports, '') : text);
  return [
    ...[...imports.values()].flatMap(({ module, name }) => resolve(module, path, name) ?? resolve(module, path) ?? []),
    ...passesOn.flatMap((module) => resolve(module, path) ?? []),
  ];
}

/** An import that closes a circle may find the function not defined yet. */
export function whyNoImport(home: Copy, others: Copy[], project: Project): string | undefined {
  const reached = new Set([home.source.path]);
  for (const path of reached) for (const next of importsOf(path, project, home.source.dialect)) reached.add(next);
  const looped = others.find(({ source }) => reached.has(source.path));
  return (
    looped &&
    `The file of ${home.original.name} imports that of ${looped.original.name}, so an import the other way would close a circle.`
  );
}

/** The same text for two files if a name at their tops means the same in both. */
export function meaningInModule(leaf: PlainNode, source: Source, project: Project): string {
  const name = source.textOf(leaf);
  const variable = source.variables.get(leaf);
  const { imports, passesOn } = linksOf(source, project);
  if (!variable) return passesOn.length > 0 && !/^[a-z]+$/.test(name) ? `${passesOn.join()} ${name}` : name;
  const [declaration, second] = variable.declarations;
  const origin = declaration && source.dialect.importOf(declaration, source);
  if (!origin || (second && !variable.declarations.every((each) => source.dialect.importOf(each, source))))
    return `${source.path} ${name}`;
  const imported = imports.get(name);
  if (!imported) return source.textOf(origin.item);
  const file = project.linking.resolver(project.files)(imported.module, source.path);
  return `${file ?? (imported.module.startsWith('.') ? `${source.path} ${imported.module}` : imported.module)} ${imported.name}`;
}

const links = new WeakMap<Source, ReturnType<Project['linking']['read']>>();

function linksOf(source: Source, { linking }: Project) {
  const known = links.get(source) ?? linking.read(source.text);
  links.set(source, known);
  return known;
}

/** Where a new function goes so that it stands before all copies in the home's file, and before their comments. */
export function placeAtTop(copies: Copy[], source: Source): number {
  const tops = copies
    .filter((copy) => copy.source === source)
    .flatMap(({ holder }) => [holder, ...ancestors(holder)].at(-2) ?? []);
  const [top = source.root] = tops.sort((a, b) => a.start - b.start);
  // Above a file's first statement, only a doc comment is that statement's own.
  const docStart = source.text.lastIndexOf('/**', top.start);
  const floor = source.tree.tokens[top.from - 1]?.end ?? (docStart < 0 ? top.start : docStart);
  return aboveComments(source.text, top.start, floor);
}

/** Takes out the imports that the edits have left with no use. A name that is still in a string or a comment counts as used. */
export async function withoutSpareImports(before: Source, edited: string): Promise<string> {
  const count = (text: string, name: string) => wordsIn(text).filter((word) => word === name).length;
  const imported = (source: Source) =>
    [...new Set(source.variables.values())].flatMap(({ name, scope, declarations: [first] }) => {
      const found = first && scope === source.root && source.dialect.importOf(first, source);
      return found && found.statement.parent === source.root ? [{ name, ...found }] : [];
    });
  const used = imported(before).filter(
    ({ name, statement }) => count(before.text, name) > count(before.textOf(statement), name),
  );
  let text = edited;
  for (const { name } of used.filter(
    ({ name, statement }) => count(edited, name) <= count(before.textOf(statement), name),
  )) {
    const found = imported(await Source.read(before.path, text, before.dialect)).find((each) => each.name === name);
    if (found) text = applyEdits(text, [removalOf(text, found)]).replace(/^\n+/, '');
  }
  return text;
}

function removalOf(
  text: string,
  { statement, item, items }: { statement: PlainNode; item: PlainNode; items: PlainNode[] },
): TextEdit {
  const [previous, next] = [items[items.indexOf(item) - 1], items[items.indexOf(item) + 1]];
  if (next) return { start: item.start, end: next.start, text: '' };
  if (previous) return { start: previous.end, end: item.end, text: '' };
  const [start, end] = [lineStart(text, statement.start), lineEnd(text, statement.end) + 1];
  // An import that stood alone takes the blank line after it along.
  return { start, end: end + Number(text.slice(0, start).endsWith('\n\n') && text[end] === '\n'), text: '' };
}
