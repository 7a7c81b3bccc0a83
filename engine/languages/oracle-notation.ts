import type { Bindings, DocumentedFunction, Notation } from './contracts';
import type { Arithmetic, Comparison, Condition, Oracle, Term } from './oracle-tree';

/** How tightly a piece of code binds. Bitwise operators rank differently by language, so they always get brackets. */
export const binds = { or: 1, and: 2, not: 3, comparison: 4, bits: 5, sum: 6, product: 7, prefix: 8, atom: 9 } as const;

export interface Code {
  text: string;
  binds: number;
}

export const atom = (text: string): Code => ({ text, binds: binds.atom });
export const relation = (text: string): Code => ({ text, binds: binds.comparison });
export const within = (code: Code, least: number): string => (code.binds < least ? `(${code.text})` : code.text);

export type Test = Exclude<Condition, { node: 'and' | 'or' | 'not' | 'written' }>;

export interface Printer {
  /** Bracketed as the operand of a comparison. */
  operand(term: Term): string;
  /** Bracketed so that a dot may follow. */
  target(term: Term): string;
  /** The body of `any` or `all`, with a name or an expression for its element. */
  body(condition: Condition, element: string): string;
  negate(code: Code): Code;
  /** A variable that hides no other. */
  fresh: string;
}

/** What differs between languages. */
export interface Dialect {
  hasUndefined: boolean;
  words: { and: string; or: string; not: string; receiver: string; true: string; false: string };
  size(of: Term, print: Printer): string;
  /** A test, or its opposite. */
  test(test: Test, negated: boolean, print: Printer): Code;
  conditional(guard: string, consequent: string, alternative: string): string;
  /** Follows a value that may be null, where the compiler wants to be told that it is not. */
  assumePresent?: string;
  asserts(expression: string): string;
  assertsThrow(condition: string, exception: string, call: string): string;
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
  return {
    hasUndefined: dialect.hasUndefined,
    term: (term, bindings = {}) => new Printing(dialect, bindings).term(term).text,
    condition: (condition, bindings = {}) => new Printing(dialect, bindings).condition(condition).text,
    expression,
    assertion(oracle, target, bindings = {}) {
      if (oracle.kind !== 'throws') return dialect.asserts(expression(oracle, bindings));
      const values = target.parameters.map(({ name }) => bindings.parameters?.[name] ?? name);
      const call = dialect.call(target, bindings.receiver ?? dialect.words.receiver, values);
      return dialect.assertsThrow(expression(oracle, bindings), oracle.exception, call);
    },
  };
}

class Printing implements Printer {
  readonly fresh: string;

  constructor(
    private readonly dialect: Dialect,
    private readonly bindings: Bindings,
    private readonly element = '',
  ) {
    const taken = [bindings.receiver, bindings.result, ...Object.values(bindings.parameters ?? {})];
    this.fresh = taken.includes('each') ? 'eachOne' : 'each';
  }

  operand = (term: Term): string => within(this.term(term), binds.sum);

  target = (term: Term): string =>
    within(this.term(term), binds.atom) + ((term.type.optional && this.dialect.assumePresent) || '');

  body = (condition: Condition, element: string): string =>
    new Printing(this.dialect, this.bindings, element).condition(condition).text;

  negate = (code: Code): Code => ({ text: this.dialect.words.not + within(code, binds.atom), binds: binds.not });

  condition(condition: Condition, negated = false): Code {
    if (condition.node === 'not') return this.condition(condition.operand, !negated);
    if (condition.node === 'written') {
      const text = condition.pieces.map((each) => (typeof each === 'string' ? each : this.term(each).text)).join('');
      return negated ? this.negate({ text, binds: 0 }) : { text, binds: 0 };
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
