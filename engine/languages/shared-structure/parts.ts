import type { Span } from '../structure';
import { childAt, type PlainNode } from './plain-tree';
import { isAt, type StructureRules } from './rules';
import type { StatementNode } from './statements';

/** A piece of a statement that can go. The span of a `link` of a chain leaves out the call before it. */
export interface Part extends Span {
  kind: 'element' | 'operand' | 'link' | 'value' | 'condition';
  node: PlainNode;
  from: number;
  to: number;
}

/** Outer parts come first. */
export function partsOf(statement: StatementNode, rules: StructureRules): Part[] {
  return statement.own.flatMap((node) => {
    const parts: Part[] = [];
    const { start, end, from, to } = node;
    const kind = node === statement.node ? undefined : kindOf(node, rules);
    if (kind) parts.push({ kind, node, start, end, from, to });
    const receiver = receiverOf(node, rules);
    if (receiver) parts.push({ kind: 'link', node, start: receiver.end, end, from: receiver.to, to });
    return parts;
  });
}

function kindOf({ named, parent, field, type }: PlainNode, rules: StructureRules): Part['kind'] | undefined {
  if (!named || !parent || type.endsWith('_statement') || type === 'private_property_identifier') return undefined;
  // `import()` needs its argument.
  if (rules.lists.has(parent.type)) return parent.parent?.children[0]?.type === 'import' ? undefined : 'element';
  if (rules.binaries.has(parent.type)) return field === 'left' || field === 'right' ? 'operand' : undefined;
  const isBracketed = (nodeType: string) => nodeType === 'parenthesized_expression' || nodeType === 'condition';
  if (field === 'condition') return isBracketed(type) ? undefined : 'condition';
  if (parent.field === 'condition' && isBracketed(parent.type)) return 'condition';
  return isAt(rules.values, parent.type, field) ? 'value' : undefined;
}

/** The call whose result this call is made on. */
export function receiverOf(node: PlainNode, rules: StructureRules): PlainNode | undefined {
  if (!rules.calls.has(node.type)) return undefined;
  const receiver = childAt(childAt(node, 'function') ?? node, 'object');
  return receiver && rules.calls.has(receiver.type) ? receiver : undefined;
}
