import type * as t from '@babel/types';
import { childrenOf, dottedName, isCall, isFunction, isMember, keyOf, type Node, parentOf } from '../source/ast';
import { nullPlan } from '../types/shapes';
import { numberPlan } from '../values/literals';
import { readCall } from './call-uses';
import {
  type Flow,
  joined,
  mark,
  mayBeNothing,
  mayEqual,
  need,
  note,
  ofType,
  text,
  unknown,
  writtenText,
} from './flow';
import { ofAnything, typesByName } from './known-members';
import { sentSlot } from './slots';
import { readMembers } from './statement-uses';
import type { Uses } from './uses';

const isNumeric = ({ type }: Flow) => type === 'int' || type === 'float';

export function readExpression(uses: Uses, node: Node): Flow {
  if (isCall(node) || node.type === 'NewExpression') return readCall(uses, node);
  if (isMember(node)) return readMember(uses, node, uses.read(node.object));
  if (isFunction(node))
    return uses.function(
      node,
      /^(ObjectMethod)$/.test(node.type) || /^(ObjectProperty|AssignmentExpression)$/.test(parentOf(node)?.type ?? ''),
    );
  switch (node.type) {
    case 'Identifier':
      return node.name === 'undefined' ? uses.literal({ kind: 'none' }) : uses.variable(node.name, node);
    case 'JSXIdentifier': {
      const isComponent = /^[A-Z]/.test(node.name) && parentOf(node)?.type === 'JSXOpeningElement';
      if (isComponent) callable(uses.variable(node.name, node));
      return unknown;
    }
    case 'ThisExpression':
    case 'Super':
      return { slots: [uses.slots.get('this')], path: 'this' };
    case 'StringLiteral':
      return uses.literal(text(node.value));
    case 'NumericLiteral':
      return uses.literal(numberPlan(node.value));
    case 'BooleanLiteral':
      return uses.literal({ kind: 'bool', value: node.value });
    case 'NullLiteral':
      return uses.literal(nullPlan);
    case 'RegExpLiteral':
      return { slots: [], pattern: node };
    case 'TemplateLiteral':
      return readTemplate(uses, node);
    case 'TaggedTemplateExpression':
      callable(uses.read(node.tag));
      uses.read(node.quasi);
      return unknown;
    case 'ArrayExpression':
      return readList(uses, node);
    case 'ObjectExpression':
      return readObject(uses, node);
    case 'SpreadElement': {
      const all = uses.read(node.argument);
      need(all, 'list', 'str', 'set');
      mark(all, 'spread');
      return uses.elementsOf(all);
    }
    case 'JSXSpreadAttribute':
      spread(uses.read(node.argument));
      return unknown;
    case 'JSXExpressionContainer':
      note(uses.read(node.expression), 'suggested', 'str');
      return unknown;
    case 'ClassExpression':
      readMembers(uses, node);
      return unknown;
    case 'AwaitExpression':
      return awaited(uses.read(node.argument));
    case 'YieldExpression':
      if (node.delegate) need(uses.read(node.argument), 'list');
      else uses.read(node.argument);
      return node.delegate || parentOf(node)?.type === 'ExpressionStatement'
        ? unknown
        : { slots: [uses.slots.get(sentSlot)] };
    case 'UnaryExpression':
      return readUnary(uses, node);
    case 'UpdateExpression':
      need(uses.read(node.argument), 'int');
      return ofType('int');
    case 'BinaryExpression':
      return readBinary(uses, node.operator, node.left, node.right);
    case 'LogicalExpression':
      return readChoice(uses, node.operator, node.left, node.right);
    case 'ConditionalExpression':
      uses.judge(node.test);
      return joined(uses.read(node.consequent), uses.read(node.alternate));
    case 'SequenceExpression':
      return node.expressions.map((each) => uses.read(each)).at(-1) ?? unknown;
    case 'AssignmentExpression': {
      const operator = node.operator.slice(0, -1);
      if (operator === '') {
        const flow = uses.read(node.right);
        uses.bind(node.left, flow, false);
        return flow;
      }
      const flow = (/^(\|\||&&|\?\?)$/.test(operator) ? readChoice : readBinary)(uses, operator, node.left, node.right);
      if (node.left.type === 'Identifier') uses.bind(node.left, joined(uses.read(node.left), flow), false);
      return flow;
    }
    default:
      for (const child of childrenOf(node)) uses.read(child);
      return unknown;
  }
}

export function callable(flow: Flow): void {
  mark(flow, 'called');
  need(flow);
}

export function awaited(flow: Flow): Flow {
  for (const slot of flow.slots) if (slot.name.endsWith('()')) slot.traits.add('promised');
  return flow;
}

export function spread(flow: Flow): void {
  note(flow, 'suggested', 'dict');
  need(flow, 'dict', 'list');
  mark(flow, 'enumerated');
}

export function readMember(uses: Uses, node: t.MemberExpression | t.OptionalMemberExpression, owner: Flow): Flow {
  const name = keyOf(node);
  if (node.optional) mayBeNothing(owner);
  if (name === 'length') {
    need(owner, 'list', 'str');
    return { slots: [], type: 'int', parts: new Map([['<whole>', owner]]) };
  }
  if (name !== undefined) {
    if (name === 'size') need(owner, 'set', 'dict');
    else if (!ofAnything.has(name) && name !== 'prototype') need(owner, 'dict');
    if (!ofAnything.has(name)) note(owner, 'keys', name);
    const flow = uses.member(owner, name);
    uses.site(flow, 'attribute', name, node);
    if (name === 'size') note(flow, 'suggested', 'int');
    return flow;
  }
  const index = uses.read(node.property);
  const [written] = index.values ?? [];
  const isPosition = isNumeric(index) || /^([ijn]|.*(ndex|idx|pos))$/i.test(dottedName(node.property) ?? '');
  if (isPosition) {
    need(owner, 'list', 'str');
    need(index, 'int');
    mark(index, 'whole');
    const step =
      node.property.type === 'BinaryExpression' && node.property.operator === '+' ? node.property.right : null;
    if (written?.kind === 'int' && written.value < 12 && node.property.type === 'NumericLiteral')
      note(owner, 'lengths', written.value + 1);
    // As in `boxes[offset + 3]`, where each record takes several places.
    else if (step?.type === 'NumericLiteral' && step.value > 1 && step.value < 12)
      note(owner, 'lengths', 3 * step.value + 3);
    // The likeliest number is 2, which has to be a place in it.
    else if (index.slots.length > 0) note(owner, 'lengths', 3);
  } else {
    need(owner, 'dict', 'list', 'str');
    if (!owner.elements || owner.type === 'dict') need(index, 'str', 'int');
    lookedUp(uses, owner, index);
  }
  const flow = uses.elementsOf(owner);
  uses.site(flow, 'item', dottedName(node.object)?.split('.').at(-1) ?? 'item', node);
  return isPosition && !flow.parts ? { ...flow, parts: new Map([['<letter of>', owner]]) } : flow;
}

/** A key is at times one that its table has. */
export function lookedUp(uses: Uses, table: Flow, key: Flow): void {
  if (table.type === 'dict') note(key, 'values', ...[...(table.parts?.keys() ?? [])].slice(0, 8).map(text));
  const keys: Flow = { slots: table.slots.map(({ name }) => uses.slots.get(`${name}<key>`)) };
  mark(key, 'key');
  need(keys, 'str', 'int');
  mayEqual(keys, key);
}

function readTemplate(uses: Uses, node: t.TemplateLiteral): Flow {
  const flows = node.expressions.map((each) => uses.read(each));
  for (const flow of flows) note(flow, 'suggested', 'str');
  const texts = flows.map(writtenText);
  if (texts.includes(undefined)) return ofType('str');
  return uses.literal(text(node.quasis.map(({ value }, at) => `${value.cooked ?? ''}${texts[at] ?? ''}`).join('')));
}

function readList(uses: Uses, node: t.ArrayExpression): Flow {
  const flows = node.elements.map((each) => uses.read(each));
  const isFixed = node.elements.every((each) => each?.type !== 'SpreadElement');
  const parts = isFixed ? new Map(flows.map((flow, at) => [String(at), flow])) : undefined;
  return { slots: [], type: 'list', elements: joined(...flows), parts };
}

function readObject(uses: Uses, node: t.ObjectExpression): Flow {
  const parts = new Map<string, Flow>();
  const copied: Flow[] = [];
  for (const each of node.properties) {
    if (each.type === 'SpreadElement') copied.push(uses.read(each.argument));
    else {
      if (each.computed) need(uses.read(each.key), 'str', 'int');
      parts.set(keyOf(each) ?? '', uses.read(each.type === 'ObjectMethod' ? each : each.value));
    }
  }
  for (const flow of copied) {
    spread(flow);
    note(flow, 'keys', ...[...parts.keys()].filter(Boolean).slice(0, 2));
  }
  return { slots: joined(...copied).slots, type: 'dict', parts };
}

function readUnary(uses: Uses, node: t.UnaryExpression): Flow {
  if (node.operator === '!') {
    const flow = uses.judge(node.argument);
    mark(flow, 'judged');
    return ofType('bool');
  }
  if (node.operator === '-' && node.argument.type === 'NumericLiteral') {
    if (node.argument.value === 0) uses.words.add('-0');
    return uses.literal(numberPlan(-node.argument.value));
  }
  const flow = uses.read(node.argument);
  if (node.operator === 'void') return uses.literal({ kind: 'none' });
  if (node.operator === 'typeof') return { slots: [], type: 'str', parts: new Map([['<typeof>', flow]]) };
  if (node.operator === 'delete') return ofType('bool');
  if (node.operator === '~' && node.argument.type === 'UnaryExpression') uses.bitwise.add(node.argument);
  if (node.operator === '+') note(flow, 'values', text('2'));
  need(flow, 'int', 'float', ...(node.operator === '+' ? (['str'] as const) : []));
  return ofType('int');
}

function readChoice(uses: Uses, operator: string, left: Node, right: Node): Flow {
  const [first, second] = [uses.judge(left), uses.read(right)];
  if (operator === '&&') return second;
  if (operator === '||') mark(first, 'judged');
  if (second.type) note(first, 'suggested', second.type);
  return { ...joined(first, second), values: undefined, parts: second.parts };
}

function readBinary(uses: Uses, operator: string, left: Node, right: Node): Flow {
  const [first, second] = [uses.read(left), left.type === 'PrivateName' ? unknown : uses.read(right)];
  const pairs = [
    [first, second],
    [second, first],
  ] as const;
  if (operator === 'in') {
    const [key] = first.values ?? [];
    need(second, 'dict');
    if (key?.kind === 'str') for (const list of ['keys', 'optionalKeys'] as const) note(second, list, key.value);
    else lookedUp(uses, second, first);
    need(first, 'str', 'int');
  } else if (operator === 'instanceof') {
    const name = dottedName(right) ?? 'Object';
    callable(second);
    if (Object.hasOwn(typesByName, name)) note(first, 'tested', ...(typesByName[name] ?? []));
    else note(first, 'values', { kind: 'instance', type: name });
  } else if (/^[=!]==?$/.test(operator)) {
    const [code] = first.parts?.has('<letter of>') ? (second.values ?? []) : [];
    if (code?.kind === 'int' && code.value > 0) uses.literal(text(String.fromCharCode(code.value)));
    compareWith(first, second, operator.length === 2);
    compareWith(second, first, operator.length === 2);
  } else if (operator === '+') {
    const isText = first.type === 'str' || second.type === 'str';
    for (const [one, other] of pairs) {
      if (isText) note(one, 'suggested', 'str');
      else need(one, 'int', 'float', ...(isNumeric(other) ? [] : (['str'] as const)));
    }
    return isText ? ofType('str') : isNumeric(first) || isNumeric(second) ? ofType('int') : unknown;
  } else if (/^[<>]=?$/.test(operator)) {
    for (const [one, other] of pairs) {
      if (other.type === 'str') need(one, 'str');
      else need(one, 'int', 'float', ...(isNumeric(other) ? [] : (['str'] as const)));
      compareWith(one, { ...other, path: undefined }, false);
    }
  } else {
    for (const [one] of pairs) need(one, 'int', 'float');
    if (/^([&|^]|<<|>>>?)$/.test(operator)) {
      uses.bitwise.add(left);
      for (const [one] of pairs) mark(one, 'whole');
    }
    return ofType('int');
  }
  return ofType('bool');
}

/** Notes what a value should at times be, for a comparison with another to come out either way. */
export function compareWith(flow: Flow, other: Flow, isLoose: boolean): void {
  const [subject, whole] = [flow.parts?.get('<typeof>'), flow.parts?.get('<whole>')];
  for (const value of other.values ?? []) {
    if (whole && value.kind === 'int' && value.value >= 0 && value.value < 40) note(whole, 'lengths', value.value);
    const code = value.kind === 'int' && value.value > 0 && value.value < 0xd800 ? value.value : undefined;
    const letter = code ? String.fromCharCode(code) : value.kind === 'str' && value.value.length === 1 && value.value;
    const word = flow.parts?.get('<letter of>');
    if (word && letter && (flow.type || !code))
      note(word, 'values', text(letter.repeat(8)), text(`a${letter}b`), text(`a${letter}a`), text(`${letter} a`));
    // Half of a surrogate pair is no text by itself.
    if (word && value.kind === 'int' && value.value >= 0xd800 && value.value <= 0xe000)
      note(word, 'values', text('a😀'));
    if (subject && value.kind === 'str') testedFor(subject, value.value);
    if (value.kind === 'none' || value === nullPlan) mayBeNothing(flow);
    else if (isLoose && value.kind === 'int') note(flow, 'oddities', text(String(value.value)));
    else if (isLoose && value.kind === 'str' && Number.isInteger(Number(value.value)))
      note(flow, 'oddities', numberPlan(Number(value.value)));
  }
  if (isLoose && !other.values?.length && !other.type) note(flow, 'oddities', text('2'), numberPlan(2));
  mayEqual(flow, other);
}

export function testedFor(flow: Flow, type: string): void {
  if (Object.hasOwn(typesByName, type)) note(flow, 'tested', ...(typesByName[type] ?? []));
  if (type === 'function') mark(flow, 'may be called');
  if (type === 'object') note(flow, 'oddities', nullPlan);
  if (type === 'symbol') note(flow, 'values', { kind: 'instance', type: 'Symbol' });
  if (type === 'bigint') note(flow, 'oddities', { kind: 'literal', text: '2n' });
  // Some value has to fail the test.
  note(flow, 'tested', type === 'string' || type === 'undefined' ? 'int' : type === 'function' ? 'none' : 'str');
}
