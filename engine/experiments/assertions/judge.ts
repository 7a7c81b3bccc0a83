import { type Condition, conditionsOf, isWritten, type Oracle, partsOf } from '../../languages/oracle-tree';
import type { CallLog } from './call-log';
import { cluesFor, placesIn, receiverPlace } from './condition-clues';
import { type InputTypes, isNull } from './input-types';
import { hasEnded, type MadeCall, spelt } from './made-call';
import { mayBreakRule, type UnreadRule, unreadRules } from './unread-rules';

/** Why a call says nothing either way. */
export type Doubt =
  | 'unmet'
  | 'unevaluated'
  | 'precondition'
  | 'unread'
  | 'types'
  | 'excluded'
  | 'stand-in'
  | 'other-promise'
  | 'other-exception'
  | 'no-return'
  | 'unfinished';
export type Ruling = 'supports' | 'contradicts' | Doubt;

type Post = Extract<Oracle, { kind: 'post' }>;
type Throws = Extract<Oracle, { kind: 'throws' }>;

const errorType = ({ observation }: MadeCall) => observation.exception?.type;

export const isMisspelt = ({ asserted }: MadeCall): boolean => /^(Name|Reference)Error/.test(asserted.afterError ?? '');

/** The class of the exception that a call raised, or one of its bases, by a name that the docs use. */
export const classCalled = (name: string, { asserted }: MadeCall): { name: string; home?: string } | undefined =>
  asserted.lineage.find((each) => each.name === name.split('.').at(-1));

const numbersIn = ({ inputs }: MadeCall, places = [...inputs.keys()]): number[] =>
  places.flatMap((place) => {
    const value = inputs.get(place)?.[0]?.value;
    return value?.kind === 'int' || value?.kind === 'float' ? value.value : [];
  });

/** A promise about sizes is not meant for half an element, nor one about pieces for pieces of nothing. */
function hasOddCount(promised: Condition, made: MadeCall): boolean {
  const nodes = partsOf(promised).map(({ node }) => node);
  const numbers = numbersIn(made);
  if (nodes.includes('total')) return numbers.some((each) => each < 1 || !Number.isInteger(each));
  return nodes.includes('size') && nodes.includes('parameter') && !numbers.every(Number.isInteger);
}

/** Rules on each call of one function. Whatever can be read in the code's favour is. */
export class Judge {
  private readonly oracles: Oracle[];
  private readonly unread: UnreadRule[];
  private readonly exceptions: string[];
  /** The documented exceptions for which some sentence gave no condition. Any call may be due to raise them. */
  private readonly openExceptions: string[];

  constructor(
    private readonly log: CallLog,
    readonly types: InputTypes,
    readonly evidence: MadeCall[],
    /** The call that has the usual value in every place. */
    readonly ordinary: MadeCall | undefined,
    /** What the docs ask of the parameters of the constructors and methods that may have made its inputs. */
    private readonly rulesOfMaking: UnreadRule[],
  ) {
    const { target, oracles } = log.watch;
    const promised = oracles.flatMap((oracle) => (oracle.kind === 'throws' ? [oracle.exception] : []));
    const listed = target.doc.flatMap(({ slot, name }) => (slot === 'throws' && name ? [name] : []));
    const countOf = (names: string[], name: string) => names.filter((each) => each === name).length;
    this.oracles = oracles;
    this.unread = unreadRules(target, oracles);
    this.exceptions = [...promised, ...listed];
    this.openExceptions = listed.filter((name) => countOf(listed, name) > countOf(promised, name));
  }

  rule(oracle: Oracle, made: MadeCall): Ruling {
    if (!hasEnded(made)) return 'no-return';
    const ruling =
      oracle.kind === 'throws'
        ? this.ruleOnThrows(oracle, made)
        : oracle.kind === 'post'
          ? this.ruleOnPost(oracle, made)
          : (this.doubtAbout(oracle.condition, made) ?? (made.ending === 'returned' ? 'supports' : 'no-return'));
    if (ruling !== 'supports' && ruling !== 'contradicts') return ruling;
    if (this.breaksPrecondition(oracle, made)) return 'precondition';
    if (this.hasForeignInput(oracle, made)) return 'types';
    if (ruling === 'supports') return ruling;
    if (this.types.isExcluded(made)) return 'excluded';
    if (this.mayBreakUnread(oracle, made) || this.mayBeIllMade(made)) return 'unread';
    const isInvented = made.isInvented && !this.isOwnDuty(oracle, made);
    return isInvented || this.reachesEffect(oracle, made) ? 'stand-in' : ruling;
  }

  /**
   * A service must refuse a plain argument whatever its repository answers. So collaborators that were made up do not
   * excuse it for returning, unless one was handed the value.
   */
  private isOwnDuty(oracle: Oracle, made: MadeCall): boolean {
    if (oracle.kind !== 'throws' || made.ending !== 'returned' || !made.inventsOnlyCollaborators) return false;
    const isPlain = (place: string) => made.inputs.get(place)?.every(({ value }) => 'value' in value || isNull(value));
    return [...placesIn([oracle.condition])].every((place) => place !== receiverPlace && isPlain(place));
  }

  private doubtAbout(condition: Condition, made: MadeCall): Doubt | undefined {
    const truth = this.log.truthOf(made, condition, 'before');
    return truth ? undefined : truth === null ? 'unevaluated' : 'unmet';
  }

  private ruleOnThrows(oracle: Throws, made: MadeCall): Ruling {
    const { misfit, unfinished } = made.asserted;
    const doubt = this.doubtAbout(oracle.condition, made);
    if (doubt) return doubt;
    if (made.ending === 'returned') {
      if (unfinished) return 'unfinished';
      return this.keepsSpecialCase(oracle, made) ? 'other-promise' : 'contradicts';
    }
    if (classCalled(oracle.exception, made)) return 'supports';
    if (this.raisesAsDue(made)) return 'other-promise';
    return !misfit && this.isCausedBy(oracle, made) ? 'contradicts' : 'other-exception';
  }

  private raisesAsDue(made: MadeCall): boolean {
    return this.exceptions.some((name) => classCalled(name, made) && this.mayBeDue(name, made));
  }

  private mayBeDue(exception: string, made: MadeCall): boolean {
    const isDue = (other: Oracle) =>
      other.kind === 'throws' &&
      other.exception === exception &&
      this.log.truthOf(made, other.condition, 'before') !== false;
    return this.openExceptions.includes(exception) || this.oracles.some(isDue);
  }

  /** Another exception counts only if the condition alone brings it: the rest of the call is known to be accepted. */
  private isCausedBy(oracle: Throws, made: MadeCall): boolean {
    const named = placesIn([oracle.condition]);
    const restOf = (each: MadeCall) =>
      spelt(
        each,
        [...made.inputs.keys()].filter((place) => !named.has(place)),
      );
    const others = this.evidence.filter((each) => this.log.truthOf(each, oracle.condition, 'before') === false);
    const isStray = (each: MadeCall) =>
      each.ending === 'raised' &&
      errorType(each) === errorType(made) &&
      !this.raisesAsDue(each) &&
      !this.hasForeignInput(oracle, each);
    const rest = restOf(made);
    return others.some((each) => each.ending === 'returned' && restOf(each) === rest) && !others.some(isStray);
  }

  private ruleOnPost(oracle: Post, made: MadeCall): Ruling {
    const { guard, consequent, alternative } = oracle;
    if (made.ending !== 'returned') return 'no-return';
    const sideAt = (when: 'before' | 'after') => (guard ? this.log.truthOf(made, guard, when) : true);
    const side = sideAt('before');
    if (side === null) return 'unevaluated';
    const promised = side ? consequent : alternative;
    if (!promised) return 'unmet';
    const truth = this.log.truthOf(made, promised, 'after');
    if (isWritten(oracle)) return this.ruleOnWritten(oracle, made, truth);
    if (truth !== false) return truth ? 'supports' : 'unevaluated';
    const emptyRange = this.log.watch.emptyRanges.get(oracle);
    if (emptyRange && this.hasNoRoom(made, emptyRange)) return 'unmet';
    if (hasOddCount(promised, made)) return 'types';
    // Docs rarely say whether they mean the state before a call or that after it.
    const isOfChange = partsOf(promised).some(({ node }) => node === 'unchanged');
    const heldBefore = !isOfChange && this.log.truthOf(made, promised, 'untouched') !== false;
    if (heldBefore || sideAt('after') !== side) return 'other-promise';
    const isExceptionDue = this.oracles.some(
      (other) => other.kind === 'throws' && this.log.truthOf(made, other.condition, 'before'),
    );
    if (isExceptionDue || this.keepsSpecialCase(oracle, made)) return 'other-promise';
    // A function that takes anything gives back the type that it was given.
    const testsType = partsOf(promised).some(({ node }) => node === 'instance');
    return testsType && this.types.hasGuess(made) ? 'types' : 'contradicts';
  }

  /** A function that gives only whole numbers has nothing to give between 2.2 and 2.5 either. */
  private hasNoRoom(made: MadeCall, emptyRange: Condition): boolean {
    if (this.log.truthOf(made, emptyRange, 'before')) return true;
    if (emptyRange.node !== 'compare' || !emptyRange.operator.startsWith('>')) return false;
    const [low, high] = [emptyRange.left, emptyRange.right].map((bound) =>
      bound.node === 'parameter'
        ? numbersIn(made, [bound.name])[0]
        : bound.node === 'literal'
          ? bound.value
          : undefined,
    );
    const isWhole = ({ ending, shown }: MadeCall) => ending !== 'returned' || !/\.\d*[1-9]/.test(shown);
    if (typeof low !== 'number' || typeof high !== 'number') return false;
    return (
      (emptyRange.operator === '>' ? Math.ceil(low) > high : Math.ceil(low) >= high) && this.evidence.every(isWhole)
    );
  }

  /** As in an `assert`, an error fails it, unless it is the assertion's own: a wrong name, or one that every call meets. */
  private ruleOnWritten({ consequent }: Post, made: MadeCall, truth: boolean | null): Ruling {
    if (truth) return 'supports';
    const works = this.evidence.some((each) => this.log.truthOf(each, consequent, 'after') !== null);
    return truth === false || (works && !isMisspelt(made)) ? 'contradicts' : 'unevaluated';
  }

  /** Another sentence names this very case, and the code does what that one says. */
  private keepsSpecialCase(oracle: Oracle, made: MadeCall): boolean {
    return this.oracles.some(
      (other) =>
        other !== oracle &&
        other.kind === 'post' &&
        other.guard &&
        this.log.truthOf(made, other.guard, 'before') &&
        this.log.truthOf(made, other.consequent, 'after'),
    );
  }

  private breaksPrecondition(oracle: Oracle, made: MadeCall): boolean {
    return this.oracles.some(
      (other) =>
        other.kind === 'pre' &&
        other !== oracle &&
        this.log.truthOf(made, other.condition, 'before') === false &&
        !(oracle.kind === 'throws' && this.restates(oracle, other.condition)),
    );
  }

  /** The real effect might have refused the value, as sleeping for a negative time does. */
  private reachesEffect(oracle: Oracle, made: MadeCall): boolean {
    const effects = made.effects.join('\n');
    if (oracle.kind !== 'throws' || !effects) return false;
    return [...placesIn([oracle.condition])].some((place) => {
      const value = made.inputs.get(place)?.find(({ key }) => key === this.log.keys.get(place))?.value;
      if (value && isNull(value)) return /\b(None|null|undefined)\b/.test(effects);
      if (!value || !('value' in value)) return false;
      return value.value === '' ? /''|""/.test(effects) : effects.includes(String(value.value));
    });
  }

  private mayBreakUnread(oracle: Oracle, made: MadeCall): boolean {
    const cause = oracle.kind === 'post' ? oracle.guard : oracle.condition;
    const named = placesIn(cause ? [cause] : []);
    const isOrdinary = (place: string) => this.ordinary && spelt(made, [place]) === spelt(this.ordinary, [place]);
    const isGiven = (place: string) => !this.log.leftOut.has(this.log.keys.get(place) ?? place);
    return this.unread.some(
      ({ place, isNarrow }) => isGiven(place) && !named.has(place) && (isNarrow || !isOrdinary(place)),
    );
  }

  private mayBeIllMade({ inputs }: MadeCall): boolean {
    const parts = [...inputs].flatMap(([place, choices]) =>
      choices.filter(({ key }) => key !== this.log.keys.get(place)),
    );
    return parts.some((each) => mayBreakRule(each, this.rulesOfMaking));
  }

  /** As `must not be null` does beside `throws if null`, where the docs do say what breaking it brings. */
  private restates({ condition }: Throws, precondition: Condition): boolean {
    const named = placesIn([condition]);
    if (![...placesIn([precondition])].every((place) => named.has(place))) return false;
    const truths = this.evidence.map((each) => ({
      isDue: this.log.truthOf(each, condition, 'before'),
      isKept: this.log.truthOf(each, precondition, 'before'),
    }));
    return (
      !truths.some(({ isDue, isKept }) => isDue === false && isKept === false) ||
      !truths.some(({ isDue, isKept }) => isDue && isKept)
    );
  }

  /** A null, a NaN or a value of a wrong type that was put in for the sake of another assertion. */
  private hasForeignInput(oracle: Oracle, made: MadeCall): boolean {
    return this.types.hasStranger(made, (place) => cluesFor(place, conditionsOf(oracle)));
  }
}
