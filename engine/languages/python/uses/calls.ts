import { keysOf, lookedUp, matchAgainst } from '../../uses/comparisons';
import {
  type Flow,
  joined,
  listOf,
  mark,
  need,
  note,
  ofType,
  rowOf,
  suggest,
  text,
  unknown,
  writtenText,
} from '../../uses/flow';
import { goThrough, keysIn, ordinaryCall, visit } from '../../uses/read-pieces';
import { sequenceMethod } from '../../uses/sequence-methods';
import { dottedName, has, type Piece } from '../../uses/sketch';
import type { Call, Uses } from '../../uses/uses';
import type { PlainType, ValuePlan } from '../../value-plans';
import { argumentTypes, does, patternOf, resultTypes, testedFor, textsFor } from './builtins';

const ties = [0.125, 2.5, 0.375, 0.25];
const matchers = /^(match|fullmatch|search|findall|finditer|split|sub|subn)$/;

/** `typesWith` gives the plain types that have a member, the likeliest first. */
export function readCall(uses: Uses, call: Call, typesWith: (member: string) => PlainType[]): Flow {
  const { piece, name, owner, method, given } = call;
  const [callee] = piece.parts;
  const [first = unknown] = given;
  const isOwn = callee?.is === 'name' && uses.lookUp(name).flow.function !== undefined;
  const module = name.slice(0, name.lastIndexOf('.') + 1);
  const types = isOwn ? undefined : (argumentTypes.get(name) ?? argumentTypes.get(`${module}*`));
  for (const [at, each] of types ? given.entries() : []) need(each, ...(types?.[at] ?? types?.at(-1) ?? []));
  if (!isOwn) note(first, 'values', ...(textsFor.get(name) ?? []).map(text));
  // Rounding modes differ only at a tie, whose digit before the 5 is even or odd.
  const isRounded = /(^|\.)(Decimal|round)$/.test(name) && !isOwn;
  if (isRounded)
    note(first.spelled ?? first, 'oddities', ...ties.map((value): ValuePlan => ({ kind: 'float', value })));
  if (module) note(first, 'takenBy', name);
  const builtin = !isOwn && !owner ? builtinCall(uses, call) : undefined;
  if (builtin) return builtin;

  // A stand-in answers to any method, so even a well-known one has a slot for its result.
  const result = ordinaryCall(
    uses,
    call,
    owner && callee ? uses.dialect.member(uses, callee, owner) : uses.read(callee),
  );
  suggest(result, resultTypes.get(method ?? name));
  if (name === 'input') note(result, 'declared', { type: 'str' });
  if (/^_*(to|as)_/.test(method ?? name)) mark(result, 'converted');
  if (!owner || !method) return result;
  if (has(piece, 'awaited')) {
    // No plain value has a method whose result can be awaited, whatever its name.
    need(owner);
    return result;
  }
  const known = module === 're.' || owner.pattern ? patternCall(uses, call) : methodCall(uses, call, typesWith(method));
  return known ? { ...known, slots: [...known.slots, ...result.slots] } : result;
}

function builtinCall(uses: Uses, { piece, name, given, keywords }: Call): Flow | undefined {
  const [first = unknown, second = unknown] = given;
  const elements = (all = first) => {
    const each = goThrough(uses, all);
    const key = keywords.get('key');
    if (key) visit(uses, key, [each]);
    return each;
  };
  switch (name) {
    case 'int':
    case 'float':
      return { ...ofType(name), of: { as: 'digits', whole: first } };
    case 'str':
      // A number that goes through a text on its way to a decimal is still that number.
      return { ...ofType('str'), spelled: first };
    case 'ord':
      return { ...ofType('int'), of: first.of };
    case 'range':
      return listOf(ofType('int'));
    case 'len':
      need(first, 'list', 'tuple', 'set', 'dict', 'str', 'bytes');
      return { ...ofType('int'), of: { as: 'size', whole: first } };
    case 'list':
    case 'tuple':
    case 'set':
      return { ...listOf(elements()), type: name };
    case 'frozenset':
    case 'sorted':
    case 'reversed':
    case 'iter':
      return { ...listOf(elements()), type: name === 'sorted' ? 'list' : undefined };
    case 'enumerate':
      return listOf(rowOf(ofType('int'), elements()));
    case 'zip':
      return listOf(rowOf(...given.map((each) => elements(each))));
    case 'any':
    case 'all':
      elements();
      return ofType('bool');
    case 'sum':
    case 'min':
    case 'max': {
      if (given.length !== 1) return unknown;
      const each = elements();
      need(first, 'list', 'tuple', 'set');
      if (keywords.has('key')) return each;
      suggest(each, 'int');
      need(uses.beyond(first, '[]'), 'int', 'float');
      return unknown;
    }
    case 'next': {
      need(first);
      const each = uses.elementsOf(first);
      uses.site(uses.beyond(first, '[]'), 'return', name, piece);
      return each;
    }
    case 'cast':
      return second;
    case 'isinstance': {
      const classes = piece.parts[2]?.is === 'list' ? piece.parts[2].parts : piece.parts.slice(2, 3);
      for (const each of [second, ...(second.parts?.values() ?? [])]) need(each);
      for (const each of classes) testedFor(first, dottedName(each));
      return ofType('bool');
    }
    case 'getattr':
    case 'hasattr':
    case 'setattr': {
      need(second, 'str');
      need(first);
      const member = writtenText(second);
      const flow = member === undefined ? unknown : { slots: [uses.slots.get(`.${member}`)] };
      uses.site(flow, 'attribute', member ?? '', piece);
      return flow;
    }
    default:
      return undefined;
  }
}

/** As in `re.match(pattern, text)`, or `PATTERN.match(text)` where the file compiles it. */
function patternCall(uses: Uses, { piece, owner, method = '', given }: Call): Flow | undefined {
  const [first = unknown] = given;
  const source = writtenText(first);
  const pattern =
    owner?.pattern ?? first.pattern ?? (source === undefined ? undefined : patternOf(source, namesIn(piece)));
  const at = Number(!owner?.pattern) + Number(method.startsWith('sub'));
  const subject = given[at] ?? unknown;
  if (!owner?.pattern && !first.pattern) need(first, 'str');
  if (!matchers.test(method)) return method === 'compile' ? { slots: [], pattern } : undefined;
  need(subject, 'str');
  const ends = { match: ['^(?:', ')'], fullmatch: ['^(?:', ')$'] }[method] ?? ['', ''];
  matchAgainst(uses, subject, pattern && { ...pattern, source: ends.join(pattern.source) });
  return method.startsWith('sub') ? { slots: [], within: subject.slots } : undefined;
}

const namesIn = ({ name = '', parts }: Piece): string => [name, ...parts.map(namesIn)].join(' ');

function methodCall(uses: Uses, call: Call, types: PlainType[]): Flow | undefined {
  const { piece, owner = unknown, method = '', given, keywords } = call;
  const [first = unknown] = given;
  note(owner, 'values', ...(textsFor.get(`.${method}`) ?? []).map(text));
  if (method === 'join' && (owner.type === 'str' || owner.type === 'bytes')) {
    need(first, 'list', 'tuple');
    need(uses.beyond(first, '[]'), owner.type);
    return ofType(owner.type);
  }
  if (/^(keys|values|items)$/.test(method) && given.length === 0) {
    const [keys, values] = [keysIn(uses, owner), uses.elementsOf(owner)];
    return listOf(method === 'keys' ? keys : method === 'values' ? values : rowOf(keys, values));
  }
  if (method === 'get' && keywords.size > 0) need(owner);
  else if (/^(get|setdefault|pop)$/.test(method) && given.length > 0 && (method !== 'pop' || first.type !== 'int')) {
    const key = piece.parts[1]?.value;
    if (given.length > 1) need(owner, 'dict');
    if (key?.kind === 'str') return uses.dialect.entry(uses, piece, owner, key.value);
    if (owner.path?.endsWith('environ')) need(first, 'str');
    note(first, 'values', ...keysOf(owner));
    lookedUp(uses, owner, first);
    const entry = uses.beyond(owner, '[]');
    uses.site(entry, 'item', '', piece);
    return entry;
  }
  if (types.length === 0 && method !== 'popleft') return undefined;
  // A text and a list both have these, and only a text is searched for a text.
  const isText = types[0] === 'str' && (!types.includes('list') || owner.type === 'str' || first.type === 'str');
  const known = sequenceMethod(uses, { owner, given, isText, does: (role) => does(method, role) });
  const isKnown = (['splits', 'searches', 'answers', 'tidies', 'picks'] as const).some((role) => does(method, role));
  return isKnown ? joined(known) : undefined;
}
