import { plainTypeSchema } from '../value-plans';
import { keysOf, lookedUp } from './comparisons';
import {
  callable,
  type Flow,
  isNumeric,
  joined,
  listOf,
  mark,
  need,
  note,
  ofType,
  rowOf,
  Scope,
  suggest,
  text,
  unknown,
  writtenText,
} from './flow';
import { dottedName, has, type Piece } from './sketch';
import type { Call, Uses } from './uses';

const farthestPlace = 20;

/** What a piece of code asks of the values in it, and what its own value may be. */
export function read(uses: Uses, piece: Piece): Flow {
  const { name = '', parts } = piece;
  const [first, second, third] = parts;
  switch (piece.is) {
    case 'name':
      return uses.variable(piece);
    case 'constant':
      return piece.value ? uses.literal(piece.value) : unknown;
    case 'pattern':
      return { slots: [], pattern: { source: name, flags: piece.form ?? '' } };
    case 'member':
      return uses.dialect.member(uses, piece, owned(uses, piece));
    case 'field':
      need(uses.read(first));
      return { slots: [uses.slots.get(`.${name}`)] };
    case 'index':
      return readIndex(uses, piece, owned(uses, piece));
    case 'slice': {
      const whole = uses.read(first);
      need(whole, 'list', 'str', 'tuple', 'bytes');
      for (const bound of parts.slice(1)) counts(whole, uses.read(bound));
      return { ...whole, values: undefined, parts: undefined, path: undefined };
    }
    case 'call':
      return uses.dialect.call(uses, callOf(uses, piece));
    case 'spread':
      return goThrough(uses, uses.read(first), 'spread');
    case 'spread-fields':
      return spread(uses.read(first));
    case 'list': {
      const flows = parts.map((each) => uses.read(each));
      const whole = parts.some(({ is }) => is === 'spread') ? listOf(joined(...flows)) : rowOf(...flows);
      return { ...whole, type: plainTypeSchema.safeParse(piece.form).data, values: piece.value && [piece.value] };
    }
    case 'record':
      return readRecord(uses, piece);
    case 'text': {
      const texts = parts.map((each) => (each.value?.kind === 'str' ? each.value.value : writtenText(uses.read(each))));
      return texts.includes(undefined) ? ofType('str') : uses.literal(text(texts.join('')));
    }
    case 'shown': {
      const flow = uses.read(first);
      if (/[feg%,]$/.test(piece.form ?? '')) need(flow, 'float', 'int');
      else if (piece.form === undefined) suggest(flow, 'str');
      uses.read(second);
      return flow;
    }
    case 'operator':
      return uses.dialect.operator(uses, piece);
    case 'test': {
      const flow = uses.read(first);
      uses.dialect.mayBeMissing(flow);
      return flow;
    }
    case 'either':
      uses.read(first);
      return joined(uses.read(second), uses.read(third));
    case 'keyword':
    case 'last':
      return parts.map((each) => uses.read(each)).at(-1) ?? unknown;
    case 'object': {
      const flow = uses.read(first);
      callable(flow);
      return flow;
    }
    case 'assign': {
      const flow = uses.read(second);
      // A value that changes is no constant to compare with.
      if (first)
        bind(uses, first, has(piece, 'constant') ? flow : { ...flow, values: undefined }, has(piece, 'declares'));
      return flow;
    }
    case 'default':
      withDefault(uses, uses.read(first), second);
      return unknown;
    case 'function':
      return uses.function(piece);
    case 'comprehension':
      return uses.within({ scope: new Scope(uses.scope) }, () => ({
        ...listOf({ ...(parts.map((each) => uses.read(each)).at(-1) ?? unknown), values: undefined }),
        type: plainTypeSchema.safeParse(piece.form).data,
      }));
    case 'loop':
      if (first) bind(uses, first, readLoop(uses, piece), has(piece, 'declares'));
      return unknown;
    case 'statement':
      uses.statement(piece);
      return unknown;
    case 'branch':
    case 'guarded':
      uses.within({ isConditional: true, caught: [...(piece.names ?? []), ...uses.caught] }, () => uses.block(parts));
      return unknown;
    case 'return':
      uses.returned.push(uses.read(first));
      return unknown;
    default:
      for (const each of parts) uses.read(each);
      return unknown;
  }
}

/** Gives the names in a pattern their parts of a value. */
export function bind(uses: Uses, target: Piece, flow: Flow, isNew = true): void {
  const [first, second] = target.parts;
  if (target.is === 'name') uses.assign(target.name ?? '', flow, isNew);
  else if (target.is === 'default' && first) bind(uses, first, withDefault(uses, flow, second), isNew);
  else if (target.is === 'list') {
    need(flow, ...(uses.dialect.hasTuples ? (['tuple', 'list'] as const) : (['list'] as const)));
    note(flow, 'lengths', target.parts.length);
    for (const [at, each] of target.parts.entries())
      bind(uses, each, each.is === 'spread' ? listOf(uses.elementsOf(flow)) : uses.elementsOf(flow, at), isNew);
  } else if (target.is === 'record') {
    for (const each of target.parts) {
      if (each.is === 'spread-fields') mark(flow, 'enumerated');
      if (each.is === 'entry') uses.read(each.parts[0]);
      const part = each.is === 'keyword' ? uses.dialect.member(uses, each, flow) : unknown;
      for (const inner of each.parts.slice(-1)) bind(uses, inner, part, isNew);
    }
  } else if (target.is === 'spread' && first) bind(uses, first, flow, isNew);
  else {
    const place = uses.read(target);
    suggest(place, flow.type);
    // A field that keeps a parameter has the parameter's type.
    if (target.is === 'field')
      for (const { name, declared } of flow.slots) if (/^\w+$/.test(name)) note(place, 'declared', ...declared);
  }
}

function withDefault(uses: Uses, flow: Flow, piece: Piece | undefined): Flow {
  const usual = uses.read(piece);
  uses.dialect.mayBeMissing(flow, usual);
  suggest(flow, usual.type);
  return { ...flow, function: flow.function ?? usual.function };
}

function owned(uses: Uses, piece: Piece): Flow {
  const owner = uses.read(piece.parts[0]);
  if (has(piece, 'optional')) uses.dialect.mayBeMissing(owner);
  return owner;
}

function callOf(uses: Uses, piece: Piece): Call {
  const [callee, ...rest] = piece.parts;
  const method = callee?.is === 'member' ? callee.name : undefined;
  const owner = callee && method ? owned(uses, callee) : undefined;
  const call: Call = { piece, name: dottedName(callee) ?? '', owner, method, given: [], keywords: new Map() };
  for (const each of rest) {
    const flow = uses.read(each);
    if (each.is === 'keyword' || each.is === 'spread-fields') call.keywords.set(each.name ?? '', flow);
    else call.given.push(flow);
  }
  for (const word of [method ?? '', call.name]) uses.words.add(word);
  return call;
}

/** A call of which only the code itself says anything: of its own function, or of something that may be missing. */
export function ordinaryCall(uses: Uses, { piece, name, owner, method, given, keywords }: Call, callee: Flow): Flow {
  if (owner && method) note(owner, 'methods', method);
  callable(callee);
  if (has(piece, 'optional')) uses.dialect.mayBeMissing(callee);
  if (callee.function) return uses.call(callee.function, given, keywords);
  const result = uses.resultOf(callee);
  uses.site(result, 'return', method ?? name, piece);
  if (has(piece, 'new')) need(result);
  const namesake = uses.methods.get(method ?? name);
  return namesake ? { slots: joined(result, uses.call(namesake, given, keywords)).slots } : result;
}

/** A function that a library calls with these values. */
export function visit(uses: Uses, callback: Flow, given: Flow[]): Flow {
  callable(callback);
  return callback.function ? uses.call(callback.function, given) : uses.resultOf(callback);
}

/** A number that says how much of a sequence is taken. */
export function counts(whole: Flow, bound: Flow): void {
  need(bound, 'int');
  mark(bound, 'whole');
  // A cut shows only on something that is longer.
  const lengths = (bound.values ?? []).flatMap((each) => (each.kind === 'int' ? Math.abs(each.value) + 1 : []));
  note(whole, 'lengths', ...lengths.filter((length) => length > 5 && length <= 130));
}

export function spread(flow: Flow): Flow {
  need(flow, 'dict', 'list');
  mark(flow, 'enumerated');
  return flow;
}

/** The elements that a loop over it is given. */
export function goThrough(uses: Uses, all: Flow, trait?: 'spread' | 'enumerated'): Flow {
  need(all, 'list', 'tuple', 'set', 'str', ...(uses.dialect.hasTuples ? (['dict'] as const) : []));
  if (trait) mark(all, trait);
  return uses.elementsOf(all);
}

export const keysIn = (uses: Uses, mapping: Flow): Flow => uses.beyond(mapping, '<key>');

function readLoop(uses: Uses, piece: Piece): Flow {
  const all = uses.read(piece.parts[1]);
  if (has(piece, 'keys')) return { ...keysIn(uses, spread(all)), type: 'str' };
  const each = goThrough(uses, all, 'enumerated');
  if (has(piece, 'awaited')) need(all);
  return each;
}

function readRecord(uses: Uses, { parts: pieces, value }: Piece): Flow {
  const whole = { slots: [], type: 'dict', parts: new Map(), keys: [], values: value && [value] } satisfies Flow;
  const [parts, keys]: [Map<string, Flow>, NonNullable<Flow['keys']>] = [whole.parts, whole.keys];
  const copied: Flow[] = [];
  for (const each of pieces) {
    if (each.is === 'spread-fields') copied.push(uses.read(each));
    else if (each.is === 'keyword') parts.set(each.name ?? '', uses.read(each));
    else {
      const [key = unknown] = each.parts.map((part) => uses.read(part));
      need(key, 'str', 'int');
      keys.push(...(key.values ?? []));
    }
  }
  for (const flow of copied) note(flow, 'keys', ...[...parts.keys()].slice(0, 2));
  return { ...whole, slots: joined(...copied).slots };
}

function readIndex(uses: Uses, piece: Piece, owner: Flow): Flow {
  const [whole, position] = piece.parts;
  if (has(piece, 'stored')) need(owner, 'dict', 'list');
  if (position?.value?.kind === 'str') return uses.dialect.entry(uses, piece, owner, position.value.value);
  const index = uses.read(position);
  const isPosition = isNumeric(index) || /^([ijn]|.*(ndex|idx|pos))$/i.test(dottedName(position) ?? '');
  // A stand-in has every entry, which gets a fragment furthest. Two versions are better compared on a plain collection.
  if (uses.dialect.isStrictOnEntries && !uses.code.target && !position?.value) {
    if (owner.type === 'dict') note(index, 'values', ...keysOf(owner));
  } else if (isPosition) {
    need(owner, 'list', 'str', 'tuple', 'bytes');
    need(index, 'int');
    mark(index, 'whole');
    const [written, step] = [position?.value, position?.name === '+' ? position.parts[1]?.value : undefined];
    if (written?.kind === 'int') {
      if (written.value >= 0 && written.value < farthestPlace) note(owner, 'lengths', Math.max(2, written.value + 1));
      // As in `boxes[offset + 3]`, where each record takes several places.
    } else if (step?.kind === 'int' && step.value > 1 && step.value < 12) note(owner, 'lengths', 3 * step.value + 3);
    // The likeliest number is 2, which has to be a place in it.
    else if (index.slots.length > 0) note(owner, 'lengths', 3);
  } else if (position?.is === 'list' || position?.is === 'other') need(owner, 'dict');
  // Only a mapping is indexed by what a loop over it gives.
  else if (
    uses.dialect.hasTuples &&
    owner.slots.some(({ name }) => index.slots.some((each) => each.name === `${name}[]`))
  )
    need(owner, 'dict');
  else {
    need(owner, 'dict', 'list', 'str', 'tuple');
    if (!owner.elements || owner.type === 'dict') need(index, 'str', 'int');
    lookedUp(uses, owner, index);
  }
  if (has(piece, 'stored')) return unknown;
  const flow = uses.elementsOf(owner);
  uses.site(flow, 'item', dottedName(whole)?.split('.').at(-1) ?? 'item', piece);
  return isPosition && !flow.of ? { ...flow, of: { as: 'letter', whole: owner } } : flow;
}
