import { type CloneAuditReport, type RankedMeasure, rankedMeasures } from '../../../reports/clone-audit';
import { type Measures, meanOfKnown } from './measures';

/** Higher is better. */
const merits: Record<RankedMeasure, (measures: Measures) => number | null> = {
  mcc: ({ mcc }) => mcc,
  alignment: ({ alignment }) => alignment,
  confounding: ({ confounding: { core, all } }) => meanOfKnown([core, all].map((each) => each && -each)),
  consistency: ({ consistency }) => consistency,
  ace: ({ ace }) => ace.aggregate.effect,
};

/** By mean place, since the measures have no common scale, and then by MCC. */
export function rankDetectors(
  audited: (Measures & { name: string })[],
): Pick<CloneAuditReport, 'detectors' | 'rankedBy'> {
  const rankedBy = rankedMeasures.filter((name) => audited.every((each) => merits[name](each) !== null));
  const placeOn = (name: RankedMeasure, own: Measures): number => {
    const leads = audited.map((other) => (merits[name](other) ?? 0) - (merits[name](own) ?? 0));
    // Those that tie share their places.
    return leads.filter((lead) => lead > 0).length + (leads.filter((lead) => lead === 0).length + 1) / 2;
  };
  const placed = audited.map((each) => ({
    ...each,
    meanPlace: meanOfKnown(rankedBy.map((name) => placeOn(name, each))) ?? 1,
  }));
  type Placed = (typeof placed)[number];
  const order = (first: Placed, second: Placed) =>
    first.meanPlace - second.meanPlace || (second.mcc ?? 0) - (first.mcc ?? 0);
  const rankOf = (own: Placed) => 1 + placed.filter((other) => order(other, own) < 0).length;
  return { detectors: placed.toSorted(order).map((each) => ({ ...each, rank: rankOf(each) })), rankedBy };
}
