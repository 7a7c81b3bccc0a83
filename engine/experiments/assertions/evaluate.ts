import type { Snapshot } from '../../languages/observations';
import type { Arithmetic, Condition, Quality, Term } from '../../languages/oracle-tree';

/** What is known of the names in a condition. The source of a constant is a snapshot too. */
export interface Known {
  parameters: Record<string, Snapshot | undefined>;
  receiver?: Snapshot;
  result?: Snapshot;
  element?: Value;
}

type Whole = Exclude<Snapshot, string>;
/** Undefined where it is not known. */
type Value = number | string | boolean | { absent: 'null' | 'undefined' } | Whole | undefined;
type Truth = boolean | undefined;

const operations: Partial<Record<Arithmetic, (a: number, b: number) => number>> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
};

const opposite = (truth: Truth): Truth => (truth === undefined ? undefined : !truth);
const some = (truths: Truth[]): Truth => truths.includes(true) || (truths.includes(undefined) ? undefined : false);
const every = (truths: Truth[]): Truth => opposite(some(truths.map(opposite)));
const isWhole = (value: Value): value is Whole => typeof value === 'object' && 'entries' in value;

/** What a condition comes to on values that were seen earlier or are written out. Undefined if they do not settle it. */
export function evaluate(condition: Condition, known: Known): Truth {
  switch (condition.node) {
    case 'and':
      return every(condition.operands.map((each) => evaluate(each, known)));
    case 'or':
      return some(condition.operands.map((each) => evaluate(each, known)));
    case 'not':
      return opposite(evaluate(condition.operand, known));
    case 'holds': {
      const value = termValue(condition.term, known);
      return typeof value === 'boolean' ? value : undefined;
    }
    case 'is':
      return hasQuality(termValue(condition.of, known), condition.quality);
    case 'compare': {
      const order = orderOf(termValue(condition.left, known), termValue(condition.right, known));
      if (order === undefined) return undefined;
      return condition.operator === '!=' ? order !== '=' : condition.operator.includes(order);
    }
    case 'contains': {
      const [whole, item] = [termValue(condition.container, known), termValue(condition.item, known)];
      if (typeof whole === 'string') return typeof item === 'string' ? whole.includes(item) : undefined;
      const orders = elementsOf(whole)?.map((each) => orderOf(each, item));
      return orders && some(orders.map((order) => order && order === '='));
    }
    case 'any':
    case 'all': {
      const truths = elementsOf(termValue(condition.over, known))?.map((element) =>
        evaluate(condition.body, { ...known, element }),
      );
      return truths && (condition.node === 'any' ? some : every)(truths);
    }
    case 'sorted': {
      const { of, by, descending, anyCase } = condition;
      const keys = elementsOf(termValue(of, known))?.map((element) =>
        by ? termValue(by, { ...known, element }) : element,
      );
      const orders = keys?.slice(1).map((key, at) => orderOf(keys[at], key));
      return orders && !anyCase ? every(orders.map((order) => order && order !== (descending ? '<' : '>'))) : undefined;
    }
    default:
      return undefined;
  }
}

function hasQuality(value: Value, quality: Quality): Truth {
  if (value === undefined) return undefined;
  if (quality === 'null' || quality === 'undefined')
    return typeof value === 'object' && 'absent' in value && value.absent === quality;
  if (quality === 'empty') return sizeOf(value) === undefined ? undefined : sizeOf(value) === 0;
  if (quality === 'distinct') {
    const elements = elementsOf(value);
    const isPlain = elements?.every((each) => typeof each === 'number' || typeof each === 'string');
    return isPlain ? new Set(elements).size === elements?.length : undefined;
  }
  if (typeof value === 'number') return quality === 'finite' || quality === 'nan' ? quality === 'finite' : undefined;
  if (typeof value !== 'string') return undefined;
  if (quality === 'blank') return value.trim() === '';
  if (quality === 'lowercase') return value === value.toLowerCase();
  return quality === 'uppercase' ? value === value.toUpperCase() : undefined;
}

function orderOf(left: Value, right: Value): '<' | '=' | '>' | undefined {
  if (left === undefined || right === undefined || typeof left === 'object' || typeof left !== typeof right)
    return undefined;
  return left === right ? '=' : left < right ? '<' : '>';
}

function termValue(term: Term, known: Known): Value {
  switch (term.node) {
    case 'literal':
      return term.value;
    case 'parameter':
      return read(Object.hasOwn(known.parameters, term.name) ? known.parameters[term.name] : undefined);
    case 'this':
      return read(known.receiver);
    case 'result':
      return read(known.result);
    case 'element':
      return known.element;
    case 'size':
      return sizeOf(termValue(term.of, known));
    case 'total': {
      const sizes = elementsOf(termValue(term.of, known))?.map(sizeOf);
      return sizes?.every((each) => each !== undefined) ? sizes.reduce((sum, each) => sum + each, 0) : undefined;
    }
    case 'member':
      return memberValue(term, known);
    case 'arithmetic': {
      const [a, b] = [termValue(term.left, known), termValue(term.right, known)];
      return typeof a === 'number' && typeof b === 'number' ? operations[term.operator]?.(a, b) : undefined;
    }
    default:
      return undefined;
  }
}

function memberValue({ of, name, arguments: given }: Term & { node: 'member' }, known: Known): Value {
  const [owner, argument] = [termValue(of, known), given?.[0] && termValue(given[0], known)];
  if (typeof owner === 'string' && typeof argument === 'string' && /^(starts|ends)with$/i.test(name))
    return name.startsWith('starts') ? owner.startsWith(argument) : owner.endsWith(argument);
  return isWhole(owner) && !given ? read(owner.entries.find(([label]) => label === name)?.[1]) : undefined;
}

/** A label in brackets marks what a probe left out. */
const isComplete = ({ entries }: Whole): boolean => entries.every(([label]) => !/^[([….]/.test(label));

function sizeOf(value: Value): number | undefined {
  if (typeof value === 'string') return value.length;
  return isWhole(value) && value.shape && isComplete(value) ? value.entries.length : undefined;
}

const elementsOf = (value: Value): Value[] | undefined =>
  isWhole(value) && value.shape === 'sequence' && isComplete(value)
    ? value.entries.map(([, each]) => read(each))
    : undefined;

function read(snapshot: Snapshot | undefined): Value {
  if (typeof snapshot !== 'string') return snapshot;
  if (/^(true|false)$/i.test(snapshot)) return /^t/i.test(snapshot);
  if (/^(null|None|undefined)$/.test(snapshot)) return { absent: snapshot === 'undefined' ? snapshot : 'null' };
  if (/^-?\d+(\.\d+)?$/.test(snapshot)) return Number(snapshot);
  return /^(["'])([^"'\\]*)\1$/.exec(snapshot)?.[2];
}
