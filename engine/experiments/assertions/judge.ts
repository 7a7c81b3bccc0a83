import { fits, type Input, inputsIn } from '../../languages/call-inputs';
import { type Condition, conditionsOf, isWritten, type Oracle, partsOf } from '../../languages/oracle-tree';
import { cluesOf, placesIn } from '../inputs/condition-clues';
import { type CallLog, keyOf, type MadeCall } from './call-log';
import type { UnreadRule } from './unread-rules';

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

const errorType = ({ result }: MadeCall) => result.shown.split(':')[0];

export const isMisspelt = ({ result }: MadeCall): boolean => /^(Name|Reference)Error/.test(result.afterError ?? '');

/** Rules on each call of one function. Whatever can be read in the code's favour is. */
export class Judge {
  constructor(
    private readonly log: CallLog,
    private readonly oracles: Oracle[],
    /** The documented exceptions for which some sentence gave no condition. Any call may be due to raise them. */
    private readonly openExceptions: string[],
    private readonly unread: UnreadRule[],
    private readonly evidence: MadeCall[],
    private readonly emptyRanges: Map<Oracle, Condition | undefined>,
  ) {}

  rule(oracle: Oracle, made: MadeCall): Ruling {
    const { ending } = made.result;
    if (ending === 'unbuilt' || ending === 'lost') return 'no-return';
    const ruling =
      oracle.kind === 'throws'
        ? this.ruleOnThrows(oracle, made)
        : oracle.kind === 'post'
          ? this.ruleOnPost(oracle, made)
          : (this.doubtAbout(oracle.condition, made) ?? (ending === 'returned' ? 'supports' : 'no-return'));
    if (ruling !== 'supports' && ruling !== 'contradicts') return ruling;
    if (this.breaksPrecondition(oracle, made)) return 'precondition';
    if (this.hasForeignInput(oracle, made)) return 'types';
    if (ruling === 'supports') return ruling;
    if (this.breaksTypes(made)) return 'excluded';
    if (this.mayBreakUnread(oracle, made)) return 'unread';
    const isUnsure = made.call.flatMap(inputsIn).some((input) => input.kind === 'made' && input.maker.unsure);
    return isUnsure || made.result.invented || made.result.refused?.length || this.reachesEffect(oracle, made)
      ? 'stand-in'
      : ruling;
  }

  private doubtAbout(condition: Condition, made: MadeCall): Doubt | undefined {
    const truth = this.log.truthOf(made, condition, 'before');
    return truth ? undefined : truth === null ? 'unevaluated' : 'unmet';
  }

  private ruleOnThrows(oracle: Throws, made: MadeCall): Ruling {
    const { ending, matches, misfit, unfinished } = made.result;
    const doubt = this.doubtAbout(oracle.condition, made);
    if (doubt) return doubt;
    if (ending === 'returned') {
      if (unfinished) return 'unfinished';
      return this.keepsSpecialCase(oracle, made) ? 'other-promise' : 'contradicts';
    }
    if (matches.includes(oracle.exception)) return 'supports';
    if (matches.some((name) => this.mayBeDue(name, made))) return 'other-promise';
    return !misfit && this.isCausedBy(oracle, made) ? 'contradicts' : 'other-exception';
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
    const named = placesIn([oracle.condition], this.log.trial.callee);
    const restOf = ({ call }: MadeCall) => keyOf(call.filter((_, at) => !named.has(at)));
    const others = this.evidence.filter((each) => this.log.truthOf(each, oracle.condition, 'before') === false);
    const isStray = (each: MadeCall) =>
      each.result.ending === 'raised' &&
      errorType(each) === errorType(made) &&
      !each.result.matches.some((name) => this.mayBeDue(name, each)) &&
      !this.hasForeignInput(oracle, each);
    const rest = restOf(made);
    return others.some((each) => each.result.ending === 'returned' && restOf(each) === rest) && !others.some(isStray);
  }

  private ruleOnPost(oracle: Post, made: MadeCall): Ruling {
    const { guard, consequent, alternative } = oracle;
    if (made.result.ending !== 'returned') return 'no-return';
    const sideAt = (when: 'before' | 'after') => (guard ? this.log.truthOf(made, guard, when) : true);
    const side = sideAt('before');
    if (side === null) return 'unevaluated';
    const promised = side ? consequent : alternative;
    if (!promised) return 'unmet';
    const truth = this.log.truthOf(made, promised, 'after');
    if (isWritten(oracle)) return this.ruleOnWritten(oracle, made, truth);
    if (truth !== false) return truth ? 'supports' : 'unevaluated';
    const emptyRange = this.emptyRanges.get(oracle);
    if (emptyRange && this.log.truthOf(made, emptyRange, 'before')) return 'unmet';
    // Docs rarely say whether they mean the state before a call or that after it.
    if (this.log.truthOf(made, promised, 'untouched') || sideAt('after') !== side) return 'other-promise';
    const isExceptionDue = this.oracles.some(
      (other) => other.kind === 'throws' && this.log.truthOf(made, other.condition, 'before'),
    );
    if (isExceptionDue || this.keepsSpecialCase(oracle, made)) return 'other-promise';
    // A function that takes anything gives back the type that it was given.
    const testsType = partsOf(promised).some(({ node }) => node === 'instance');
    return testsType && this.log.trial.callee.places.some(({ guessed }) => guessed) ? 'types' : 'contradicts';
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
  private reachesEffect(oracle: Oracle, { call, result: { effects } }: MadeCall): boolean {
    if (oracle.kind !== 'throws' || !effects) return false;
    return [...placesIn([oracle.condition], this.log.trial.callee)].some((at) => {
      const input = call[at];
      if (input?.kind === 'null') return /\b(None|null|undefined)\b/.test(effects);
      if (!input || !('value' in input)) return false;
      return input.value === '' ? /''|""/.test(effects) : effects.includes(String(input.value));
    });
  }

  private mayBreakUnread(oracle: Oracle, { call }: MadeCall): boolean {
    const cause = oracle.kind === 'post' ? oracle.guard : oracle.condition;
    const named = placesIn(cause ? [cause] : [], this.log.trial.callee);
    const isOrdinary = (at: number) => keyOf(call[at]) === keyOf(this.evidence[0]?.call[at]);
    return this.unread.some(
      ({ place, isNarrow }) => call[place] && !named.has(place) && (isNarrow || !isOrdinary(place)),
    );
  }

  /** As `must not be null` does beside `throws if null`, where the docs do say what breaking it brings. */
  private restates({ condition }: Throws, precondition: Condition): boolean {
    const named = placesIn([condition], this.log.trial.callee);
    if (![...placesIn([precondition], this.log.trial.callee)].every((at) => named.has(at))) return false;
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
  private hasForeignInput(oracle: Oracle, { call }: MadeCall): boolean {
    const { callee } = this.log.trial;
    const { places } = cluesOf(conditionsOf(oracle), callee);
    return call.some((input, at) => {
      const [place, clues] = [callee.places[at], places[at]];
      if (!input || !place || !clues) return false;
      const isAdmitted = place.type.kind !== 'unknown' && place.type.kind !== 'any' && fits(input, place.type);
      if (input.kind === 'null') return clues.absences.length === 0 && !isAdmitted;
      if (input.kind === 'real' && !Number.isFinite(input.value)) return !clues.nonFinite;
      if (holdsNull(input)) return !clues.nullElement && !isAdmitted;
      return !clues.typeTest && (!fits(input, place.type) || this.isStranger(input, at));
    });
  }

  /** Of another type than the one that was settled on for an undeclared parameter. */
  private isStranger(input: Input, at: number): boolean {
    const usual = this.evidence[0]?.call[at];
    return (
      this.log.trial.callee.places[at]?.type.kind === 'unknown' && input.kind !== 'same' && usual?.kind !== input.kind
    );
  }

  breaksTypes({ call }: MadeCall): boolean {
    const { places, enforcesTypes } = this.log.trial.callee;
    return call.some((input, at) => {
      const place = places[at];
      if (!input || !place || place.guessed || enforcesTypes) return false;
      return !fits(input, place.type) && !(input.kind === 'null' && place.nullable);
    });
  }
}

const holdsNull = (input: Input) => inputsIn(input).some(({ kind }) => kind === 'null');
