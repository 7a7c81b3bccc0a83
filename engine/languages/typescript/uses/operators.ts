import { bothWays, compareWith, lookedUp, order } from '../../uses/comparisons';
import {
  callable,
  type Flow,
  isNumeric,
  joined,
  mark,
  need,
  note,
  ofType,
  suggest,
  text,
  unknown,
} from '../../uses/flow';
import { dottedName, type Piece } from '../../uses/sketch';
import type { Uses } from '../../uses/uses';
import { nullPlan, sentSlot, typesByName } from './known-members';

/** The code is ready for it to be missing. */
export function mayBeNothing(flow: Flow): void {
  note(flow, 'values', { kind: 'none' });
  note(flow, 'oddities', nullPlan);
}

export function awaited(flow: Flow): Flow {
  for (const slot of flow.slots) if (slot.name.endsWith('()')) slot.traits.add('promised');
  return flow;
}

export function readOperator(uses: Uses, piece: Piece): Flow {
  const { name = '', parts } = piece;
  const [first = unknown, ...others] = parts.map((each) => uses.read(each));
  const [second] = others;
  if (name === 'switch') for (const each of others) equate(first, each, false);
  if (name === 'switch' || !second) return readUnary(uses, piece, first);
  if (name === 'in') return hasKey(uses, second, first, true);
  if (name === '&&' || name === '||' || name === '??') {
    mayBeNothing(first);
    if (name === '&&') return second;
    if (name === '||') mark(first, 'judged');
    suggest(first, second.type);
    return { ...joined(first, second), values: undefined, parts: second.parts };
  }
  if (name === 'instanceof') {
    const type = dottedName(parts[1]) ?? 'Object';
    callable(second);
    if (Object.hasOwn(typesByName, type)) note(first, 'tested', ...(typesByName[type] ?? []));
    else note(first, 'values', { kind: 'instance', type });
  } else if (/^[=!]==?$/.test(name)) {
    const [code] = first.of?.as === 'letter' ? (second.values ?? []) : [];
    if (code?.kind === 'int' && code.value > 0) uses.literal(text(String.fromCharCode(code.value)));
    for (const [one, other] of bothWays(first, second)) equate(one, other, name.length === 2);
  } else if (/^[<>]=?$/.test(name)) order(first, second, true);
  else return readArithmetic(uses, piece, first, second);
  return ofType('bool');
}

function readArithmetic(uses: Uses, piece: Piece, first: Flow, second: Flow): Flow {
  const isSum = piece.name === '+';
  const isText = isSum && (first.type === 'str' || second.type === 'str');
  const isBitwise = /^([&|^]|<<|>>>?)$/.test(piece.name ?? '');
  for (const [one, other] of bothWays(first, second)) {
    if (isText) suggest(one, 'str');
    else need(one, 'int', 'float', ...(isSum && !isNumeric(other) ? (['str'] as const) : []));
    if (isBitwise) mark(one, 'whole');
  }
  if (isBitwise) uses.bitwise.add(piece);
  return isText ? ofType('str') : !isSum || isNumeric(first) || isNumeric(second) ? ofType('int') : unknown;
}

function readUnary(uses: Uses, piece: Piece, flow: Flow): Flow {
  switch (piece.name) {
    case '!':
      mayBeNothing(flow);
      mark(flow, 'judged');
      return ofType('bool');
    case 'void':
      return uses.literal({ kind: 'none' });
    case 'typeof':
      return { ...ofType('str'), of: { as: 'type', whole: flow } };
    case 'delete':
    case 'switch':
      return ofType('bool');
    case 'await':
      return awaited(flow);
    case 'yield':
      return { slots: [uses.slots.get(sentSlot)] };
    case 'yield*':
      need(flow, 'list');
      return unknown;
    case 'caught':
      return { slots: [uses.slots.get('<error>')] };
    case 'extends':
      mark(flow, 'called');
      return unknown;
    case 'finally':
    case '-0':
      uses.words.add(piece.name);
      return flow;
    case '+':
      note(flow, 'values', text('2'));
      need(flow, 'int', 'float', 'str');
      return ofType('int');
    default:
      if (piece.name === '~' && piece.parts[0]?.name === '~') uses.bitwise.add(piece);
      need(flow, 'int', ...(piece.name === '++' ? [] : (['float'] as const)));
      return ofType('int');
  }
}

/** Loose equality also holds between a number and its digits. */
function equate(flow: Flow, other: Flow, isLoose: boolean): void {
  for (const value of other.values ?? []) {
    if (flow.of?.as === 'type' && value.kind === 'str') testedFor(flow.of.whole, value.value);
    if (value.kind === 'none' || (value.kind === 'literal' && value.text === 'null')) mayBeNothing(flow);
    else if (isLoose && value.kind === 'int') note(flow, 'oddities', text(String(value.value)));
    else if (isLoose && value.kind === 'str' && Number.isSafeInteger(Number(value.value)))
      note(flow, 'oddities', { kind: 'int', value: Number(value.value) });
  }
  if (isLoose && !other.values?.length && !other.type) note(flow, 'oddities', text('2'), { kind: 'int', value: 2 });
  compareWith(flow, other);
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

export function hasKey(uses: Uses, owner: Flow, key: Flow, isOperator = false): Flow {
  const [written] = key.values ?? [];
  need(owner, 'dict');
  if (written?.kind === 'str') for (const list of ['keys', 'optionalKeys'] as const) note(owner, list, written.value);
  else lookedUp(uses, owner, key);
  if (isOperator) need(key, 'str', 'int');
  return ofType('bool');
}
