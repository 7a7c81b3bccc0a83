import type { Comparison, Condition, Term } from '../../../languages/oracle-tree';
import { hasDeadBranch } from './dead-branches';
import { TermParser } from './parse-terms';
import type { Scope } from './scope';
import { must, type TokenStream } from './token-stream';
import { comparisons, literal, predicateWords, qualities } from './tokens';
import * as typed from './typing';

/** What is said of a subject, or undefined if that does not fit it. */
type Predicate = (subject: Term) => Condition | undefined;
type Connective = 'and' | 'or';

/** "The length of x is above 5 or null" goes back to x for its second half. */
const unmeasured = (term: Term): Term => (term.node === 'size' ? term.of : term);

/**
 *     condition = clause { connective clause }
 *     clause    = [ "some-of" | "all-of" ] subject { connective subject } predicate { connective predicate }
 *     subject   = term | [ "size-of" ] group
 *     predicate = [ "not" ] [ ".size" | ".number" | "has-some" | "has-only" ] test
 *
 * `and` binds tighter than `or`, and a clause tighter than both.
 */
export class ConditionParser {
  private readonly terms: TermParser;

  constructor(
    private readonly scope: Scope,
    private readonly tokens: TokenStream,
  ) {
    this.terms = new TermParser(scope, tokens);
  }

  condition(): Condition {
    const clauses = this.series(
      () => this.clause(),
      () => this.tokens.take('and', 'or'),
    );
    const condition = combine(clauses, (clause) => clause);
    return must(!hasDeadBranch(condition) && condition);
  }

  /** Alternatives, each a list of items that must all hold. */
  private series<Item>(item: () => Item, connective: () => Connective | undefined): Item[][] {
    const alternatives = [[item()]];
    for (let word = connective(); word; word = connective()) {
      if (word === 'or') alternatives.push([]);
      alternatives.at(-1)?.push(item());
    }
    return alternatives;
  }

  private clause(): Condition {
    const { tokens } = this;
    tokens.place.subject = undefined;
    const quantifier = tokens.take('some-of', 'all-of');
    const { wholes, connective } = this.subjects(quantifier !== undefined);
    const subjects = quantifier ? wholes.map((whole) => must(typed.elementOf(whole))) : wholes;
    tokens.place.subject = subjects[0];
    if (
      !quantifier &&
      (tokens.sees(['same', 'same-size']) || (tokens.sees(['not']) && tokens.sees(['same', 'same-size'], 1)))
    ) {
      return this.sameness(subjects);
    }
    const predicates = this.series(
      () => this.predicate(subjects),
      () => {
        if (!tokens.sees(['and', 'or'])) return undefined;
        tokens.place.owners = subjects;
        const { kind } = tokens.peek(1);
        return kind === 'member' || kind === 'type' || tokens.sees(predicateWords, 1)
          ? tokens.take('and', 'or')
          : undefined;
      },
    );
    const parts = wholes.map((over, index): Condition => {
      const body = combine(predicates, (predicate) => must(predicate(must(subjects[index]))));
      return quantifier ? { node: quantifier === 'some-of' ? 'any' : 'all', over, body } : body;
    });
    return typed.join(connective, parts);
  }

  private subjects(areContainers: boolean): { wholes: Term[]; connective: Connective } {
    const { tokens, scope } = this;
    const wholes: Term[] = [];
    let connective: Connective | undefined;
    for (;;) {
      const isMeasured = tokens.sees(['size-of']) !== undefined;
      const token = tokens.peek(isMeasured ? 1 : 0);
      if (token.kind === 'group') {
        tokens.take('size-of');
        tokens.next();
        must((connective ?? token.join) === token.join);
        connective = token.join;
        wholes.push(...token.terms.map((term) => (isMeasured ? must(typed.sizeOf(scope, term)) : term)));
      } else {
        if (token.kind === 'term') tokens.place.subject = token.term;
        wholes.push(areContainers ? this.terms.container() : this.terms.term());
      }
      must(new Set(wholes).size === wholes.length);
      const word = tokens.take('and', 'or');
      if (!word) return { wholes, connective: connective ?? 'and' };
      must((connective ?? word) === word);
      connective = word;
    }
  }

  private sameness(subjects: Term[]): Condition {
    const { tokens, scope } = this;
    const isNegated = tokens.take('not') !== undefined;
    const bySize = tokens.take('same', 'same-size') === 'same-size';
    const [first, ...others] = subjects.map((each) => (bySize ? must(typed.sizeOf(scope, unmeasured(each))) : each));
    must(others.length > 0);
    const pairs = others.map((other) => must(typed.compare(scope, isNegated ? '!=' : '==', must(first), other)));
    return typed.join(isNegated ? 'or' : 'and', pairs);
  }

  private predicate(subjects: Term[]): Predicate {
    const { tokens, scope } = this;
    tokens.place.owners = subjects;
    const isNegated = tokens.take('not') !== undefined;
    tokens.place.owners = subjects;
    const view = tokens.take('.size', '.number', 'has-some', 'has-only');
    const viewed = (subject: Term): Term => {
      if (!view) return subject;
      if (view === '.number') return must(typed.numberIn(scope, subject));
      return must(view === '.size' ? typed.sizeOf(scope, unmeasured(subject)) : typed.elementOf(unmeasured(subject)));
    };
    const seen = subjects.map(viewed);
    tokens.place.owners = seen;
    const test = this.test(must(seen[0]));
    for (const each of seen) must(test(each));
    return (subject) => {
      const body = must(test(viewed(subject)));
      const node = view === 'has-some' ? 'any' : 'all';
      const whole: Condition = view?.startsWith('has-') ? { node, over: unmeasured(subject), body } : body;
      return isNegated ? typed.not(whole) : whole;
    };
  }

  private test(sample: Term): Predicate {
    const { tokens, scope, terms } = this;
    const token = tokens.next();
    if (token.kind === 'type') return (subject) => typed.isInstance(scope, unmeasured(subject), token.type);
    if (token.kind === 'member') {
      must(token.member.type.kind === 'boolean' && typed.membersAfter(scope, sample).includes(token.member));
      const given = terms.argumentsOf(token.member);
      return (subject) => typed.holds(typed.access(scope, subject, token.member, given));
    }
    const word = must(token.kind === 'keyword' && token.word);
    const quality = qualities.find((each) => each === word);
    if (quality) return (subject) => typed.hasQuality(scope, unmeasured(subject), quality);
    const operator = comparisons.find((each) => each === word);
    if (operator) return this.comparison(operator, sample);
    if (word === 'sorted' || word === 'sorted-down') return this.order(sample, word === 'sorted-down');
    if (word === 'true') return typed.holds;
    if (word === 'between') return this.range(sample);
    if (word === 'one-of') {
      const choices = [this.operand('==', sample), this.operand('==', sample)];
      while (tokens.peek().kind === 'term') choices.push(this.operand('==', sample));
      return (subject) =>
        typed.join(
          'or',
          choices.map((choice) => must(typed.compare(scope, '==', subject, choice))),
        );
    }
    if (word === 'multiple-of') {
      const divisor = this.operand('<', sample);
      return (subject) => typed.compare(scope, '==', must(typed.calculate('%', subject, divisor)), literal(0));
    }
    must(word === 'contains' || word === 'in');
    const test = (subject: Term, other: Term) =>
      word === 'in' ? typed.contains(scope, other, subject) : typed.contains(scope, unmeasured(subject), other);
    must(word === 'in' || typed.sizeOf(scope, unmeasured(sample)) !== undefined || sample.type.kind === 'object');
    const other = terms.term((each) => test(sample, each) !== undefined);
    return (subject) => test(subject, other);
  }

  /** A member of the elements may follow, by which they are ordered. */
  private order(sample: Term, descending: boolean): Predicate {
    const { tokens, scope } = this;
    const element = must(typed.elementOf(sample));
    tokens.place.owners = [element];
    const token = tokens.peek();
    const by =
      token.kind === 'member' ? must(tokens.next() && typed.access(scope, element, token.member, [])) : undefined;
    return (subject) => (subject === sample ? typed.isSorted(scope, subject, by, descending) : undefined);
  }

  private operand(operator: Comparison, sample: Term): Term {
    must(
      operator === '==' || operator === '!=' || typed.mayBeNumber(sample.type) || typed.isOrdered(this.scope, sample),
    );
    return this.terms.term((term) => typed.compare(this.scope, operator, sample, term) !== undefined);
  }

  /** A second comparison makes a chain, as in `0 <= index < size`. */
  private comparison(operator: Comparison, sample: Term): Predicate {
    const { scope } = this;
    const right = this.operand(operator, sample);
    must(typed.compare(scope, operator, sample, right));
    const further = /[<>]/.test(operator)
      ? this.tokens.take(...comparisons.filter((each) => each[0] === operator[0]))
      : undefined;
    const rest = further ? [must(typed.compare(scope, further, right, this.operand(further, right)))] : [];
    return (subject) => typed.join('and', [must(typed.compare(scope, operator, subject, right)), ...rest]);
  }

  private range(sample: Term): Predicate {
    const excluded = new Set<string>();
    const readExclusions = () => {
      const take = () => this.tokens.take('exclude-low', 'exclude-high');
      for (let word = take(); word; word = take()) must(!excluded.has(word) && excluded.add(word));
    };
    must(typed.mayBeNumber(sample.type));
    const [low, high] = [0, 1].map(() => {
      readExclusions();
      return this.operand('<', sample);
    });
    readExclusions();
    return (subject) =>
      typed.join('and', [
        must(typed.compare(this.scope, excluded.has('exclude-low') ? '>' : '>=', subject, must(low))),
        must(typed.compare(this.scope, excluded.has('exclude-high') ? '<' : '<=', subject, must(high))),
      ]);
  }
}

const combine = <Item>(alternatives: Item[][], build: (item: Item) => Condition): Condition =>
  typed.join(
    'or',
    alternatives.map((items) => typed.join('and', items.map(build))),
  );
