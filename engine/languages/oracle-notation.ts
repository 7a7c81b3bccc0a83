import type { Bindings, DocumentedFunction, Kept, Notation } from './contracts';
import {
  type Arithmetic,
  type Comparison,
  type Condition,
  conditionsOf,
  exampleIn,
  type Oracle,
  partsOf,
  type Term,
  valueType,
} from './oracle-tree';

/** How tightly a piece of code binds. Bitwise operators rank differently by language, so they always get brackets. */
export const binds = { or: 1, and: 2, not: 3, comparison: 4, bits: 5, sum: 6, product: 7, prefix: 8, atom: 9 } as const;

export interface Code {
  text: string;
  binds: number;
}

export const atom = (text: string): Code => ({ text, binds: binds.atom });
export const relation = (text: string): Code => ({ text, binds: binds.comparison });
const within = (code: Code, least: number): string => (code.binds < least ? `(${code.text})` : code.text);

export type Test = Exclude<Condition, { node: 'and' | 'or' | 'not' | 'written' | 'unchanged' | 'example' }>;

export interface Printer {
  /** Bracketed as the operand of a comparison. */
  operand(term: Term): string;
  /** Bracketed so that a dot may follow. */
  target(term: Term): string;
  /** The body of `any` or `all`, with a name or an expression for its element. */
  body(condition: Condition, element: string): string;
  /** What a sorted sequence is ordered by, for one of its elements. */
  key(by: Term | undefined, element: string): string;
  negate(code: Code): Code;
  /** A variable that hides no other. */
  fresh: string;
  assumePresent: string;
}

/** What differs between languages. */
interface Dialect {
  hasUndefined: boolean;
  words: { and: string; or: string; not: string; receiver: string; true: string; false: string };
  size(of: Term, print: Printer): string;
  total(of: Term, print: Printer): string;
  number(text: string): string;
  /** The function that gives an absolute value. */
  abs: string;
  /** A text that shows all that is in a value. */
  picture(of: Term, print: Printer): string;
  /** Ends the name of a variable that holds such a text from before the call. */
  earlier: string;
  declares(name: string, text: string): string;
  /** Ends a statement. */
  stop: string;
  /** A test, or its opposite. */
  test(test: Test, negated: boolean, print: Printer): Code;
  conditional(guard: string, consequent: string, alternative: string): string;
  /** Follows a value that may be null, where the compiler wants to be told that it is not. */
  assumePresent?: string;
  asserts(expression: string): string;
  /** Whether a piece of code gives the value that is written out. */
  gives(call: string, expected: string): Code;
  assertsThrow(exception: string, call: string): string;
  onlyIf(condition: string, statement: string): string;
  call(target: DocumentedFunction, receiver: string, values: string[]): string;
}

export const opposite: Record<Comparison, Comparison> = {
  '==': '!=',
  '!=': '==',
  '<': '>=',
  '<=': '>',
  '>': '<=',
  '>=': '<',
};

const rankOf = (operator: Arithmetic): number => {
  if (operator === '+' || operator === '-') return binds.sum;
  return '*/%'.includes(operator) ? binds.product : binds.bits;
};

export function notationOf(dialect: Dialect): Notation {
  const expression = (oracle: Oracle, bindings: Bindings = {}): string => {
    const print = (condition: Condition) => new Printing(dialect, bindings).condition(condition).text;
    if (oracle.kind !== 'post') return print(oracle.condition);
    if (!oracle.guard) return print(oracle.consequent);
    const alternative = oracle.alternative ? print(oracle.alternative) : dialect.words.true;
    return dialect.conditional(print(oracle.guard), print(oracle.consequent), alternative);
  };
  const kept = (conditions: Condition[], bindings: Bindings = {}): Kept[] => {
    const printing = new Printing(dialect, bindings);
    const all = conditions.flatMap(partsOf).flatMap((part): Kept[] => {
      if (part.node !== 'unchanged') return [];
      const [name, value] = [printing.earlier(part.of), dialect.picture(part.of, printing)];
      return [{ name, value, statement: dialect.declares(name, value) }];
    });
    return [...new Map(all.map((each) => [each.name, each])).values()];
  };
  return {
    kept,
    hasUndefined: dialect.hasUndefined,
    term: (term, bindings = {}) => new Printing(dialect, bindings).term(term).text,
    condition: (condition, bindings = {}) => new Printing(dialect, bindings).condition(condition).text,
    expression,
    assertion(oracle, target, bindings = {}) {
      const example = exampleIn(oracle);
      if (example) {
        const last =
          oracle.kind === 'throws'
            ? dialect.assertsThrow(oracle.exception, example.call)
            : dialect.asserts(expression(oracle));
        return [...example.setup, last].join('\n');
      }
      const notes = kept(conditionsOf(oracle), bindings).map(({ statement }) => statement);
      const asserted = dialect.asserts(expression(oracle, bindings));
      if (oracle.kind !== 'throws' && notes.length === 0) return asserted;
      const values = target.parameters.map(({ name }) => bindings.parameters?.[name] ?? name);
      const call = dialect.call(target, bindings.receiver ?? dialect.words.receiver, values);
      if (oracle.kind !== 'throws') return [...notes, call + dialect.stop, asserted].join('\n');
      return dialect.onlyIf(expression(oracle, bindings), dialect.assertsThrow(oracle.exception, call));
    },
  };
}

class Printing implements Printer {
  readonly fresh: string;
  readonly assumePresent: string;

  constructor(
    private readonly dialect: Dialect,
    private readonly bindings: Bindings,
    private readonly element = '',
  ) {
    const taken = [bindings.receiver, bindings.result, ...Object.values(bindings.parameters ?? {})];
    this.fresh = taken.includes('each') ? 'eachOne' : 'each';
    this.assumePresent = dialect.assumePresent ?? '';
  }

  operand = (term: Term): string => within(this.term(term), binds.sum);

  target = (term: Term): string => within(this.term(term), binds.atom) + (term.type.optional ? this.assumePresent : '');

  body = (condition: Condition, element: string): string =>
    new Printing(this.dialect, this.bindings, element).condition(condition).text;

  key = (by: Term | undefined, element: string): string =>
    by ? new Printing(this.dialect, this.bindings, element).target(by) : element;

  earlier = (of: Term): string =>
    (of.node === 'parameter' ? of.name.replace(/\W/g, '') : 'state') + this.dialect.earlier;

  negate = (code: Code): Code => ({ text: this.dialect.words.not + within(code, binds.atom), binds: binds.not });

  condition(condition: Condition, negated = false): Code {
    if (condition.node === 'not') return this.condition(condition.operand, !negated);
    if (condition.node === 'written') {
      const text = condition.pieces.map((each) => (typeof each === 'string' ? each : this.term(each).text)).join('');
      return negated ? this.negate({ text, binds: 0 }) : { text, binds: 0 };
    }
    if (condition.node === 'example') {
      const { call, expected } = condition;
      const code = expected === undefined ? atom(call) : this.dialect.gives(call, expected);
      return negated ? this.negate(code) : code;
    }
    if (condition.node === 'unchanged') {
      const text = (name: string): Term => ({ node: 'constant', name, type: valueType('string', 'String') });
      const [left, right] = [text(this.dialect.picture(condition.of, this)), text(this.earlier(condition.of))];
      return this.dialect.test({ node: 'compare', operator: '==', left, right }, negated, this);
    }
    if (!('operands' in condition)) return this.dialect.test(condition, negated, this);
    // An `and` within an `or` needs no brackets, but reads better with them.
    const operands = condition.operands.map((each) => within(this.condition(each), binds.not));
    const code = { text: operands.join(` ${this.dialect.words[condition.node]} `), binds: binds[condition.node] };
    return negated ? this.negate(code) : code;
  }

  term(term: Term): Code {
    const { bindings, dialect } = this;
    switch (term.node) {
      case 'parameter':
        return atom(bindings.parameters?.[term.name] ?? term.name);
      case 'this':
        return atom(bindings.receiver ?? dialect.words.receiver);
      case 'result':
        return atom(bindings.result ?? 'result');
      case 'element':
        return atom(this.element);
      case 'constant':
        return atom(term.name);
      case 'literal':
        if (typeof term.value === 'boolean') return atom(dialect.words[`${term.value}`]);
        return { text: JSON.stringify(term.value), binds: typeof term.value === 'number' ? binds.prefix : binds.atom };
      case 'size':
        return atom(dialect.size(term.of, this));
      case 'total':
        return atom(dialect.total(term.of, this));
      case 'abs':
        return atom(`${dialect.abs}(${term.of.type.optional ? this.target(term.of) : this.operand(term.of)})`);
      case 'number':
        return atom(dialect.number(this.operand(term.of)));
      case 'member': {
        const list = term.arguments?.map((each) => (each.type.optional ? this.target(each) : this.operand(each)));
        return atom(`${this.target(term.of)}.${term.name}${list ? `(${list.join(', ')})` : ''}`);
      }
      case 'arithmetic': {
        const rank = rankOf(term.operator);
        const least = rank === binds.bits ? binds.prefix : rank;
        const side = (each: Term, need: number) =>
          each.type.optional ? this.target(each) : within(this.term(each), need);
        const text = `${side(term.left, least)} ${term.operator} ${side(term.right, Math.min(least + 1, binds.prefix))}`;
        return { text, binds: rank };
      }
    }
  }
}

/** Someone else's code, in brackets unless it is plainly one call or a chain of them. */
export function operandOf(code: string): string {
  let outside = code.replace(/"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/g, '');
  const innermost = /[([{][^()[\]{}]*[)\]}]/g;
  while (outside.match(innermost)) outside = outside.replace(innermost, '');
  return /^[\w$.]*$/.test(outside) ? code : `(${code})`;
}
