import type { Choice } from '../../languages/observations';
import type { Statement } from '../../languages/running';
import type { RunPlan, ValuePlan } from '../../languages/value-plans';
import { standIn } from '../examples';
import { mutate, offerOf } from '../mutate';
import type { Random } from '../random';
import { type Bout, type Contest, choicesOf, isFailure, type Side, settledPlan } from './contest';
import { emptyLike, FreshValues } from './fresh-values';
import { isEnumerated } from './plausible-offers';

interface Edge {
  value: ValuePlan;
  text: string;
  interest: number;
  tries: number;
}

/** Proposes plans near those that got to the changed lines, to try the edges of what happens there. */
export class Variations {
  private readonly fresh: FreshValues;
  private readonly nearSlots: Set<string>;
  /** The constants that only one version has. */
  private readonly changedLiterals: ValuePlan[];
  private readonly edges = new Map<string, Edge[]>();

  constructor(
    private readonly contest: Contest,
    /** The changed statements of each side, and the conditions that guard them. */
    private readonly changed: [Statement[], Statement[]],
    private readonly random: Random,
  ) {
    const literals = contest.loaded.programs.flatMap((program) => program.literals);
    const texts = literals.map((each) => JSON.stringify(each));
    this.changedLiterals = literals.filter((_, at) => texts.filter((text) => text === texts[at]).length === 1);
    this.fresh = new FreshValues(literals, random);
    this.nearSlots = new Set(changed.flat().flatMap(({ slots }) => slots));
  }

  of(lead: Bout): RunPlan {
    const { random } = this;
    const plan = settledPlan(lead);
    const turn = random.next();
    const anew: RunPlan = { ...plan, prefer: 'weighted', seed: random.below(2 ** 31) };
    if (!lead.fits && turn < 0.7) return this.repaired(lead) ?? { ...anew, values: {} };
    if (turn < 0.12) return { ...anew, values: {}, slots: {} };
    const choices = choicesOf(lead);
    const values = { ...plan.values };
    if (turn < 0.42 && this.refresh(choices, values)) return { ...anew, values: withoutConclusions(values, choices) };
    if (turn < 0.55 && this.moveToBoundary(lead, choices, values)) return { ...plan, values };
    const count = random.pick([1, 2, 3], (each) => 1 / each) ?? 1;
    for (let step = 0; step < count; step++) this.tryEdge(choices, values);
    return { ...(random.next() < 0.3 ? anew : plan), values: withoutConclusions(values, choices) };
  }

  /** With a stand-in in every slot that may hold one, but for the numbers and texts that real functions insist on. */
  ofStandIns(base: RunPlan): RunPlan {
    const slots = Object.entries(this.contest.offers).filter(
      ([name, { sturdiest }]) => this.mayStandIn(name) && !['int', 'float', 'str', 'bytes'].includes(sturdiest.kind),
    );
    return { ...base, prefer: 'sturdiest', slots: Object.fromEntries(slots.map(([name]) => [name, standIn])) };
  }

  private mayStandIn(slot: string): boolean {
    return offerOf(slot, this.contest.offers)?.candidates.some(({ value }) => value.kind === 'object') ?? false;
  }

  private repaired(lead: Bout): RunPlan | undefined {
    const side: Side = isFailure(lead.old.observation) ? 0 : 1;
    const trial = side === 0 ? lead.old : lead.new;
    // The culprit may have come by a way that the outline does not show, and a stand-in can do whatever is asked.
    const plain = trial.observation.choices.filter(
      (each) => !each.options && each.value.kind !== 'object' && this.mayStandIn(each.slot),
    );
    const blamed = trial.observation.advice?.blamed ?? [];
    const culprit = this.random.pick(plain, ({ value }, index) => (index + 1) * (blamed.includes(value.kind) ? 10 : 1));
    if (culprit && this.random.next() < 0.35) {
      const plan = settledPlan(lead);
      return { ...plan, prefer: 'sturdiest', values: { ...plan.values, [culprit.key]: standIn } };
    }
    const at = trial.observation.line ?? 0;
    const failed = this.contest.loaded.programs[side]?.statements.findLast(({ line }) => line <= at);
    return failed && mutate(trial, { kind: 'error', statements: [failed] }, this.contest.offers, this.random);
  }

  /** Gives one value or answer an alternative: one near the change, and one that has been tried least. */
  private tryEdge(choices: Choice[], values: RunPlan['values']): void {
    const appeal = ({ interest, tries }: Edge) => interest / (1 + tries) ** 2;
    const choice = this.random.pick(
      choices,
      (each) => this.nearness(each) * this.edgesOf(each).reduce((sum, edge) => sum + appeal(edge), 0),
    );
    const current = JSON.stringify(choice?.value);
    const edge = choice && this.random.pick(this.edgesOf(choice), (each) => (each.text === current ? 0 : appeal(each)));
    if (!edge) return;
    edge.tries++;
    values[choice.key] = edge.value;
  }

  private edgesOf(choice: Choice): Edge[] {
    const name = `${choice.value.kind} ${choice.slot}`;
    const edges =
      this.edges.get(name) ??
      this.alternatives(choice).map((value) => {
        const isEdge = ['raise', 'none'].includes(value.kind) || isEmpty(value) || this.changedLiterals.includes(value);
        return { value, text: JSON.stringify(value), interest: choice.options || isEdge ? 4 : 1, tries: 0 };
      });
    this.edges.set(name, edges);
    return edges;
  }

  private alternatives({ slot, options, value: { kind } }: Choice): ValuePlan[] {
    if (options || slot.endsWith('<derived>')) return options ?? [];
    const offered = offerOf(slot, this.contest.offers)?.candidates.map(({ value }) => value) ?? [];
    const isOpen = !isEnumerated(this.contest.slot(slot));
    return [...offered, ...this.changedLiterals.filter((each) => isOpen && each.kind === kind)];
  }

  private nearness({ slot, line }: Choice): number {
    const subject = slot.split('?')[0] ?? slot;
    const isHere = this.changed.some((side) => side.some((each) => each.line <= line && line <= each.endLine));
    return this.nearSlots.has(subject) ? 8 : isHere ? 3 : 1;
  }

  /** Keeps the types, which are known to work, and changes the contents. False if there is nothing to change. */
  private refresh(choices: Choice[], values: RunPlan['values']): boolean {
    const { random, fresh } = this;
    fresh.restyle();
    const open = choices.filter(({ options, slot }) => !options && !isEnumerated(this.contest.slot(slot)));
    const known = new Map(open.map(({ key, value }) => [key, value]));
    const share = random.pick([1, 1, 0.4]) ?? 1;
    let changed = false;
    // The elements of a collection all follow the first that it had.
    const fill = (key: string, model: string) => {
      const earlier = known.get(model);
      if (!earlier) return;
      const value = fresh.like(earlier);
      changed ||= value !== earlier;
      values[key] = value;
      const count = 'length' in value ? value.length : 0;
      for (let at = 0; at < count; at++) fill(`${key}[${at}]`, `${model}[${value.kind === 'tuple' ? at : 0}]`);
      const keys = value.kind === 'dict' ? (value.moreKeys ?? 0) : 0;
      for (let at = 0; at < keys; at++) fill(`${key}<key ${at}>`, `${model}<key 0>`);
    };
    const isElement = (key: string) =>
      'length' in (known.get(key.replace(/\[\d+\]$|$/, (end) => (end ? '' : '?'))) ?? {});
    for (const { key } of open) if (!isElement(key) && random.next() < share) fill(key, key);
    return changed;
  }

  /** Code that scans a text compares the codes of its letters. The letter that it met becomes the one that it wanted. */
  private swapLetter(choices: Choice[], values: RunPlan['values'], met: number, wanted: number): boolean {
    if (![met, wanted].every((code) => Number.isInteger(code) && code >= 32 && code < 127) || met === wanted)
      return false;
    const [letter, other] = [String.fromCharCode(met), String.fromCharCode(wanted)];
    const places = choices.flatMap(({ key, slot, value, options }) =>
      value.kind === 'str' && !options && !isEnumerated(this.contest.slot(slot))
        ? [...value.value].flatMap((each, at, all) => (each === letter ? [{ key, at, all }] : []))
        : [],
    );
    const place = places.length > 0 ? this.random.pick(places) : undefined;
    if (place) values[place.key] = { kind: 'str', value: place.all.with(place.at, other).join('') };
    return place !== undefined;
  }

  /** Moves an input by as much as one side of a comparison fell short of the other, which the code may have computed. */
  private moveToBoundary(lead: Bout, choices: Choice[], values: RunPlan['values']): boolean {
    const { random } = this;
    const compared = [lead.old, lead.new].flatMap(({ observation }, side) =>
      (observation.details?.compared ?? []).map((each) => ({ ...each, side })),
    );
    const isChanged = ({ line, side }: (typeof compared)[number]) =>
      this.changed[side]?.some((each) => each.line <= line && line <= each.endLine);
    const shifted = betweenThresholds(lead);
    const aim = shifted.length > 0 && random.next() < 0.6 ? random.pick(shifted) : undefined;
    const { left, right } = aim ?? random.pick(compared, (each) => (isChanged(each) ? 10 : 1)) ?? {};
    if (left === undefined || right === undefined) return false;
    if (this.swapLetter(choices, values, left, right)) return true;
    const amountOf = ({ value }: Choice) =>
      value.kind === 'int' || value.kind === 'float' ? value.value : 'length' in value ? value.length : lengthOf(value);
    const movable = choices.filter(
      (each) => !each.options && amountOf(each) !== undefined && !isEnumerated(this.contest.slot(each.slot)),
    );
    const isOperand = (each: Choice) => amountOf(each) === left || amountOf(each) === right;
    const choice = random.pick(movable, (each) => this.nearness(each) * (isOperand(each) ? 8 : 1));
    if (!choice) return false;
    const [amount, { value }] = [amountOf(choice) ?? 0, choice];
    const gap = (right - left) * (amount === left ? 1 : amount === right ? -1 : (random.pick([1, -1]) ?? 1));
    const scaled = !isOperand(choice) && left !== 0 && random.next() < 0.4 ? (amount * right) / left : amount + gap;
    const moved = aim ? amount + gap : scaled + (random.pick([0, 0, 1, -1]) ?? 0);
    const size = Math.round(moved);
    const takesFractions = offerOf(choice.slot, this.contest.offers)?.candidates.some(
      (each) => each.value.kind === 'float',
    );
    if (value.kind === 'float' || (aim && value.kind === 'int' && takesFractions && moved !== size))
      values[choice.key] = { kind: 'float', value: moved };
    else if (value.kind === 'int' && Number.isSafeInteger(size)) values[choice.key] = { kind: 'int', value: size };
    else if (size < 0 || size > 130) return false;
    else if (value.kind === 'str')
      values[choice.key] = { kind: 'str', value: value.value.padEnd(size, 'a').slice(0, size) };
    else if ('length' in value) values[choice.key] = { ...value, length: size };
    return true;
  }
}

/** Where the versions compare one number with two that lie less than 1 apart: that number, and a point between those. */
function betweenThresholds({ old, new: now }: Bout): { left: number; right: number }[] {
  const later = now.observation.details?.compared ?? [];
  return (old.observation.details?.compared ?? []).flatMap((first, at) =>
    (['left', 'right'] as const).flatMap((side) => {
      const [second, other] = [later[at], side === 'left' ? 'right' : 'left'] as const;
      const gap = second?.[side] === first[side] ? second[other] - first[other] : 0;
      // A gap that rounding alone could make is no threshold that anybody moved.
      const isMoved = Math.abs(gap) > 1e-12 * Math.max(1, Math.abs(first[other])) && Math.abs(gap) < 1;
      return isMoved ? [{ left: first[side], right: first[other] + gap / 2 }] : [];
    }),
  );
}

const lengthOf = (value: ValuePlan) => (value.kind === 'str' ? value.value.length : undefined);
const isEmpty = (value: ValuePlan) => JSON.stringify(emptyLike(value)) === JSON.stringify(value);

/** Once one answer about a stand-in has changed, the others may contradict it, so they are asked again. */
export function withoutConclusions(values: RunPlan['values'], choices: Choice[]): RunPlan['values'] {
  const subjectOf = (key: string) => key.slice(0, Math.max(0, key.lastIndexOf('?')));
  const questions = choices.filter(({ options }) => options);
  const isKept = ({ key, value }: Choice) => JSON.stringify(values[key]) === JSON.stringify(value);
  const reopened = new Set(questions.filter((each) => !isKept(each)).map(({ key }) => subjectOf(key)));
  const stale = new Set(
    questions.filter((each) => isKept(each) && reopened.has(subjectOf(each.key))).map(({ key }) => key),
  );
  return Object.fromEntries(Object.entries(values).filter(([key]) => !stale.has(key)));
}
