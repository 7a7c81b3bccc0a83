import type { SyntaxNode } from '../syntax/grammar';
import type { Workspace } from '../workspace/workspace';

/** What decides where a new test goes. */
export interface TestHome {
  workspace: Workspace;
  /** The file under test. Absolute. */
  path: string;
  /** The project's test files. */
  testFiles: string[];
  /** Test files as earlier drafts left them. */
  drafts?: ReadonlyMap<string, string>;
}

/** Empty for a file that does not exist. */
export const textOf = ({ workspace, drafts }: TestHome, file: string): string =>
  drafts?.get(file) ?? workspace.read(file) ?? '';

const mostFilesRead = 40;

/** Whether a project uses a library, by the files that declare its dependencies or by its tests. */
export const projectMentions = ({ workspace, testFiles }: TestHome, library: RegExp, manifests: string[]): boolean =>
  [...manifests, ...testFiles.slice(0, mostFilesRead)].some((file) => library.test(workspace.read(file) ?? ''));

export function unusedName(stem: string, joint: string, isTaken: (name: string) => boolean): string {
  let name = stem;
  for (let count = 2; isTaken(name); count++) name = `${stem}${joint}${count}`;
  return name;
}

/** Why a drafted test is not offered, if its file holds it already under the name that it would have had. */
export function heldAlready(
  workspace: Workspace,
  { name, file, code }: { name: string; file: string; code: string },
): string | undefined {
  const stem = name.replace(/[_ ]?\d$/, '');
  const compact = (text: string) => text.replace(/\s+/g, '');
  const test = code.replace(/^(import|from) .*/gm, '').replaceAll(name, stem);
  const isHeld = stem !== name && compact(workspace.read(file) ?? '').includes(compact(test));
  return isHeld ? `${workspace.relative(file)} already has this test: ${stem}.` : undefined;
}

const textOrName = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|(?<![\w$]|[^.]\.)[\w$]+(?![\w$]|=[^=]|:\s)/g;

/** A line of a test with other names for some of those that it imports. Members, keys and texts stay as they are. */
export const renamed = (line: string, aliases: ReadonlyMap<string, string>): string =>
  line.replace(textOrName, (found) => aliases.get(found) ?? found);

export const marginOf = (line = ''): string => /^[ \t]*/.exec(line)?.[0] ?? '';

/** A text with a statement after the one that spans these lines, and indented as that one is. */
export function withStatementAfter(text: string, span: { startLine: number; endLine: number }, statement: string) {
  const lines = text.split('\n');
  return lines.toSpliced(span.endLine, 0, marginOf(lines[span.startLine - 1]) + statement).join('\n');
}

/** Whether a statement has its lines to itself, so that another can be put after it. */
export function standsAlone(statement: SyntaxNode, text: string): boolean {
  const lead = text.slice(text.lastIndexOf('\n', statement.startIndex - 1) + 1, statement.startIndex);
  return lead.trim() === '' && /^[ \t]*($|#|\/\/)/.test(text.slice(statement.endIndex).split('\n', 1)[0] ?? '');
}

/** An argument as an operand, unless it spans lines or holds a node of one of the types that may act. */
export function repeatable(node: SyntaxNode, acting: string[]): string | undefined {
  if (node.text.includes('\n') || node.descendantsOfType(acting).length > 0) return undefined;
  const isCompound = /operator|conditional|binary|ternary|cast|as_expression|unary/.test(node.type);
  return isCompound && !/^-[\d.]+$/.test(node.text) ? `(${node.text})` : node.text;
}

/** Lines that are indented by four spaces a level, in a file's own manner. */
export const indented = (lines: string[], margin: string, step: string): string[] =>
  lines.map((line) => line && margin + line.replace(/^( {4})+/, (spaces) => step.repeat(spaces.length / 4)));
