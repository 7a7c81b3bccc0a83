import type { Choice } from '../../languages/observations';
import type { RunPlan } from '../../languages/value-plans';
import { choicesOf, type PairedRun, type Side, settledPlan } from '../checks/version-pair';
import { searchBudget } from '../thresholds';

/** One comparison in one version, and how near the runs have come to tipping it. */
export interface Gap {
  key: string;
  side: Side;
  line: number;
  /** Of the left side less the right one. */
  signs: Set<number>;
  nearest: { pairedRun: PairedRun; distance: number };
  pursuits: number;
}

type Play = (plans: RunPlan[]) => Promise<PairedRun[]>;
type Point = { at: number; distance: number };

/** A probe that does not number its comparisons lists every turn of a loop. */
const mostOnLine = 3;
const longStep = 1000;

/** Steers by the distance between the two sides of a comparison, which finds a range too narrow to be hit by chance. */
export class Distances {
  private readonly gaps = new Map<string, Gap>();

  /** `isThorough`: runs are cheap, so every number is tried, and with a long step too. */
  constructor(private readonly isThorough = false) {}

  learn(pairedRun: PairedRun): void {
    for (const [key, { side, line, distance }] of distancesIn(pairedRun)) {
      const gap = this.gaps.get(key) ?? {
        key,
        side,
        line,
        signs: new Set(),
        nearest: { pairedRun, distance },
        pursuits: 0,
      };
      this.gaps.set(key, gap);
      // What a run shows with inputs that do not fit has yet to be shown.
      if (pairedRun.fits) gap.signs.add(Math.sign(distance));
      const isNearer = Math.abs(distance) < Math.abs(gap.nearest.distance);
      if (pairedRun.fits === gap.nearest.pairedRun.fits ? isNearer : pairedRun.fits)
        gap.nearest = { pairedRun, distance };
    }
  }

  /** The one that matters most of those that have not yet come out less, equal and greater. `weigh` may give 0. */
  next(weigh: (gap: Gap) => number): Gap | undefined {
    const appeal = (gap: Gap) => (weigh(gap) * (gap.signs.has(1) && gap.signs.has(-1) ? 1 : 3)) / 4 ** gap.pursuits;
    return [...this.gaps.values()]
      .filter((gap) => gap.signs.size < 3 && gap.pursuits < searchBudget.pursuitsOfGap && weigh(gap) > 0)
      .sort((a, b) => appeal(b) - appeal(a))[0];
  }

  /** Finds a number that moves the comparison, and follows it to the tipping point by the secant method. */
  async pursue(gap: Gap, play: Play): Promise<void> {
    const { pairedRun, distance } = gap.nearest;
    const plan = settledPlan(pairedRun);
    const all = choicesOf(pairedRun).filter(
      ({ value, options }) => !options && (value.kind === 'int' || value.kind === 'float'),
    );
    const count = Math.min(all.length, searchBudget.numbersProbed * (this.isThorough ? 4 : 1));
    const numbers = [...all.slice((gap.pursuits++ * count) % (all.length || 1)), ...all].slice(0, count);
    const measure = async (tries: [Choice, number][]): Promise<(Point | undefined)[]> => {
      const plans = tries.map(([{ key, value }, at]) => ({
        ...plan,
        values: {
          ...plan.values,
          [key]: { kind: value.kind === 'int' ? ('int' as const) : ('float' as const), value: at },
        },
      }));
      const pairedRuns = plans.length > 0 ? await play(plans) : [];
      return tries.map(([, at], index) => {
        const found = pairedRuns[index] && distancesIn(pairedRuns[index]).get(gap.key);
        return found && { at, distance: found.distance };
      });
    };
    const direction = gap.pursuits % 2 === 1 ? 1 : -1;
    const probe = (steps: number) =>
      measure(numbers.map((each) => [each, amountOf(each) + direction * steps * stepOf(each, amountOf(each))]));
    let probed = await probe(1);
    // Rounding or division may hide a short step, as whole years hide a day.
    if (this.isThorough && probed.every((each) => !each || each.distance === distance)) probed = await probe(longStep);
    for (const [index, choice] of numbers.entries()) {
      const moved = probed[index];
      if (!moved || moved.distance === distance || gap.signs.size === 3) continue;
      await follow([{ at: amountOf(choice), distance }, moved], choice, (places) =>
        measure(places.map((at) => [choice, at])),
      );
      if (gap.signs.has(1) && gap.signs.has(-1)) return;
    }
  }
}

async function follow(
  start: [Point, Point],
  choice: Choice,
  measure: (places: number[]) => Promise<(Point | undefined)[]>,
): Promise<void> {
  const rounded = (at: number) => (choice.value.kind === 'int' ? Math.round(at) : Number(at.toPrecision(15)));
  let [best, other] = start.toSorted((a, b) => Math.abs(a.distance) - Math.abs(b.distance)) as [Point, Point];
  for (let turn = 0, share = 1; turn < searchBudget.secantSteps && best.distance !== 0; turn++) {
    const at = rounded(best.at - (share * best.distance * (best.at - other.at)) / (best.distance - other.distance));
    if (!(Math.abs(at) < Number.MAX_SAFE_INTEGER) || at === best.at) break;
    const [found] = await measure([at]);
    // A step that leaves the comparison's own branch went too far.
    share = found ? 1 : share / 2;
    if (found) [best, other] = Math.abs(found.distance) < Math.abs(best.distance) ? [found, best] : [best, found];
  }
  const step = stepOf(choice, best.at);
  await measure([best.at + step, best.at - step].map(rounded));
}

const amountOf = ({ value }: Choice): number => (value.kind === 'int' || value.kind === 'float' ? value.value : 0);
const stepOf = ({ value }: Choice, at: number): number => (value.kind === 'int' ? 1 : Math.abs(at) * 1e-4 || 1e-4);

function distancesIn(pairedRun: PairedRun): Map<string, { side: Side; line: number; distance: number }> {
  const found = new Map<string, { side: Side; line: number; distance: number }>();
  for (const side of [1, 0] as const) {
    const counts = new Map<number, number>();
    for (const { line, site, left, right } of pairedRun[side === 0 ? 'old' : 'new'].observation.details?.compared ??
      []) {
      const ordinal = counts.get(line) ?? 0;
      counts.set(line, ordinal + 1);
      if (site !== undefined || ordinal < mostOnLine)
        found.set(`${side} ${line} ${site ?? ordinal}`, { side, line, distance: left - right });
    }
  }
  return found;
}
