import type { Span } from '../structure';
import { type Part, receiverOf } from './parts';
import type { PlainNode, PlainTree } from './plain-tree';
import type { RemovalPlan } from './plan-removal';
import type { StructureRules } from './rules';
import { ownTokens, type StatementNode } from './statements';

/** Stands where a statement was until its line has been tidied. Unicode never assigns it. */
const gap = '\uFFFF';

/** The text of `root` after the removal, and the spans of the tree's text that went. */
export function applyRemoval(
  tree: PlainTree,
  root: PlainNode,
  plan: RemovalPlan,
  rules: StructureRules,
): { text: string; removed: Span[] } {
  const { text } = tree;
  const gone = new Set([...plan.gone].map(({ node }) => node));
  const unwrapped = new Map([...plan.unwrapped].map((statement) => [statement.node, statement]));
  const partAt = (node: PlainNode, ...kinds: Part['kind'][]) =>
    plan.parts.find((part) => part.node === node && kinds.includes(part.kind));
  const removed: Span[] = [];
  const strike = ({ start, end }: Span) => removed.push({ start, end });
  const indentOf = ({ start }: Span) =>
    /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', start - 1) + 1, start))?.[0] ?? '';
  const standsInList = ({ parent }: PlainNode) =>
    rules.blocks.has(parent?.type ?? '') || /^switch_(case|default|block_)/.test(parent?.type ?? '');

  function render(node: PlainNode): string {
    if (gone.has(node)) return fill(node);
    const statement = unwrapped.get(node);
    if (statement) return hoist(statement);
    const hole = partAt(node, 'value', 'condition');
    if (hole) {
      strike(hole);
      return hole.kind === 'value' ? rules.nothing : rules.truth;
    }
    const link = partAt(node, 'link');
    const receiver = link && receiverOf(node, rules);
    if (link && receiver) {
      strike(link);
      return render(receiver);
    }
    const operand = node.children.find((child) => partAt(child, 'operand'));
    const other = operand && node.children.find(({ field }) => field === (operand.field === 'left' ? 'right' : 'left'));
    if (other) {
      strike(other.field === 'left' ? { start: other.end, end: node.end } : { start: node.start, end: other.start });
      return render(other);
    }
    if (node.children.some((child) => partAt(child, 'element'))) {
      const elements = node.children.filter(({ named }) => named);
      elements.filter((child) => partAt(child, 'element')).forEach(strike);
      const kept = elements.filter((child) => !partAt(child, 'element')).map(render);
      const comma = node.type === 'tuple' && kept.length === 1 ? ',' : '';
      return `${text[node.start]}${kept.join(', ')}${comma}${text[node.end - 1]}`;
    }
    let result = '';
    let position = node.start;
    for (const child of node.children) {
      result += text.slice(position, child.start) + render(child);
      position = child.end;
    }
    return result + text.slice(position, node.end);
  }

  function fill(node: PlainNode): string {
    strike(node);
    if (rules.clauses.has(node.type)) return gap;
    if (!standsInList(node)) return '{}';
    const siblings = node.parent?.children.filter(({ named }) => named) ?? [];
    return rules.emptyBlock && siblings[0] === node && siblings.every((each) => gone.has(each))
      ? rules.emptyBlock
      : gap;
  }

  function hoist(statement: StatementNode): string {
    const newLine = `\n${indentOf(statement.node)}`;
    const braced = (lines: string) => `{${newLine}${lines}${newLine}}`;
    const lines = [statement, ...statement.children.filter(({ isClause }) => isClause)].flatMap((holder) => {
      for (const index of ownTokens(holder)) strike(tree.tokens[index] ?? holder.node);
      const held = holder.children.filter(({ isClause }) => !isClause).map(({ node }) => node);
      held.filter((node) => gone.has(node)).forEach(strike);
      const kept = held.filter((node) => !gone.has(node));
      const moved = kept.map((node) => render(node).replaceAll(`\n${indentOf(node)}`, newLine));
      return kept.some(({ type }) => rules.blockScoped.has(type)) ? [braced(moved.join(newLine))] : moved;
    });
    const joined = lines.join(newLine) || (rules.emptyBlock ?? '{}');
    if (!standsInList(statement.node)) return braced(joined);
    return /^[ \t]*(\n|#|$)/.test(text.slice(statement.node.end)) ? joined : joined + newLine;
  }

  const tidied = render(root)
    .replace(/\n(?:[ \t]*\uFFFF;?)+[ \t]*(?=\n|$)/g, '')
    .replace(/(?:[ \t]*\uFFFF;?)+[ \t]*(?=\n|$)|\uFFFF;?[ \t]*/g, '');
  return { text: tidied, removed: joinSpans(removed, text) };
}

/** Trims the spans, and joins those that only spaces part. */
function joinSpans(spans: Span[], text: string): Span[] {
  const joined: Span[] = [];
  for (const span of spans.sort((first, second) => first.start - second.start)) {
    const piece = text.slice(span.start, span.end);
    const start = span.end - piece.trimStart().length;
    const end = span.start + piece.trimEnd().length;
    const last = joined.at(-1);
    if (last && /^ *$/.test(text.slice(last.end, start))) last.end = Math.max(last.end, end);
    else joined.push({ start, end });
  }
  return joined;
}
