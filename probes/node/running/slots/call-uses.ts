import { isBuiltin } from 'node:module';
import type * as t from '@babel/types';
import { bare, dottedName, isFunction, isMember, keyOf, parentOf } from '../source/ast';
import { builtinTypes } from '../types/shapes';
import { moduleKey } from '../values/keys';
import { awaited, callable, lookedUp, readMember, spread, testedFor } from './expression-uses';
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
import {
  argumentTypes,
  classWith,
  counters,
  keepers,
  ofAnything,
  ofPromises,
  pickers,
  typesWith,
  visitors,
} from './known-members';
import { textsMatching } from './matching-texts';
import type { Slot } from './slots';
import type { Uses } from './uses';

type Call = t.CallExpression | t.OptionalCallExpression | t.NewExpression;

const usualLength = 5;
const longestCut = 130;

export function readCall(uses: Uses, node: Call): Flow {
  const callee = bare(node.callee);
  const method = isMember(callee) ? keyOf(callee) : undefined;
  const owner = isMember(callee) && method ? uses.read(callee.object) : undefined;
  const given = node.arguments.map((each) => uses.read(each));
  const name = dottedName(callee) ?? '';
  if (method) uses.words.add(method);
  uses.words.add(name);
  if (owner && isMember(callee) && callee.optional) mayBeNothing(owner);
  const tested = /(?:^|\.)_?is([A-Z]\w+)$/.exec(name)?.[1];
  if (tested && given.length === 1) namedTest(given[0] ?? unknown, tested);
  const known =
    standardCall(uses, name, given) ?? (owner && method && standardMethod(uses, node, owner, method, given));
  if (known) return known;
  const called =
    owner && method
      ? uses.member(owner, method)
      : isMember(callee)
        ? readMember(uses, callee, uses.read(callee.object))
        : uses.read(callee);
  if (owner && method) {
    note(owner, 'methods', method);
    if (/^(has|add|delete|clear)$/.test(method) || (/^(keys|values|entries)$/.test(method) && given.length === 0))
      need(owner, 'set');
    else need(owner);
    if (/^(has|get|delete)$/.test(method) && given[0]) {
      lookedUp(uses, owner, given[0]);
      if (method === 'has')
        for (const [one, other] of [
          [uses.elementsOf(owner), given[0]],
          [given[0], owner.elements ?? unknown],
        ] as const)
          mayEqual(one, other);
    }
  }
  callable(called);
  if ('optional' in node && node.optional) mayBeNothing(called);
  if (called.function) return uses.call(called.function.node, called.function.scope, given);
  const slots = called.slots.filter((slot) => slot.name.length < 40).map((slot) => uses.slots.result(slot));
  const result: Flow = { slots };
  uses.site(result, 'return', method ?? name, node);
  if (node.type === 'NewExpression') need(result);
  return method === 'get' && owner ? joined(result, uses.elementsOf(owner)) : result;
}

/** Libraries have their own `isString` and `isDate`, which mean what they say. */
function namedTest(flow: Flow, type: string): void {
  if (/^(String|Number|Boolean|Function|Undefined|Object|Symbol)$/.test(type)) testedFor(flow, type.toLowerCase());
  else if (/^(Array|Set|PlainObject)$/.test(type)) testedFor(flow, type.replace('Plain', ''));
  else if (/^(Null|Nil|Nullish|Defined)$/.test(type)) mayBeNothing(flow);
  else if (builtinTypes.test(type) || type === 'Map') note(flow, 'values', { kind: 'instance', type });
}

function standardCall(uses: Uses, name: string, given: Flow[]): Flow | undefined {
  const [first = unknown, second = unknown] = given;
  const [written] = first.values ?? [];
  if (name === 'require' && written?.kind === 'str')
    return isBuiltin(written.value) ? unknown : { slots: [uses.slots.get(moduleKey(written.value))] };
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
      return { slots: [], pattern: { pattern: written.value, flags: writtenText(second) ?? '' } };
    return name.startsWith('Math.') ? ofType('int') : name.startsWith('path.') ? ofType('str') : unknown;
  }
  if (/^(parseInt|parseFloat|Number|Number\.parse\w+)$/.test(name)) {
    note(first, 'suggested', 'str', 'int');
    note(first, 'values', text('12'), text('2.5'), text('-3'), text('12px'));
    return ofType('int');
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
    spread(first);
    const keys: Flow = { type: 'str', slots: first.slots.map((slot) => uses.slots.get(`${slot.name}<key>`)) };
    const values = uses.elementsOf(first);
    const entries: Flow = {
      slots: [],
      type: 'list',
      parts: new Map([
        ['0', keys],
        ['1', values],
      ]),
    };
    return {
      slots: [],
      type: 'list',
      elements: name.endsWith('values') ? values : name.endsWith('entries') ? entries : keys,
    };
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
      return { slots: [], type: 'list', elements: uses.elementsOf(first) };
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

function standardMethod(uses: Uses, node: Call, owner: Flow, method: string, given: Flow[]): Flow | undefined {
  const [first = unknown, second = unknown] = given;
  if (method === 'hasOwnProperty') return hasKey(uses, owner, first);
  if (ofAnything.has(method)) return ofType('str');
  if (/^(call|apply|bind)$/.test(method)) {
    const borrowed = /(?:^Array\.prototype\.|^)(\w+)\.call$/.exec(dottedName(node.callee) ?? '')?.[1] ?? '';
    if (visitors.has(borrowed) || keepers.has(borrowed))
      return standardMethod(uses, node, first, borrowed, given.slice(1)) ?? unknown;
    callable(owner);
    if (method === 'apply') need(second, 'list');
    if (method === 'bind') return owner;
    if (owner.function)
      return uses.call(owner.function.node, owner.function.scope, method === 'call' ? given.slice(1) : []);
    const result = { slots: owner.slots.map((slot) => uses.slots.result(slot)) };
    uses.site(result, 'return', method, node);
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
    if (owner.pattern) note(first, 'values', ...textsMatching(owner.pattern.pattern, owner.pattern.flags).map(text));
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
  const takesOther = node.arguments[0] && /Literal$|^(Object|Array)Expression$/.test(node.arguments[0].type);
  const isForeign = visitors.has(method) && (takesOther || (!first.function && isFunction(node.arguments[1])));
  // Nor has a list or a text any fields, or methods of other names.
  const isObject = ({ keys, methods }: Slot) =>
    keys.length > 0 || methods.some((each) => !/^(has|add|delete|clear|keys|values|entries)$/.test(each));
  const hasFields = !owner.type && owner.slots.length > 0 && owner.slots.every(isObject);
  if (owner.slots.some((slot) => declares(slot, method)) || isStoreQuery(node, method, first)) return undefined;
  if (!types || isForeign || hasFields || owner.path === 'this' || (method === 'join' && given.length > 1))
    return undefined;
  need(owner, ...types);
  return sequenceMethod(uses, owner, method, given, types[0] === 'str');
}

const declares = ({ variants }: Slot, method: string): boolean =>
  variants?.some((each) => each.kind === 'object' && each.fields.has(method)) ?? false;

/** As in `await users.find(id)`. */
function isStoreQuery(node: Call, method: string, first: Flow): boolean {
  const parent = parentOf(node);
  if (!parent) return false;
  const isAwaited = parent.type === 'AwaitExpression' || (isMember(parent) && ofPromises.has(keyOf(parent) ?? ''));
  return isAwaited && /^(find|filter|search)$/.test(method) && !first.function;
}

function sequenceMethod(uses: Uses, owner: Flow, method: string, given: Flow[], isText: boolean): Flow {
  const [first = unknown, second = unknown] = given;
  for (const each of counters.has(method) ? given.slice(0, /^(slice|substr)/.test(method) ? 2 : 1) : []) {
    need(each, 'int');
    mark(each, 'whole');
    // A cut shows only on something that is longer.
    for (const bound of each.values ?? []) {
      const length = bound.kind === 'int' ? Math.abs(bound.value) + 1 : 0;
      if (length > usualLength && length <= longestCut) note(owner, 'lengths', length);
    }
  }
  if (first.pattern) note(owner, 'values', ...textsMatching(first.pattern.pattern, first.pattern.flags).map(text));
  if (method === 'split') {
    const written = (first.values ?? []).flatMap((each) => (each.kind === 'str' ? [each.value] : []));
    const [separator] = first.pattern ? textsMatching(first.pattern.pattern, first.pattern.flags) : written;
    if (separator) note(owner, 'values', text(['1', '2'].join(separator)), text(['1', '2', '3'].join(separator)));
  }
  if (method === 'concat') for (const each of [owner, ...given]) mark(each, 'concatenated');
  const isSearch = /^(indexOf|lastIndexOf|includes)$/.test(method);
  if (isSearch || (isText && !counters.has(method))) {
    const texts = (first.values ?? []).flatMap((each) => (each.kind === 'str' ? [each.value] : [])).slice(0, 2);
    const forms = (part: string) =>
      method === 'startsWith'
        ? [`${part}a`]
        : method === 'endsWith'
          ? [`a${part}`]
          : [`a${part}b`, `${part}a${part}${part}1`];
    note(owner, 'values', ...texts.flatMap(forms).map(text));
    if (isText && !first.pattern) note(first, 'suggested', 'str');
    if (isText && first.path && method.endsWith('With')) mayEqual(owner, first);
  }
  const piece: Flow = { ...ofType('str'), within: owner.slots.length > 0 ? owner.slots : owner.within };
  const each = isText ? piece : uses.elementsOf(owner);
  if (isSearch) {
    mayEqual(isText ? ofType('str') : each, first);
    mayEqual(first, owner.elements ?? (owner.type === 'str' ? ofType('str') : unknown));
    return ofType(method === 'includes' ? 'bool' : 'int');
  }
  if (isText) {
    if (/^(charCodeAt|codePointAt|charAt)$/.test(method))
      return { ...ofType(method === 'charAt' ? 'str' : 'int'), parts: new Map([['<letter of>', owner]]) };
    if (second.function) visit(uses, second, [ofType('str'), ofType('str')]);
    // What is asked of the trimmed or lowered text is asked, near enough, of the text.
    if (/^(trim|toLowerCase|toUpperCase|normalize|replace)/.test(method))
      return { slots: owner.slots, within: owner.within, type: 'str' };
    if (/^substr/.test(method)) return piece;
    return method === 'split'
      ? { slots: [], type: 'list', elements: each }
      : ofType(/Code|search|Compare/.test(method) ? 'int' : 'str');
  }
  if (/sort/i.test(method) && !first.function) note(each, 'suggested', 'int', 'str');
  if (method === 'join') note(each, 'suggested', 'str');
  if (/^(push|unshift)$/.test(method)) {
    if (first.type) note(each, 'suggested', first.type);
    if (owner.type === 'list') owner.elements = joined(owner.elements ?? unknown, { ...first, values: undefined });
  }
  const taken = /^reduce/.test(method)
    ? [given.length > 1 ? { ...second, values: undefined } : each, each]
    : /sort/i.test(method)
      ? [each, each]
      : [each];
  const result = visitors.has(method) ? visit(uses, first, [...taken, ofType('int')]) : unknown;
  if (/^(filter|some|every|find)/.test(method))
    mayBeNothing({ slots: result.slots.filter((slot) => !each.slots.includes(slot)) });
  if (keepers.has(method))
    return { slots: owner.slots, within: owner.within, type: owner.type, elements: owner.elements };
  if (pickers.has(method)) return each;
  if (method === 'map') return { slots: [], type: 'list', elements: result };
  return method === 'join' || method.startsWith('to') ? ofType('str') : unknown;
}

function visit(uses: Uses, callback: Flow, given: Flow[]): Flow {
  callable(callback);
  if (callback.function) return uses.call(callback.function.node, callback.function.scope, given);
  return { slots: callback.slots.map((slot) => uses.slots.result(slot)) };
}

function hasKey(uses: Uses, owner: Flow, key: Flow): Flow {
  const [written] = key.values ?? [];
  need(owner, 'dict');
  if (written?.kind === 'str') for (const list of ['keys', 'optionalKeys'] as const) note(owner, list, written.value);
  else lookedUp(uses, owner, key);
  return ofType('bool');
}
