import { lastLine, type SyntaxNode } from '../../../syntax/grammar';

export const standardModules = ['asyncio', 'contextlib', 'inspect', 'io', 'itertools', 'os', 'tempfile', 'warnings'];
const otherStandardModules = [
  '__future__',
  'collections',
  'datetime',
  'decimal',
  'fractions',
  'pathlib',
  'unittest',
  'uuid',
];
const longestImport = 88;

/**
 * The file may have a meaning of its own for a name, which its tests rely on. The new test then knows that name by an
 * alias. A name that the file takes from a package around the module is that module's.
 */
export function withoutClashes(
  root: SyntaxNode,
  imports: string[],
): { imports: string[]; aliases: Map<string, string> } {
  const aliases = new Map<string, string>();
  const froms = root.namedChildren.filter(({ type }) => type === 'import_from_statement');
  const moduleOf = (node: SyntaxNode) => node.childForFieldName('module_name')?.text.replace(/^\.+/, '') ?? '';
  // A module may name a class only for its type checker, so the first place that a name is said to come from counts.
  const nameOf = (line: string) => /^from \S+ import (\w+)$/.exec(line)?.[1] ?? line;
  const distinct = imports.filter((line, at) => imports.findIndex((each) => nameOf(each) === nameOf(line)) === at);
  const kept = distinct.flatMap((line) => {
    const [, module, name] = /^from (\S+) import (\w+)$/.exec(line) ?? [];
    if (!module || !name) return line;
    const isAround = (node: SyntaxNode) => `.${module}.`.includes(`.${moduleOf(node)}.`);
    const importer = froms.find((node) => namesIn(node).includes(name));
    if (importer && isAround(importer)) return [];
    const isUsed = root.descendantsOfType('identifier').some(({ text }) => text === name);
    const mayComeByStar = isUsed && froms.some((node) => node.text.endsWith('*') && !isAround(node));
    if (!importer && !mayComeByStar && !root.namedChildren.some((node) => declaredBy(node) === name)) return line;
    const alias = `${module.split('.').at(-1)}_${name}`;
    aliases.set(name, alias);
    return froms.some((node) => namesIn(node).includes(alias)) ? [] : `${line} as ${alias}`;
  });
  return { imports: kept, aliases };
}

const namesIn = (statement: SyntaxNode): string[] =>
  statement.childrenForFieldName('name').map((each) => (each.childForFieldName('alias') ?? each).text);

const declaredBy = (statement: SyntaxNode): string | undefined =>
  statement.type.includes('import')
    ? undefined
    : (
        (statement.childForFieldName('definition') ?? statement).childForFieldName('name') ??
        statement.firstNamedChild?.childForFieldName('left')
      )?.text;

/** After the imports that the file starts with, less those that it has. */
export function addImports(root: SyntaxNode, lines: string[], imports: string[]): string[] {
  const statements = root.namedChildren.filter(({ type }) => type !== 'comment');
  const headEnd = statements.findIndex(
    (node, at) => !/import/.test(node.type) && !(at === 0 && /^[rR]?["']/.test(node.text)),
  );
  const head = headEnd < 0 ? statements : statements.slice(0, headEnd);
  const hasAlready = (line: string) => {
    const [from = '', name] = line.split(/import /);
    return statements.some(
      ({ text }) =>
        text.startsWith(`${from}import `) && text.split(/[\s,()]+/).includes(name ?? '') && !/ as /.test(text),
    );
  };
  const added = merged(imports.filter((line) => !hasAlready(line)));
  const apart = added.filter((statement) => {
    const [source = '', names = ''] = /^(from \S+ import )(.+)/.exec(statement)?.slice(1) ?? [];
    const row = head.find(({ text }) => source && text.startsWith(source) && !/[(\n*]/.test(text))?.startPosition.row;
    const joined = `${lines[row ?? -1]}, ${names}`;
    if (row === undefined || joined.includes('#') || joined.length > longestImport) return true;
    lines[row] = source + joined.slice(source.length).split(', ').sort().join(', ');
    return false;
  });
  // Each goes after the last of its own group or of an earlier one, so the last group is put in first.
  for (const group of [2, 1, 0]) {
    const before = head.findLast(({ text }) => groupOf(text) <= group);
    const row = before ? lastLine(before) : (head[0]?.startPosition.row ?? 0);
    lines.splice(row, 0, ...apart.filter((each) => groupOf(each) === group));
  }
  return added;
}

/** The standard library comes first, then the tools of testing, then the rest. A docstring counts with the first. */
function groupOf(statement: string): number {
  const module = /^(?:import|from) (\w+)/.exec(statement)?.[1] ?? '__future__';
  if ([...standardModules, ...otherStandardModules].includes(module)) return 0;
  return /^(pytest|hypothesis)$/.test(module) ? 1 : 2;
}

/** One statement for all the names from a module. */
export function merged(imports: string[]): string[] {
  const sourceOf = (line: string) => /^from \S+ import /.exec(line)?.[0] ?? line;
  return [...new Set(imports.map(sourceOf))].map((source) => {
    const names = imports.filter((line) => sourceOf(line) === source).map((line) => line.slice(source.length));
    return source + names.sort().join(', ');
  });
}
