import type { Member } from '../../../languages/contracts';
import { opposite } from '../../../languages/oracle-notation';
import {
  type Arithmetic,
  type Comparison,
  type Condition,
  isContainer,
  isNumeric,
  type Quality,
  type Term,
  type ValueType,
  valueType,
} from '../../../languages/oracle-tree';
import { nameWords } from '../reading/words';
import type { Scope } from './scope';
import { literal, wholeNumber } from './tokens';

// Each function here builds a piece of an oracle, or gives undefined if its types do not fit.

const isUntyped = ({ kind }: ValueType): boolean => kind === 'unknown';
export const mayBeNumber = (type: ValueType): boolean => isNumeric(type) || isUntyped(type);
const isSized = (type: ValueType): boolean => isContainer(type) || type.kind === 'string' || isUntyped(type);
const isSequence = (type: ValueType): boolean => type.kind === 'array' || type.kind === 'list' || isUntyped(type);
const isFixed = ({ node }: Term): boolean => node === 'literal' || node === 'constant';
const anything = valueType('object', 'Object');

export const not = (operand: Condition): Condition =>
  operand.node === 'not' ? operand.operand : { node: 'not', operand };

/** A test for null goes first, because it protects the others. */
export function join(node: 'and' | 'or', parts: Condition[]): Condition {
  const repeats = (a: Condition, b: Condition) =>
    a.node === 'is' && b.node === 'is' && a.of === b.of && a.quality === b.quality;
  const flat = parts
    .flatMap((part) => (part.node === node ? part.operands : [part]))
    .filter((part, index, all) => !all.slice(0, index).some((earlier) => repeats(earlier, part)));
  const guards = (part: Condition): boolean => {
    const test = node === 'and' ? not(part) : part;
    return test.node === 'is' && (test.quality === 'null' || test.quality === 'undefined');
  };
  const operands = [...flat.filter(guards), ...flat.filter((part) => !guards(part))];
  return operands.length === 1 && operands[0] ? operands[0] : { node, operands };
}

/** The members that may follow a term. A function is not specified by itself. */
export function membersAfter(scope: Scope, term: Term): Member[] {
  if (/^(literal|arithmetic|abs|number)$/.test(term.node)) return [];
  const own = term.node === 'this' ? scope.target.name : undefined;
  return scope.types.membersOf(term.type).filter(({ isStatic, name }) => !isStatic && name !== own);
}

export function access(scope: Scope, of: Term, member: Member, given: Term[]): Term | undefined {
  const { name, type, parameters } = member;
  const isLegal = membersAfter(scope, of).includes(member) && given.length === (parameters?.length ?? 0);
  if (!isLegal || !given.every((each, index) => fits(scope, each, parameters?.[index]))) return undefined;
  return { node: 'member', of, name, type, arguments: parameters && given };
}

function call(scope: Scope, of: Term, names: string[], kind: (type: ValueType) => boolean, ...given: Term[]) {
  const members = membersAfter(scope, of).filter(({ name, type }) => names.includes(name) && kind(type));
  return members.map((member) => access(scope, of, member, given)).find((term) => term !== undefined);
}

const isBoolean = ({ kind }: ValueType): boolean => kind === 'boolean';

/** Whether a value may be passed where `wanted` is declared. */
export function fits(scope: Scope, { type, node }: Term, wanted: ValueType | undefined): boolean {
  if (!wanted) return false;
  if (isUntyped(wanted) || isUntyped(type) || wanted.name === 'Object') return true;
  if (type.kind === 'integer' && !wanted.nullable) return wanted.kind === 'real' || wanted.name === type.name;
  if (node === 'literal')
    return wanted.kind === 'string' ? type.kind === 'string' : isNumeric(type) && wanted.name === 'number';
  if (type.text === wanted.text && type.text !== '') return true;
  return wanted.text === wanted.name && wanted.name !== '' && scope.types.isSubtype(type, wanted);
}

export function sizeOf(scope: Scope, of: Term): Term | undefined {
  if (isFixed(of) || of.node === 'arithmetic' || of.node === 'abs') return undefined;
  const isOwnSize = of.node === 'this' && /^(size|length|__len__)$/.test(scope.target.name);
  if (isSized(of.type)) return isOwnSize ? undefined : { node: 'size', of, type: wholeNumber };
  return call(scope, of, ['size', 'length', 'getSize', 'getLength'], isNumeric);
}

export function totalOf(of: Term): Term | undefined {
  const part = elementOf(of);
  const holdsSequences = isSequence(of.type) && part !== undefined && isSequence(part.type);
  return holdsSequences ? { node: 'total', of, type: wholeNumber } : undefined;
}

export const absoluteOf = (of: Term): Term | undefined =>
  mayBeNumber(of.type) && !isFixed(of)
    ? { node: 'abs', of, type: { ...of.type, nullable: false, optional: false } }
    : undefined;

export function numberIn({ contracts }: Scope, of: Term): Term | undefined {
  const isLegal = contracts.readsNumbers && of.type.kind === 'string' && !isFixed(of);
  return isLegal ? { node: 'number', of, type: valueType('real', 'number', { nullable: false }) } : undefined;
}

/** Whether a call could change an input in a way that its picture shows. Java's other objects have no such picture. */
export function mayChange({ target }: Scope, { node, type }: Term): boolean {
  const isOpen = /^(object|unknown)$/.test(type.kind) && !target.typeVariables;
  return (node === 'parameter' || node === 'this') && (isContainer(type) || isOpen);
}

export function isSorted(scope: Scope, of: Term, by: Term | undefined, descending: boolean): Condition | undefined {
  const { type } = by ?? elementOf(of) ?? of;
  const isDate = /^(date|datetime|LocalDate|LocalDateTime|Instant)$/i.test(type.name);
  const hasOrder = mayBeNumber(type) || isDate || (type.kind === 'string' && /^str(ing)?$/i.test(type.name));
  const isLegal =
    isSequence(of.type) && hasOrder && !type.optional && !(isUntyped(of.type) && scope.notation.hasUndefined);
  return isLegal ? { node: 'sorted', of, by, descending, anyCase: type.kind === 'string' } : undefined;
}

const signTests: Partial<Record<Comparison, string>> = { '<': 'isNegative', '>': 'isPositive', '==': 'isZero' };

/** A `Duration` and its like are asked for their sign. */
function hasSign(scope: Scope, of: Term, operator: Comparison): Condition | undefined {
  const ask = (wanted: Comparison) => holds(call(scope, of, [signTests[wanted] ?? ''], isBoolean));
  const contrary = ask(opposite[operator]);
  return ask(operator) ?? (contrary && not(contrary));
}

/** Whether an object can be compared with zero. */
export const isOrdered = (scope: Scope, of: Term): boolean => Boolean(signOf(scope, of) ?? hasSign(scope, of, '<'));

/** How a `BigInteger` and its like are compared with zero. */
const signOf = (scope: Scope, of: Term): Term | undefined => call(scope, of, ['signum'], isNumeric);

export function calculate(operator: Arithmetic, left: Term, right: Term): Term | undefined {
  const types = [left.type, right.type];
  if (!types.every(mayBeNumber)) return undefined;
  const areWhole = types.every(({ kind }) => kind === 'integer');
  if (!'+-*/%'.includes(operator) && !areWhole) return undefined;
  // Only an integer of fixed width has an unsigned shift.
  if (operator === '>>>' && (left.node !== 'parameter' || left.type.nullable)) return undefined;
  const widest = types.find(({ kind }) => kind !== 'integer') ?? types.find(({ name }) => name !== 'int') ?? left.type;
  return { node: 'arithmetic', operator, left, right, type: { ...widest, optional: false } };
}

export function compare(scope: Scope, operator: Comparison, left: Term, right: Term): Condition | undefined {
  if ((isFixed(left) && isFixed(right)) || scope.notation.term(left) === scope.notation.term(right)) return undefined;
  if (right.node === 'arithmetic' && right.left === left) return undefined;
  // With `this` the test is for identity, which a comment means only when it says what is returned.
  if ([left, right].some(({ node }) => node === 'this') && left.node !== 'result') return undefined;
  const isWithZero = right.node === 'literal' && right.value === 0;
  const sign = isWithZero && signOf(scope, left);
  if (sign) return { node: 'compare', operator, left: sign, right };
  const asked = isWithZero && hasSign(scope, left, operator);
  if (asked) return asked;
  const [a, b] = [left.type, right.type];
  const isEquality = operator === '==' || operator === '!=';
  const areObjects = [a, b].every((type) => type.kind === 'object' || isContainer(type));
  if (areObjects && scope.contracts.comparesIdentities && left.node !== 'result' && !isFixed(right)) return undefined;
  const areAlike = (a.kind === 'string' && b.kind === 'string') || fits(scope, right, a) || fits(scope, left, b);
  // Java compares a primitive with nothing but its like.
  const isLegal = (mayBeNumber(a) && mayBeNumber(b)) || (isEquality && areAlike && a.nullable === b.nullable);
  return isLegal || (isEquality && (isUntyped(a) || isUntyped(b)))
    ? { node: 'compare', operator, left, right }
    : undefined;
}

export function hasQuality(scope: Scope, of: Term, quality: Quality): Condition | undefined {
  const { type, node } = of;
  const test: Condition = { node: 'is', quality, of };
  if (isFixed(of)) return undefined;
  if (quality === 'null' || quality === 'undefined') {
    const isLegal = type.nullable && !['this', 'size', 'arithmetic'].includes(node);
    return isLegal && (quality === 'null' || scope.notation.hasUndefined) ? test : undefined;
  }
  if (quality === 'blank' || quality === 'lowercase' || quality === 'uppercase')
    return type.kind === 'string' || isUntyped(type) ? test : undefined;
  if (quality === 'distinct') return isSequence(type) ? test : undefined;
  if (quality !== 'empty') {
    if (type.kind === 'real' || isUntyped(type)) return test;
    return holds(call(scope, of, [{ nan: 'isNaN', finite: 'isFinite', infinite: 'isInfinite' }[quality]], isBoolean));
  }
  if (isUntyped(type) && !scope.contracts.measuresAnything) return undefined;
  if (isSized(type) && !(node === 'this' && scope.target.name === 'isEmpty')) return test;
  const size = sizeOf(scope, of);
  return holds(call(scope, of, ['isEmpty', 'is_empty'], isBoolean)) ?? (size && compare(scope, '==', size, literal(0)));
}

export function holds(term: Term | undefined): Condition | undefined {
  const isLegal = term && !isFixed(term) && (isBoolean(term.type) || isUntyped(term.type));
  return isLegal ? { node: 'holds', term } : undefined;
}

export function isInstance(scope: Scope, of: Term, type: ValueType): Condition | undefined {
  const related = scope.types.isSubtype(type, of.type) || scope.types.isSubtype(of.type, type);
  const isValue = ['parameter', 'result', 'element', 'member'].includes(of.node);
  return isValue && scope.contracts.mayTest(of.type, type, related) ? { node: 'instance', of, type } : undefined;
}

export function contains(scope: Scope, container: Term, item: Term): Condition | undefined {
  const { type } = container;
  const names = ['contains', 'containsKey', 'has', 'includes', '__contains__'];
  if (isFixed(container) || container === item) return undefined;
  // A graph has `containsVertex` and `containsEdge`, and the item's name or description says which is meant.
  const described =
    item.node === 'parameter' && scope.target.doc.find(({ slot, name }) => slot === 'param' && name === item.name);
  const sorts =
    item.node === 'parameter' ? nameWords(`${item.name} ${described ? described.text.slice(0, 30) : ''}`) : [];
  names.push(
    ...sorts.flatMap((sort) => [`contains${sort.replace(/^./, (letter) => letter.toUpperCase())}`, `has_${sort}`]),
  );
  if (!isSized(type)) return holds(call(scope, container, names, isBoolean, item));
  if (container.node === 'this' && names.includes(scope.target.name)) return undefined;
  const wanted = type.kind === 'string' ? type : ((type.kind === 'map' ? type.key : type.element) ?? anything);
  const isLookUp = item.type.name === 'Object' && type.kind !== 'string' && wanted.nullable;
  const isLegal = isUntyped(type) || isLookUp || fits(scope, item, wanted);
  return isLegal ? { node: 'contains', container, item } : undefined;
}

export function elementOf({ type, node }: Term): Term | undefined {
  if (node === 'literal' || node === 'element' || !(isContainer(type) || isUntyped(type))) return undefined;
  return { node: 'element', type: isUntyped(type) ? valueType('unknown') : (type.element ?? anything) };
}
