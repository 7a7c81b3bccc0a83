import { matchAgainst } from './comparisons';
import { type Flow, joined, listOf, mark, mayEqual, note, ofType, suggest, text, textsOf, unknown } from './flow';
import { textsMatching } from './matching-texts';
import { counts, visit } from './read-pieces';
import type { Uses } from './uses';

/** What a method of a text or a list does, whatever a language calls it. */
type Role =
  | 'counts' // Its first argument is a place or a length.
  | 'cuts' // So is its second.
  | 'splits'
  | 'concatenates'
  | 'searches'
  | 'answers' // It gives true or false.
  | 'measures' // It gives a number.
  | 'prefix'
  | 'suffix'
  | 'letter' // It gives one letter, or that letter's code.
  | 'tidies' // It gives much the same text.
  | 'joins'
  | 'adds'
  | 'visits' // Its first argument is called with each element.
  | 'sorts'
  | 'reduces'
  | 'filters'
  | 'maps'
  | 'keeps' // It gives a sequence of the same elements.
  | 'picks'; // It gives one element.

type Roles = (method: string, role: Role) => boolean;

export function rolesFrom(names: Partial<Record<Role, string>>): Roles {
  const table = new Map(Object.entries(names).map(([role, methods]) => [role, new Set(methods.split(' '))]));
  return (method, role) => table.get(role)?.has(method) ?? false;
}

interface MethodCall {
  owner: Flow;
  given: Flow[];
  isText: boolean;
  does(role: Role): boolean;
}

/** What one of a text's or a list's own methods asks of it and of its arguments, and what it gives. */
export function sequenceMethod(uses: Uses, call: MethodCall): Flow {
  const { owner, given, isText, does } = call;
  const [first = unknown] = given;
  for (const bound of given.slice(0, does('cuts') ? 2 : does('counts') ? 1 : 0)) counts(owner, bound);
  matchAgainst(uses, owner, first.pattern);
  if (does('splits')) {
    const [separator] = first.pattern ? textsMatching(first.pattern) : textsOf(first);
    if (separator) note(owner, 'values', ...['12', '123', 'ab'].map((each) => text([...each].join(separator))));
  }
  if (does('concatenates')) for (const each of [owner, ...given]) mark(each, 'concatenated');
  if (does('searches') || (isText && !does('counts'))) {
    const forms = (part: string) =>
      does('prefix') ? [`${part}a`] : does('suffix') ? [`a${part}`] : [`a${part}b`, `${part}a${part}${part}1`];
    const sought = textsOf(first.elements ?? first).slice(0, first.elements ? 6 : 2);
    note(owner, 'values', ...sought.flatMap(forms).map(text));
    if (isText && !first.pattern) suggest(first, 'str');
    if (first.path && (does('prefix') || does('suffix'))) mayEqual(owner, first);
  }
  if (!does('searches')) return isText ? textMethod(uses, call) : listMethod(uses, call);
  if (!isText) mayEqual(uses.elementsOf(owner), first);
  mayEqual(first, owner.elements ?? (owner.type === 'str' ? ofType('str') : unknown));
  return ofType(does('answers') ? 'bool' : 'int');
}

function textMethod(uses: Uses, { owner, given: [, second], does }: MethodCall): Flow {
  const type = does('measures') ? 'int' : does('answers') ? 'bool' : 'str';
  if (does('letter')) return { ...ofType(type), of: { as: 'letter', whole: owner } };
  if (second?.function) visit(uses, second, [ofType('str'), ofType('str')]);
  // What is asked of the trimmed or lowered text is asked, near enough, of the text.
  if (does('tidies')) return { slots: owner.slots, within: owner.within, type: 'str' };
  const piece: Flow = { ...ofType('str'), within: owner.slots.length > 0 ? owner.slots : owner.within };
  return does('splits') ? listOf(piece) : does('cuts') ? piece : ofType(type);
}

function listMethod(uses: Uses, { owner, given, does }: MethodCall): Flow {
  const [first = unknown, second = unknown] = given;
  const each = uses.elementsOf(owner);
  if (does('sorts') && !first.function) note(each, 'suggested', 'int', 'str');
  if (does('joins')) suggest(each, 'str');
  if (does('adds')) {
    suggest(each, first.type);
    if (owner.type) owner.elements = joined(owner.elements ?? unknown, { ...first, values: undefined });
  }
  const sofar = given.length > 1 ? { ...second, values: undefined } : each;
  const taken = does('reduces') ? [sofar, each] : does('sorts') ? [each, each] : [each];
  const result = does('visits') ? visit(uses, first, [...taken, ofType('int')]) : unknown;
  if (does('filters')) uses.dialect.mayBeMissing({ slots: result.slots.filter((slot) => !each.slots.includes(slot)) });
  if (does('keeps')) return { slots: owner.slots, within: owner.within, type: owner.type, elements: owner.elements };
  if (does('picks')) return each;
  return does('maps') ? listOf(result) : does('joins') ? ofType('str') : unknown;
}
