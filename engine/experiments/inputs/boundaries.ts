import type { Choice } from '../../languages/observations';
import type { Statement } from '../../languages/running';
import type { Offers, RunPlan, ValuePlan } from '../../languages/value-plans';
import type { PairedRun } from '../checks/version-pair';
import { offerOf } from './mutate';
import type { Random } from './random';

/** Brings an input to the point at which one of a run's comparisons tips over. */
export class Boundaries {
  constructor(
    private readonly offers: Offers,
    private readonly changed: [Statement[], Statement[]],
    private readonly nearness: (choice: Choice) => number,
    private readonly random: Random,
  ) {}

  /** Moves an input by as much as one side of a comparison fell short of the other, which the code may have computed. */
  approach(lead: PairedRun, choices: Choice[], values: RunPlan['values'], lines?: number[]): boolean {
    const { random } = this;
    const compared = [lead.old, lead.new].flatMap(({ observation }, side) =>
      (observation.details?.compared ?? []).flatMap((each) =>
        lines?.includes(each.line) === false ? [] : { ...each, side },
      ),
    );
    const isChanged = ({ line, side }: (typeof compared)[number]) =>
      this.changed[side]?.some((each) => each.line <= line && line <= each.endLine);
    const shifted = betweenThresholds(lead);
    const aim = shifted.length > 0 && random.next() < 0.6 ? random.pick(shifted) : undefined;
    const { left, right } = aim ?? random.pick(compared, (each) => (isChanged(each) ? 10 : 1)) ?? {};
    if (left === undefined || right === undefined) return false;
    if (this.swapDigits(choices, values, left, right) || this.swapLetter(choices, values, left, right)) return true;
    const amountOf = ({ value }: Choice) =>
      value.kind === 'int' || value.kind === 'float' ? value.value : 'length' in value ? value.length : lengthOf(value);
    const movable = choices.filter((each) => amountOf(each) !== undefined);
    const isOperand = (each: Choice) => amountOf(each) === left || amountOf(each) === right;
    const choice = random.pick(movable, (each) => this.nearness(each) * (isOperand(each) ? 8 : 1));
    if (!choice) return false;
    const [amount, { value }] = [amountOf(choice) ?? 0, choice];
    const gap = (right - left) * (amount === left ? 1 : amount === right ? -1 : (random.pick([1, -1]) ?? 1));
    const scaled = !isOperand(choice) && left !== 0 && random.next() < 0.4 ? (amount * right) / left : amount + gap;
    const moved = aim ? amount + gap : scaled + (random.pick([0, 0, 1, -1]) ?? 0);
    const size = Math.round(moved);
    const takesFractions = offerOf(choice.slot, this.offers)?.candidates.some((each) => each.value.kind === 'float');
    if (value.kind === 'float' || (aim && value.kind === 'int' && takesFractions && moved !== size))
      values[choice.key] = { kind: 'float', value: moved };
    else if (value.kind === 'int' && Number.isSafeInteger(size)) values[choice.key] = { kind: 'int', value: size };
    else if (size < 0 || size > 130) return false;
    else if (value.kind === 'str') values[choice.key] = { kind: 'str', value: resized(value.value, size) };
    else if ('length' in value) values[choice.key] = { ...value, length: size };
    return true;
  }

  /** Code that scans a text compares the codes of its letters. The letter that it met becomes the one that it wanted. */
  private swapLetter(choices: Choice[], values: RunPlan['values'], met: number, wanted: number): boolean {
    if (![met, wanted].every((code) => Number.isInteger(code) && code >= 32 && code < 127) || met === wanted)
      return false;
    const [letter, other] = [String.fromCharCode(met), String.fromCharCode(wanted)];
    const places = choices.flatMap(({ key, value }) =>
      value.kind === 'str'
        ? [...value.value].flatMap((each, at, all) => (each === letter ? [{ key, at, all }] : []))
        : [],
    );
    const place = places.length > 0 ? this.random.pick(places) : undefined;
    if (place) values[place.key] = { kind: 'str', value: place.all.with(place.at, other).join('') };
    return place !== undefined;
  }

  /** A number that the code has read out of a text becomes the one that it met, or a neighbour. */
  private swapDigits(choices: Choice[], values: RunPlan['values'], left: number, right: number): boolean {
    const { random } = this;
    const places = choices.flatMap(({ key, value }) => {
      const pieces = value.kind === 'str' ? value.value.split(/(\d+)/) : [];
      return pieces.flatMap((each, at) => (at % 2 === 1 && Number(each) === left ? [{ key, pieces, at }] : []));
    });
    // The number may have come from elsewhere, and be in the text by chance.
    const place = random.next() < 0.7 ? random.pick(places) : undefined;
    const wanted = String(Math.round(right) + random.below(3) - 1);
    if (place) values[place.key] = { kind: 'str', value: place.pieces.with(place.at, wanted).join('') };
    return place !== undefined;
  }
}

/** Where the versions compare one number with two that lie less than 1 apart: that number, and a point between those. */
function betweenThresholds({ old, new: now }: PairedRun): { left: number; right: number }[] {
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

/** Digits stay digits, as a code with a checksum has to. */
const resized = (text: string, size: number) => text.padEnd(size, /^\d+$/.test(text) ? text : 'a').slice(0, size);

const lengthOf = (value: ValuePlan) => (value.kind === 'str' ? value.value.length : undefined);
