import type { Span } from '../../../../engine/languages/observations';
import { childrenOf, endOf, isClass, isFunction, type Node, startOf } from './ast';
import { parseSource, Rejection, type Source } from './parse';

interface Selection {
  source: Source;
  /** Statements of one block, or one expression. */
  nodes: Node[];
  /** Offsets in the text. A statement counts as selected if it starts between them. */
  start: number;
  end: number;
}

/** What may have stood before a piece of code that does not parse by itself, and what then closes it. */
const frames = [
  ['', ''],
  ['class Fragment {', '}'],
  ['switch (value) {', '}'],
  ['({', '})'],
] as const;
const closers = ['', '}', '}}', '})', '}}}', '})}'];

/** Finds the code that a selection means. One that cuts through a statement takes all of that statement. */
export function select(path: string, text: string, span: Span | undefined): Selection {
  const lines = text.split('\n');
  const offsetOf = (line: number, column: number) =>
    lines.slice(0, line - 1).reduce((sum, each) => sum + each.length + 1, column - 1);
  const start = span ? offsetOf(span.startLine, span.startColumn ?? 1) : 0;
  const lastColumn = span && (span.endColumn ?? (lines[span.endLine - 1]?.length ?? 0) + 1);
  const end = span && lastColumn ? offsetOf(span.endLine, lastColumn) : text.length;
  try {
    const source = parseSource(path, text, true);
    return { source, start, end, nodes: nodesIn(source.tree, start, end, span?.startColumn !== undefined) };
  } catch (error) {
    if (!(error instanceof Rejection)) throw error;
    return selectAlone(path, text.slice(0, start).replace(/[^\n]/g, ' '), text.slice(start, end), span !== undefined);
  }
}

/** The rest of the file is broken, or there is none. Only a part of a file may leave its blocks open. */
function selectAlone(path: string, margin: string, code: string, isPart: boolean): Selection {
  let first: unknown;
  for (const [opening, closing] of frames) {
    for (const closer of isPart ? closers : ['']) {
      try {
        const source = parseSource(path, `${opening}${margin}${code}\n${closer}${closing}`, true);
        const start = opening.length + margin.length;
        return { source, nodes: source.tree.body, start, end: start + code.length };
      } catch (error) {
        first ??= error;
      }
    }
  }
  throw first;
}

export function statementsOf(node: Node): Node[] | undefined {
  if (node.type === 'SwitchCase') return node.consequent;
  const isBlock = /^(Program|BlockStatement|StaticBlock|TSModuleBlock)$/.test(node.type);
  return isBlock && 'body' in node && Array.isArray(node.body) ? node.body : undefined;
}

function nodesIn(root: Node, start: number, end: number, hasColumns: boolean): Node[] {
  const overlaps = (node: Node) => startOf(node) < end && start < endOf(node);
  let found: Node[] = [];
  for (let node: Node | undefined = root; node; ) {
    found = statementsOf(node)?.filter(overlaps) ?? found;
    const inside: Node[] = childrenOf(node).filter(overlaps);
    const [only] = inside;
    if (!only || inside.length > 1) break;
    const isCovered = start <= startOf(only) && endOf(only) <= end;
    const isBody = isFunction(node) && node.body === only;
    const isExpression = /Expression$|^(Identifier|TemplateLiteral|JSXElement)$/.test(only.type) && !isClass(only);
    if (isCovered && isExpression && (hasColumns || isBody) && node.type !== 'ExpressionStatement') return [only];
    // A selection that starts at a statement's first word means the statement, however little more it holds.
    const isOwn: boolean = found.includes(only) && start <= startOf(only) && (isCovered || !hasColumns);
    node = isOwn ? undefined : only;
  }
  return found;
}
