import { lookedUp, matchAgainst } from '../../uses/comparisons';
import {
  callable,
  type Flow,
  joined,
  listOf,
  mark,
  mayEqual,
  need,
  note,
  ofType,
  rowOf,
  text,
  unknown,
  writtenText,
} from '../../uses/flow';
import { keysIn, ordinaryCall, spread, visit } from '../../uses/read-pieces';
import { sequenceMethod } from '../../uses/sequence-methods';
import { has, type Piece } from '../../uses/sketch';
import type { UsedSlot } from '../../uses/slots';
import type { Call, Uses } from '../../uses/uses';
import { argumentTypes, classWith, does, memberOf, ofAnything, ofPromises, typesWith, visitors } from './known-members';
import { awaited, hasKey, mayBeNothing, testedFor } from './operators';

export function readCall(uses: Uses, call: Call): Flow {
  const { piece, name, owner, method, given } = call;
  const [first] = given;
  const tested = /(?:^|\.)_?is([A-Z]\w+)$/.exec(name)?.[1];
  if (tested && first && given.length === 1) namedTest(first, tested);
  const known =
    standardCall(uses, name, given) ?? (owner && method && standardMethod(uses, call, owner, method, given));
  if (known) return known;
  if (!owner || !method) return ordinaryCall(uses, call, uses.read(piece.parts[0]));
  if (/^(has|add|delete|clear)$/.test(method) || (/^(keys|values|entries)$/.test(method) && !first)) need(owner, 'set');
  else need(owner);
  if (/^(has|get|delete)$/.test(method) && first) lookedUp(uses, owner, first);
  if (method === 'has' && first) {
    mayEqual(uses.elementsOf(owner), first);
    mayEqual(first, owner.elements ?? unknown);
  }
  const callee = memberOf(uses, owner, method);
  const result = ordinaryCall(uses, call, callee);
  return method === 'get' && !callee.function ? joined(result, uses.elementsOf(owner)) : result;
}

/** Libraries have their own `isString` and `isDate`, which mean what they say. */
function namedTest(flow: Flow, type: string): void {
  if (/^(String|Number|Boolean|Function|Undefined|Object|Symbol)$/.test(type)) testedFor(flow, type.toLowerCase());
  else if (/^(Array|Set|PlainObject)$/.test(type)) testedFor(flow, type.replace('Plain', ''));
  else if (/^(Null|Nil|Nullish|Defined)$/.test(type)) mayBeNothing(flow);
  else if (
    /^(Date|RegExp|\w*Error|URL\w*|(Array)?Buffer|(Weak)?Map|WeakSet|\w+\d+Array|Headers|Request|Response)$/.test(type)
  )
    note(flow, 'values', { kind: 'instance', type });
}

function standardCall(uses: Uses, name: string, given: Flow[]): Flow | undefined {
  const [first = unknown, second = unknown] = given;
  const [written] = first.values ?? [];
  if (/^(fs\.)?(dirname|basename|extname|(exists|readFile|readdir|stat)Sync)$/.test(name)) need(first, 'str');
  // A parameter may well be a list that is called `path`.
  const isList = name === 'path.join' && given.length === 1 && written !== undefined;
  const types = isList ? undefined : argumentTypes(name);
  if (types) {
    for (const each of name === 'JSON.parse' || name === 'RegExp' ? [first] : given) need(each, ...types);
    if (name === 'JSON.parse') note(first, 'values', text('{"key":1}'), text('[1]'));
    if (name === 'URL') note(first, 'values', text('https://example.com/page?a=1'), text('http://example.org:8080/#b'));
    if (name === 'Array') mark(first, 'whole');
    if (name === 'RegExp' && written?.kind === 'str')
      return { slots: [], pattern: { source: written.value, flags: writtenText(second) ?? '' } };
    return name.startsWith('Math.') ? ofType('int') : name.startsWith('path.') ? ofType('str') : unknown;
  }
  if (/^(parseInt|parseFloat|Number|Number\.parse\w+)$/.test(name)) {
    note(first, 'suggested', 'str', 'int');
    note(first, 'values', text('12'), text('2.5'), text('-3'), text('12px'));
    return { ...ofType('int'), of: { as: 'digits', whole: first } };
  }
  if (/^(Number\.)?is(NaN|Finite|(Safe)?Integer)$/.test(name)) {
    note(first, 'tested', 'int', 'float', 'str');
    return ofType('bool');
  }
  if (/(^|\.)hasOwn(Property\.call)?$|^Reflect\.has$/.test(name)) return hasKey(uses, first, second);
  if (/^Promise\.(all|allSettled|race|any)$/.test(name)) {
    need(first, 'list');
    awaited(uses.elementsOf(first));
    if (/(allSettled|any)$/.test(name)) note(uses.elementsOf(first), 'raises', 'Error');
    return first;
  }
  if (/^Object\.(keys|values|entries|getOwnPropertyNames)$/.test(name)) {
    const [keys, values]: [Flow, Flow] = [{ ...keysIn(uses, spread(first)), type: 'str' }, uses.elementsOf(first)];
    return listOf(name.endsWith('values') ? values : name.endsWith('entries') ? rowOf(keys, values) : keys);
  }
  switch (name) {
    case 'Array.isArray':
      testedFor(first, 'Array');
      return ofType('bool');
    case 'Buffer.isBuffer':
    case 'ArrayBuffer.isView':
      note(first, 'values', { kind: 'instance', type: 'Buffer' });
      return ofType('bool');
    case 'Array.from':
    case 'Set':
      need(first, 'list', 'str', 'set');
      visit(uses, second, [uses.elementsOf(first), ofType('int')]);
      return listOf(uses.elementsOf(first));
    case 'Object.assign':
      for (const each of given) spread(each);
      return joined(...given);
    case 'JSON.stringify':
      // A replacer is shown the value, and then each of its parts.
      if (second.function) visit(uses, second, [ofType('str'), joined(first, uses.elementsOf(first))]);
      return ofType('str');
    case 'Promise.resolve':
    case 'Object.freeze':
    case 'structuredClone':
      return first;
    case 'useState':
    case 'React.useState':
      // What is asked of the state is asked of its first value.
      return rowOf(first.function ? visit(uses, first, []) : { ...first, values: undefined }, unknown);
    case 'Buffer.from':
    case 'String':
      note(first, 'suggested', 'str');
      // As a key, the text is the value that it was made of.
      return name === 'String' ? { ...ofType('str'), path: first.path } : unknown;
    case 'Date':
      note(first, 'suggested', 'int');
      return unknown;
    default:
      return undefined;
  }
}

function standardMethod(uses: Uses, call: Call, owner: Flow, method: string, given: Flow[]): Flow | undefined {
  const [first = unknown, second = unknown] = given;
  if (method === 'hasOwnProperty') return hasKey(uses, owner, first);
  if (ofAnything.has(method)) return ofType('str');
  if (/^(call|apply|bind)$/.test(method)) {
    const borrowed = /(?:^Array\.prototype\.|^)(\w+)\.call$/.exec(call.name)?.[1] ?? '';
    if (visitors.has(borrowed) || does(borrowed, 'keeps'))
      return standardMethod(uses, call, first, borrowed, given.slice(1)) ?? unknown;
    callable(owner);
    if (method === 'apply') need(second, 'list');
    if (method === 'bind') return owner;
    if (owner.function) return uses.call(owner.function, method === 'call' ? given.slice(1) : []);
    const result = uses.resultOf(owner);
    uses.site(result, 'return', method, call.piece);
    return result;
  }
  if (ofPromises.has(method)) {
    mark(owner, 'promised');
    if (method !== 'then' || given.length > 1) note(owner, 'raises', 'Error');
    const next = awaited(visit(uses, first, [method === 'then' ? owner : { slots: [uses.slots.get('<error>')] }]));
    return method === 'then' ? { ...next, slots: next.slots.filter(({ name }) => name.endsWith('()')) } : owner;
  }
  if (/^(test|exec)$/.test(method) && (owner.pattern || method === 'test')) {
    need(first, 'str');
    matchAgainst(uses, first, owner.pattern);
    need(owner);
    return owner.slots.length > 0 ? undefined : unknown;
  }
  const kind = classWith(method);
  if (kind && owner.slots.length > 0) {
    for (const slot of owner.slots) if (slot.name !== 'this') slot.usedAs = kind;
    return method.endsWith('String') ? ofType('str') : ofType('int');
  }
  // A text has these too, but nobody copies one or adds a list to it.
  const isOfList = (method === 'slice' && given.length === 0) || (method === 'concat' && first.type === 'list');
  const types = typesWith(method)?.filter((type) => !isOfList || type !== 'str');
  // A library's `map(list, f)` or a store's `find({ id })` is no list's.
  const [, one, another] = call.piece.parts;
  const takesOther = ['constant', 'text', 'pattern', 'list', 'record'].includes(one?.is ?? '');
  const isForeign = visitors.has(method) && (takesOther || (!first.function && another?.is === 'function'));
  // Nor has a list or a text any fields, or methods of other names.
  const isObject = ({ keys, methods }: UsedSlot) =>
    keys.length > 0 || methods.some((each) => !/^(has|add|delete|clear|keys|values|entries)$/.test(each));
  const hasFields = !owner.type && owner.slots.length > 0 && owner.slots.every(isObject);
  if (owner.slots.some((slot) => slot.declaresMethod(method)) || isStoreQuery(call.piece, method, first))
    return undefined;
  if (!types || isForeign || hasFields || owner.path === 'this' || (method === 'join' && given.length > 1))
    return undefined;
  need(owner, ...types);
  return sequenceMethod(uses, { owner, given, isText: types[0] === 'str', does: (role) => does(method, role) });
}

/** As in `await users.find(id)`. */
const isStoreQuery = (piece: Piece, method: string, first: Flow): boolean =>
  has(piece, 'awaited') && /^(find|filter|search)$/.test(method) && !first.function;
