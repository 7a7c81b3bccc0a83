import { Random } from '../../engine/experiments/inputs/random';
import { type Grammar, loadGrammar, type SyntaxNode } from '../../engine/syntax/grammar';
import type { Row, Tag } from './rows';

export type Judgement = 'correct' | 'incomplete' | 'wrong' | 'none';

/** Undefined where evaluating would throw, as on a null's member. */
type Truth = boolean | undefined;
type Names = Record<string, string>;

interface Expression {
  type: string;
  text: string;
  operator: string;
  /** A call's object comes first, and is absent for a call with none. */
  parts: Expression[];
}

const worlds = 1500;

/** Tells whether two Java expressions mean the same, by evaluating both on many random states. */
export class Judge {
  private readonly known = new Map<string, Judgement>();

  private constructor(private readonly grammar: Grammar) {}

  static async open(): Promise<Judge> {
    return new Judge(await loadGrammar('java'));
  }

  /** `incomplete` is a true part of the expected oracle. An answer for a tag with no oracle is `wrong`. */
  judge(answer: string, { expected, kind }: Tag, row: Row): Judgement {
    if (answer === '') return 'none';
    const typed = [...row.parameters, { name: 'result', type: row.returnType ?? '' }];
    const reals = typed.filter(({ type }) => /(double|float)$/i.test(type)).map(({ name }) => name);
    return this.remembered(answer, expected ?? '', kind, reals);
  }

  /** `reals` are the variables that may hold a fraction. */
  areAlike(one: string, other: string, reals: string[]): boolean {
    return this.remembered(one, other, 'throws', reals) === 'correct';
  }

  private remembered(answer: string, expected: string, kind: Tag['kind'], reals: string[]): Judgement {
    const key = [answer, expected, kind, reals].join('\n');
    const judgement = this.known.get(key) ?? this.compare(answer, expected, kind, reals);
    this.known.set(key, judgement);
    return judgement;
  }

  private compare(answer: string, expected: string, kind: Tag['kind'], reals: string[]): Judgement {
    const [given, wanted] = [this.parse(answer), this.parse(expected) ?? this.parse(`${expected} : true`)];
    if (!given || !wanted) return 'wrong';
    const written = `${answer} ${expected}`.match(/(?<![\w.])\d+(\.\d+)?/g)?.map(Number) ?? [];
    const numbers = [0, 1, -1, 2, ...written].flatMap((number) => [number, number, -number, number + 1, number - 1]);
    const random = new Random(0);
    let [onlyGiven, onlyWanted] = [false, false];
    for (let count = 0; count < worlds && !(kind === 'throws' ? onlyGiven : onlyWanted); count++) {
      const world = new World(random, numbers, reals);
      const [a, b] = [world.truth(given, {}) === true, world.truth(wanted, {}) === true];
      onlyGiven ||= a && !b;
      onlyWanted ||= b && !a;
    }
    if (!onlyGiven && !onlyWanted) return 'correct';
    return (kind === 'throws' ? onlyGiven : onlyWanted) ? 'wrong' : 'incomplete';
  }

  private parse(text: string): Expression | undefined {
    return this.grammar.read(`class A { Object a = ${text}; }`, (root) => {
      const value = root.descendantsOfType('variable_declarator')[0]?.childForFieldName('value');
      return value && !root.hasError ? copy(value) : undefined;
    });
  }
}

function copy(node: SyntaxNode): Expression {
  const field = (name: string) => node.childForFieldName(name);
  if (node.type === 'parenthesized_expression' && node.firstNamedChild) return copy(node.firstNamedChild);
  const isAccess = node.type === 'method_invocation' || node.type === 'field_access';
  const children = isAccess ? [field('object'), ...(field('arguments')?.namedChildren ?? [])] : node.namedChildren;
  const parts = children.map((child) =>
    child ? copy(child) : { type: 'this', text: 'this', operator: '', parts: [] },
  );
  const operator = (isAccess ? (field('name') ?? field('field')) : field('operator'))?.text ?? '';
  // These only change how a container is reached.
  if (/^(stream|asList|toString)$/.test(operator)) return parts.at(-1) as Expression;
  return { type: isAccess ? 'access' : node.type, text: node.text.replace(/\s/g, ''), operator, parts };
}

const relations: Record<string, ((a: number, b: number) => boolean) | undefined> = {
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
};
const operations: Record<string, ((a: number, b: number) => number) | undefined> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => (b === 0 ? 0 : a / b),
  '%': (a, b) => (b === 0 ? 0 : a % b),
};
const negate = (truth: Truth): Truth => (truth === undefined ? undefined : !truth);
const some = (truths: Truth[]): Truth => truths.includes(true) || (truths.includes(undefined) ? undefined : false);
const every = (truths: Truth[]): Truth => negate(some(truths.map(negate)));

/** One random state. Whatever an expression asks about is made up on first use and then kept. */
class World {
  private readonly values = new Map<string, number>();

  constructor(
    private readonly random: Random,
    private readonly numbers: number[],
    private readonly reals: string[],
  ) {}

  truth(expression: Expression, names: Names): Truth {
    const { type, operator, parts, text } = expression;
    const [first, second, third] = parts as [Expression, Expression, Expression];
    const truths = () => parts.map((part) => this.truth(part, names));
    if (type === 'true' || type === 'false') return text === 'true';
    if (type === 'ternary_expression') return this.truth(this.truth(first, names) ? second : third, names);
    if (operator === '!') return negate(this.truth(first, names));
    if (operator === '||') return some(truths());
    if (operator === '&&') return every(truths());
    if (operator === '!=') return negate(this.equal(first, second, names));
    if (operator === '==' || operator === 'equals')
      return this.equal(parts.at(-2) ?? first, parts.at(-1) ?? first, names);
    const relation = relations[operator];
    if (relation) {
      const [a, b] = parts.map((part) => this.number(part, names));
      return a === undefined || b === undefined ? undefined : relation(a, b);
    }
    if (this.throws(expression, names)) return undefined;
    if (operator === 'isEmpty') return this.sizeOf(this.key(first, names)) === 0;
    const isQuantified = /^(any|all|none)Match$/.test(operator);
    if (!isQuantified && !(operator === 'contains' && second?.type === 'null_literal'))
      return this.flag(this.key(expression, names));
    const whole = this.key(first, names);
    const elements = ['first', 'second'].slice(0, this.sizeOf(whole)).map((place) => `${whole}[${place}]`);
    if (!isQuantified) return elements.some((element) => this.flag(`null ${element}`));
    const [variable, body] = second.parts as [Expression, Expression];
    const each = elements.map((element) =>
      this.truth(body, { ...names, [variable.text.replace(/[()]/g, '')]: element }),
    );
    return operator === 'allMatch' ? every(each) : operator === 'anyMatch' ? some(each) : negate(some(each));
  }

  private equal(left: Expression, right: Expression, names: Names): Truth {
    if (/^(null_literal|true|false)$/.test(left.type) && left.type !== right.type && right.type !== 'null_literal') {
      if (!/^(true|false)$/.test(right.type)) return this.equal(right, left, names);
    }
    if (right.type === 'null_literal') return this.throws(left, names) ? undefined : this.isNull(left, names);
    if (
      [left, right].some(
        ({ type, operator }) => /^(true|false)$/.test(type) || /^([<>=!]=?|&&|\|\||isEmpty)$/.test(operator),
      )
    ) {
      const [a, b] = [this.truth(left, names), this.truth(right, names)];
      return a === undefined || b === undefined ? undefined : a === b;
    }
    const [a, b] = [this.number(left, names), this.number(right, names)];
    return a === undefined || b === undefined ? undefined : a === b;
  }

  private number(expression: Expression, names: Names): number | undefined {
    const { type, operator, parts, text } = expression;
    if (type.startsWith('decimal_')) return Number.parseFloat(text);
    const operation = operations[operator];
    if (operation) {
      const operands = parts.map((part) => this.number(part, names));
      const [a, b] = operands.length === 1 ? [0, ...operands] : operands;
      return a === undefined || b === undefined ? undefined : operation(a, b);
    }
    if (this.throws(expression, names)) return undefined;
    if (/^(size|length)$/.test(operator) && parts[0]) return this.sizeOf(this.key(parts[0], names));
    const key = this.key(expression, names);
    const mayBeFraction = this.reals.includes(key);
    return this.kept(key, () =>
      mayBeFraction ? this.anyNumber() + (this.random.below(3) - 1) / 8 : Math.round(this.anyNumber()),
    );
  }

  private key({ type, text, operator, parts }: Expression, names: Names): string {
    if (type === 'identifier') return names[text] ?? text;
    if (type === 'access' && /^[A-Z_\d]+$/.test(operator) && !/^(Integer|Long|Short|Byte|Double|Float)\./.test(text))
      return operator;
    return parts.length > 0 && type !== 'string_literal'
      ? `${operator}(${parts.map((part) => this.key(part, names))})`
      : text;
  }

  private throws({ type, parts: [object] }: Expression, names: Names): boolean {
    return type === 'access' && object !== undefined && (this.throws(object, names) || this.isNull(object, names));
  }

  /** Only variables are null when dereferenced by chance: `this`, a class and a map's views never are. */
  private isNull(expression: Expression, names: Names): boolean {
    const { type, text, operator } = expression;
    if (type === 'this' || /^(java|org|com|[A-Z]\w*)(\.|$)/.test(text) || /^(values|keySet)$/.test(operator))
      return false;
    return this.flag(`null ${this.key(expression, names)}`, 0.3);
  }

  private sizeOf(key: string): number {
    return this.kept(`size ${key}`, () => Math.abs(Math.round(this.anyNumber())));
  }

  private flag(key: string, chance = 0.4): boolean {
    return this.kept(`flag ${key}`, () => Number(this.random.next() < chance)) === 1;
  }

  private anyNumber(): number {
    return this.numbers[this.random.below(this.numbers.length)] ?? 0;
  }

  private kept(key: string, make: () => number): number {
    const value = this.values.get(key) ?? make();
    this.values.set(key, value);
    return value;
  }
}
