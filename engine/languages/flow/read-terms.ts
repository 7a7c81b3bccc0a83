import { firstLine, type SyntaxNode } from '../../syntax/grammar';
import type { Item, Term } from './flow';
import type { FlowRules } from './flow-rules';

const longestText = 200;
const shortCircuit = /^(&&|\|\||\?\?|and|or)$/;
const writtenKey = /^(?:(\d+)|(['"`])([^'"`\\$]*)\2)$/;

export const childrenOf = (node: SyntaxNode | null | undefined): SyntaxNode[] =>
  node?.namedChildren.filter(({ type }) => !type.endsWith('comment')) ?? [];

export const fieldsOf = (node: SyntaxNode, fields: readonly string[] = []) =>
  fields.map((field) => node.childForFieldName(field));

export const placeOf = (node: SyntaxNode) => ({
  text: node.text.slice(0, longestText).replace(/\s+/g, ' '),
  line: firstLine(node),
});

function keyOf(node: SyntaxNode | null | undefined): string | undefined {
  const [, digits, , quoted] = writtenKey.exec(node?.text ?? '') ?? [];
  return digits ?? quoted;
}

/** In `{a: 1}` the key is a label in JavaScript, and a variable in Python. */
const labelOf = (node: SyntaxNode | null | undefined, owner: SyntaxNode): string | undefined =>
  node?.type === 'property_identifier' || owner.type === 'keyword_argument' ? node?.text : keyOf(node);

export function readTerm(node: SyntaxNode, rules: FlowRules): Term {
  const read = (inner: SyntaxNode) => readTerm(inner, rules);
  const { type } = node;
  const { text, line } = placeOf(node);
  if (rules.names.has(type)) return { text, line, kind: 'name', name: node.text };
  if (rules.functions.has(type) || rules.classes.has(type) || rules.unread.test(type))
    return { text, line, kind: 'literal' };
  const wrapped = rules.wrappers.has(type) && (node.childForFieldName('value') ?? childrenOf(node)[0]);
  if (wrapped) return read(wrapped);

  const [owner, member] = fieldsOf(node, rules.members[type]);
  if (owner && member) return { text, line, kind: 'part', of: read(owner), key: member.text };
  const [indexed, index] = fieldsOf(node, rules.indexes[type]);
  if (indexed && index) {
    const key = keyOf(index);
    return { text, line, kind: 'part', of: read(indexed), key, by: key === undefined ? read(index) : undefined };
  }
  const called = node.childForFieldName(rules.calls[type] ?? '');
  if (called) return readCall(node, called, rules);
  if (rules.maps.has(type) || rules.lists.has(type)) {
    const isList = rules.lists.has(type);
    return { text, line, kind: 'record', isList, items: childrenOf(node).map((each) => readItem(each, rules)) };
  }
  const [test, ...options] = rules.conditional(node)?.flatMap((each) => (each ? read(each) : [])) ?? [];
  if (test) return { text, line, kind: 'choice', test, options };
  if (shortCircuit.test(node.childForFieldName('operator')?.text ?? '')) {
    const [left, right] = childrenOf(node).map(read);
    if (left && right) return { text, line, kind: 'choice', test: left, options: [left, right] };
  }
  const [target, value] = fieldsOf(node, rules.assignments[type]);
  if (target && !isAugmented(node)) return value ? read(value) : { text, line, kind: 'literal' };
  const terms = childrenOf(node)
    .map(read)
    .filter(({ kind }) => kind !== 'literal');
  return terms.length > 0 ? { text, line, kind: 'mixed', terms } : { text, line, kind: 'literal' };
}

export const isAugmented = (node: SyntaxNode): boolean => /[^=]=$/.test(node.childForFieldName('operator')?.text ?? '');

function readCall(node: SyntaxNode, called: SyntaxNode, rules: FlowRules): Term {
  const { text, line } = placeOf(node);
  const list = node.childForFieldName('arguments');
  // A generator or a template may stand in place of the brackets.
  const items = list?.type.startsWith('argument') ? childrenOf(list) : list ? [list] : [];
  const given = items.map((each) => readItem(each, rules));
  const callee = readTerm(called, rules);
  if (callee.kind === 'part') return { text, line, kind: 'call', name: callee.key ?? '', receiver: callee.of, given };
  const name = /([\w$]+)(<.*)?$/.exec(callee.kind === 'call' ? '' : callee.text)?.[1] ?? '';
  const object = node.childForFieldName('object');
  return { text, line, kind: 'call', name, callee, receiver: object ? readTerm(object, rules) : undefined, given };
}

function readItem(node: SyntaxNode, rules: FlowRules): Item {
  const [key, value] = fieldsOf(node, rules.pairs[node.type]);
  if (value) return { key: labelOf(key, node), term: readTerm(value, rules) };
  const [spread] = rules.spreads.has(node.type) ? childrenOf(node) : [];
  if (spread) return { isSpread: true, term: readTerm(spread, rules) };
  return { key: node.type.startsWith('shorthand') ? node.text : undefined, term: readTerm(node, rules) };
}

interface Binding {
  target: Term;
  path?: string[];
  fallback?: Term;
}

/** What a target or a parameter gives values to, each with the part of the whole that it takes. */
export function readPattern(node: SyntaxNode, rules: FlowRules, path?: string[]): Binding[] {
  const { type } = node;
  if (rules.names.has(type) || rules.members[type] || rules.indexes[type]) {
    return [{ target: readTerm(node, rules), path }];
  }
  const [inner, fallback] = fieldsOf(node, rules.defaults[type]);
  if (inner) {
    const bindings = readPattern(inner, rules, path);
    return bindings.map((each) => (fallback ? { ...each, fallback: readTerm(fallback, rules) } : each));
  }
  if (rules.unread.test(type)) return [];
  const children = childrenOf(node);
  const isUnpacking = rules.lists.has(type) || rules.maps.has(type);
  const hasRest = children.some((child) => rules.spreads.has(child.type));
  return children.flatMap((child, position) => {
    if (!isUnpacking) return readPattern(child, rules, rules.spreads.has(type) ? undefined : path);
    const [label, value] = fieldsOf(child, rules.pairs[child.type]);
    const named = value ? labelOf(label, child) : /^[\w$]+/.exec(child.text)?.[0];
    const isCounted = !hasRest && !/[[,]\s*,/.test(node.text);
    const key = rules.maps.has(type) ? named : isCounted ? String(position) : undefined;
    return readPattern(value ?? child, rules, path && key !== undefined ? [...path, key] : undefined);
  });
}
