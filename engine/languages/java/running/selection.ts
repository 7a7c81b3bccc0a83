import { firstLine, lastLine, type SyntaxNode } from '../../../syntax/grammar';
import type { Span } from '../../observations';
import type { ProgramSource } from '../../running';
import { headerOf } from '../syntax/definitions';
import {
  allOf,
  field,
  isCode,
  isMethod,
  isRead,
  loopTypes,
  type Member,
  membersOf,
  nameOf,
  type Piece,
  wordsOf,
} from '../syntax/pieces';
import { localsAt, parametersOf, type Variable } from '../syntax/variables';
import { Insertions, tokenFor, trace } from './insertions';
import type { Marking } from './mark';

/** The text is rewritten more than once, so these say where the selection has got to. */
export const [opening, closing] = ['/*inquest:(*/', '/*inquest:)*/'];

export const invented = ({ name, type }: Pick<Variable, 'name' | 'type'>): string =>
  `${type} ${name} = ${trace}.invent("${name}", ${tokenFor(type)}); `;

/** Puts the marks around the whole statements or methods that a span takes in, or else around the statement that holds it. */
export function withSelection(root: SyntaxNode, text: string, span: Span | undefined): string {
  const lines = text.split('\n');
  const offsetOf = (line: number, column: number) =>
    lines.slice(0, line - 1).reduce((sum, each) => sum + each.length + 1, column - 1);
  const start = span ? offsetOf(span.startLine, span.startColumn ?? 1) : 0;
  const end = span ? offsetOf(span.endLine, span.endColumn ?? (lines[span.endLine - 1]?.length ?? 0) + 1) : text.length;
  const headers = membersOf(root)
    .filter(isMethod)
    .map(({ node }) => headerOf(node));
  const pieces = headers
    .flatMap(allOf)
    .filter(
      ({ node }) =>
        !/^(catch_clause|switch_(rule|block_statement_group))$/.test(node.type) &&
        node.parent?.type !== 'lambda_expression',
    );
  const startOf = ({ node, parent }: Piece) => (parent ? node : (field(node, 'name') ?? node)).startIndex;
  const inside = pieces.filter((each) => start <= startOf(each) && startOf(each) < end);
  const holder = pieces.findLast(({ node, parent }) => parent && node.startIndex <= start && end <= node.endIndex + 1);
  let first = inside[0] ?? holder;
  // A span that starts inside a block and goes on past it takes in that block's statement.
  const reach = inside.at(-1)?.node.startIndex ?? 0;
  while (first?.parent && ((first.node.parent?.endIndex ?? 0) <= reach || !pieces.includes(first)))
    first = first.parent;
  if (!first) return text;
  const { parent: around, block: own } = first;
  const last = inside.findLast(({ parent, block }) => parent === around && block === own) ?? first;
  const edits = new Insertions(text);
  edits.wrap({ startIndex: first.node.startIndex, endIndex: last.node.endIndex }, opening, closing);
  const chosen = text.slice(start, end).trim();
  const value =
    inside.length === 0 && first.own.find((each) => each.text === chosen && each.startIndex >= start && isValue(each));
  if (value) edits.wrap(value, `${trace}.noting("value", "", `, ')');
  return edits.toString();
}

const isValue = (node: SyntaxNode) =>
  node.type === 'identifier'
    ? isRead(node)
    : /(_expression|_invocation|_access|_literal)$/.test(node.type) &&
      node.parent?.type !== 'expression_statement' &&
      !(node.parent?.type === 'assignment_expression' && field(node.parent, 'left')?.id === node.id);

interface Selected {
  method: Member;
  pieces: Piece[];
  start: number;
  end: number;
}

/** Undefined unless the marks lie inside one method. */
function selectedIn(root: SyntaxNode, text: string): Selected | undefined {
  const [start, end] = [text.indexOf(opening), text.indexOf(closing) + closing.length];
  const method = membersOf(root).find(
    (each) => isMethod(each) && (field(each.node, 'body')?.startIndex ?? 0) < start && end <= each.node.endIndex,
  );
  const pieces =
    method && allOf(headerOf(method.node)).filter(({ node }) => start <= node.startIndex && node.endIndex <= end);
  return method && pieces && { method, pieces, start, end };
}

/** The method holds the selection alone. What the selection takes from the statements above it is invented. */
export function withoutTheRest(root: SyntaxNode, text: string): string {
  const selected = selectedIn(root, text);
  const [body, first] = [field(selected?.method.node, 'body'), selected?.pieces[0]?.node];
  if (!selected || !body || !first) return text;
  const words = new Set(selected.pieces.flatMap(wordsOf));
  const locals = localsAt(first)
    .reverse()
    .filter(({ name, type, value }) => {
      // A variable with no written type keeps its value, and so needs what that is made of.
      if (words.has(name) && type === 'var')
        for (const each of value?.descendantsOfType('identifier') ?? []) words.add(each.text);
      return words.has(name);
    });
  const declarations = locals.reverse().map((each) => {
    const value = each.value?.text.replace(/\/\/.*|\s+/g, ' ');
    if (each.type !== 'var') return invented(each);
    return `var ${each.name} = ${each.node.type === 'enhanced_for_statement' ? `${value}.iterator().next()` : value}; `;
  });
  const opener = body.namedChildren.find(isCode);
  const from =
    opener?.type === 'explicit_constructor_invocation' && opener.endIndex <= selected.start
      ? opener.endIndex
      : body.startIndex + 1;
  const edits = new Insertions(text);
  // The loop is for `break` and `continue`, and the handler for what the method does not declare.
  edits.replace(
    { startIndex: from, endIndex: selected.start },
    `${declarations.join('')}try { for (int once$ = 0; once$ < 1; once$++) { `,
  );
  edits.replace(
    { startIndex: selected.end, endIndex: body.endIndex - 1 },
    ` } ${trace}.end(); throw null; } catch (Throwable error$) { throw ${trace}.<RuntimeException>rethrow(error$); } `,
  );
  return edits.toString();
}

/** A pinned variable starts with the user's value, and any other pinned expression gives it. */
export function withPins(root: SyntaxNode, text: string, pins: NonNullable<ProgramSource['pins']>): string {
  const [start, end] = [text.indexOf(opening), text.indexOf(closing)];
  const edits = new Insertions(text);
  const methods = membersOf(root).filter(
    (each) => isMethod(each) && each.node.startIndex < end && start < each.node.endIndex,
  );
  for (const method of methods) {
    const body = field(method.node, 'body');
    const own = body ? allOf(headerOf(method.node)).flatMap((piece) => piece.own) : [];
    let replacedTo = 0;
    for (const node of own
      .filter(({ startIndex }) => startIndex > (body?.startIndex ?? 0))
      .sort((a, b) => a.startIndex - b.startIndex)) {
      const isLocal = node.type === 'variable_declarator' && node.startIndex < start;
      const isDeclared = () =>
        own.some((each) => /declarator|parameter|enhanced_for/.test(each.type) && nameOf(each) === node.text);
      const key = isLocal ? nameOf(node) : node.text;
      const target = isLocal
        ? field(node, 'value')
        : Object.hasOwn(pins, key) && isValue(node) && !isDeclared()
          ? node
          : undefined;
      if (!target || !Object.hasOwn(pins, key) || node.startIndex < replacedTo) continue;
      edits.replace(target, pinned(key, pins));
      replacedTo = node.endIndex;
    }
    for (const { name, type, node } of parametersOf(method).filter((each) => Object.hasOwn(pins, each.name))) {
      edits.wrap(field(node, 'name') ?? node, '', '$given');
      edits.insert((body?.startIndex ?? 0) + 1, `${type} ${name} = ${pinned(name, pins)}; `);
    }
  }
  return edits.toString();
}

const pinned = (key: string, pins: Record<string, string>) =>
  `${trace}.noting("pinned", ${JSON.stringify(key)}, ${pins[key]?.replace(/\s*\n\s*/g, ' ')})`;

/** What to mark, and the line of the method to call. With none, the search calls each of the selected ones. */
export function markingFor(root: SyntaxNode, text: string, withEarlier: boolean): Marking & { line?: number } {
  const [start, end] = [text.indexOf(opening), text.indexOf(closing)];
  const isSelected = ({ node }: Piece) => start <= node.startIndex && node.startIndex < end;
  const selected = selectedIn(root, text);
  if (!selected) {
    const methods = membersOf(root).filter(
      (each) => isMethod(each) && start <= each.node.startIndex && each.node.startIndex < end,
    );
    const entry = methods.length === 1 ? methods[0] : methods.find(({ node }) => nameOf(node) === 'main');
    return {
      standing: (piece) => (isSelected(piece) ? 'selected' : undefined),
      tells: isSelected,
      line: entry && firstLine(field(entry.node, 'name') ?? entry.node),
    };
  }
  const { node } = selected.method;
  let over = selected.end;
  for (let holder = selected.pieces[0]?.parent; holder; holder = holder.parent)
    if (holder.own.some(({ type }) => loopTypes.includes(type) || type === 'lambda_expression'))
      over = holder.node.endIndex;
  const isRecursive = node.descendantsOfType('method_invocation').some((each) => nameOf(each) === nameOf(node));
  return {
    standing(piece, method) {
      if (method.node.id !== node.id || !piece.parent) return undefined;
      if (isSelected(piece)) return 'selected';
      if (piece.node.startIndex < start)
        return withEarlier && !piece.form.match(/once\$|invent/) ? 'numbered' : undefined;
      return piece.node.startIndex >= over && !isRecursive && withEarlier ? 'over' : undefined;
    },
    tells: () => true,
    line: lastLine(field(node, 'name') ?? node),
  };
}
