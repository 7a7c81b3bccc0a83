import { bothWays, compareWith, keysOf, lookedUp, order } from '../../uses/comparisons';
import { type Flow, isNumeric, joined, mayEqual, need, note, ofType, text, textsOf, unknown } from '../../uses/flow';
import { bind, goThrough } from '../../uses/read-pieces';
import { dottedName, type Piece } from '../../uses/sketch';
import type { Uses } from '../../uses/uses';
import type { PlainType } from '../../value-plans';
import { testedFor } from './builtins';

const formatted: Record<string, PlainType[]> = { d: ['int', 'float'], i: ['int', 'float'], x: ['int'] };

export function readOperator(uses: Uses, piece: Piece): Flow {
  const { name = '', parts } = piece;
  if (name === 'import') return readImport(uses, piece);
  const [first = unknown, second] = parts.slice(0, name === 'match' ? 1 : 2).map((each) => uses.read(each));
  if (!second) return readUnary(uses, piece, first);
  if (name === 'and' || name === 'or') return { slots: joined(first, second).slots, elements: first.elements };
  if (name === 'in') contains(uses, second, first);
  else if (name === '<') order(first, second, false);
  else if (name === '==') for (const [one, other] of bothWays(first, second)) compareWith(one, other);
  else
    return name === '%' && /^(str|bytes)$/.test(first.type ?? '')
      ? readFormat(first, second)
      : combine(name, first, second);
  // Arrays and columns compare element by element, which shows in what becomes of the answer.
  return uses.beyond(first, '<compared>');
}

function readUnary(uses: Uses, piece: Piece, flow: Flow): Flow {
  switch (piece.name) {
    case 'not':
      return ofType('bool');
    case 'match':
      for (const pattern of piece.parts.slice(1)) match(uses, pattern, flow);
      return unknown;
    case 'yield from':
      goThrough(uses, flow);
      return unknown;
    case 'await': {
      need(flow);
      const result = uses.beyond(flow, '<awaited>');
      uses.site(result, 'return', '', piece);
      return result;
    }
    default:
      need(flow, 'int', 'float');
      return { ...flow, values: undefined, path: undefined };
  }
}

/** Any class may have operators, so what is asked of the result is asked of the operands. */
function combine(operator: string, first: Flow, second: Flow): Flow {
  const both = joined(first, second);
  const known = first.type ?? second.type;
  const isNumber = !known || known === 'bool' || isNumeric(ofType(known));
  if (operator === '+' && !known) need(both, 'int', 'float', 'str', 'list', 'tuple');
  else if (/^[&|^]$/.test(operator)) need(both, ...(isNumber ? (['int', 'set', 'bool'] as const) : [known]));
  else if (isNumber) need(both, 'int', 'float');
  else need(both, operator === '*' ? 'int' : known);
  const type = operator === '+' || isNumber ? known : first.type;
  return {
    slots: isNumber || operator !== '*' ? both.slots.slice(0, 4) : [],
    type,
    elements: both.elements,
    isComputed: true,
  };
}

function readFormat(form: Flow, given: Flow): Flow {
  const letters = [...(textsOf(form)[0] ?? '').replaceAll('%%', '').matchAll(/%[-+ #0-9.]*([a-zA-Z])/g)];
  for (const [at, [, letter = '']] of letters.entries()) {
    const value = given.type === 'tuple' ? given.parts?.get(String(at)) : letters.length === 1 ? given : undefined;
    const types = formatted[letter] ?? (/[feg]/.test(letter) ? (['float', 'int'] as const) : undefined);
    if (value && types) need(value, ...types);
    // `%d` cuts a fraction off, and a lone `%s` spreads a tuple. No other way of formatting does either.
    if (value && /[di]/.test(letter)) note(variablesIn(value), 'oddities', { kind: 'float', value: 2.5 });
    if (value === given && !given.type && /[sra]/.test(letter))
      note(variablesIn(given), 'oddities', { kind: 'tuple', length: 1 });
  }
  return ofType(form.type ?? 'str');
}

/** A caller may pass anything. A field or a result has the one type that its author knows. */
const variablesIn = ({ slots }: Flow): Flow => ({ slots: slots.filter(({ name }) => /^\w+$/.test(name)) });

function contains(uses: Uses, container: Flow, item: Flow): void {
  const [sought] = item.values ?? [];
  need(container, 'dict', 'list', 'set', 'tuple', ...(item.type === 'str' ? (['str'] as const) : []));
  if (container.type === 'str') {
    need(item, 'str');
    note(item, 'values', ...textsOf(container).map((each) => text(each.slice(0, 1))));
  }
  if (container.type === 'dict') note(item, 'values', ...keysOf(container));
  else for (const each of [...(container.parts?.values() ?? [])].slice(0, 12)) compareWith(item, each);
  if (sought?.kind !== 'str' && sought?.kind !== 'int') {
    lookedUp(uses, container, item);
    mayEqual(uses.beyond(container, '[]'), item);
    return;
  }
  note(container, 'values', { kind: 'literal', text: `[${JSON.stringify(sought.value)}]` });
  if (sought.kind !== 'str') return;
  note(container, 'values', sought);
  note(container, 'keys', sought.value);
  uses.optionalKeys.add(sought.value);
}

/** `form` is the package, and `names` holds the member that is taken from it. */
function readImport(uses: Uses, piece: Piece): Flow {
  const [module = '', member] = [piece.form, piece.names?.[0]];
  const whole = { slots: [uses.slots.get(module)] };
  need(whole);
  note(whole, 'raises', ...uses.caught.filter((name) => name.endsWith('Error')).slice(0, 1));
  uses.site(whole, 'variable', module, piece);
  if (member === undefined) return whole;
  const part = { slots: [uses.slots.get(`.${member}`)] };
  uses.site(part, 'attribute', member, piece);
  return part;
}

/** A pattern asks nothing of its subject, and says what that may be. */
function match(uses: Uses, pattern: Piece, subject: Flow): void {
  const { is, parts } = pattern;
  if (is === 'assign' && parts[0]) bind(uses, parts[0], subject, false);
  else if (is === 'list') {
    note(subject, 'values', { kind: 'list', length: parts.length });
    for (const [at, each] of parts.entries()) match(uses, each, uses.elementsOf(subject, at));
  } else if (is === 'record') {
    note(subject, 'values', { kind: 'dict', keys: parts.map(({ name = '' }) => ({ kind: 'str', value: name })) });
    for (const each of parts) match(uses, each, uses.beyond(subject, `['${each.name}']`));
  } else if (is === 'call') {
    testedFor(subject, dottedName(parts[0]));
    for (const each of parts.slice(1)) match(uses, each, { slots: [uses.slots.get(`.${each.name}`)] });
  } else if (is === 'other' || is === 'keyword') for (const each of parts) match(uses, each, subject);
  else compareWith(subject, { ...uses.read(pattern), path: dottedName(pattern) });
}
