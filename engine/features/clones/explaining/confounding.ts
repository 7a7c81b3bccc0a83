import type { CloneExplanation } from '../../../reports/clones';

/** Whether the decision flips without each kind of segment. Undefined where there is none, or no answer. */
interface Flipped {
  core: boolean | undefined;
  all: boolean | undefined;
  nonCore: boolean | undefined;
}

/** `flipped` is about the similarities of a pair called clones, and the differences of any other. */
export function confoundingOf(clone: boolean, flipped: Flipped, labelled?: boolean): CloneExplanation['confounding'] {
  const confounded = (note: string) => ({ confounded: true, note: `The decision is confounded. ${note}` });
  const sound = (note: string) => ({ confounded: false, note });
  const kind = clone ? 'similarities' : 'differences';
  if (labelled !== undefined && labelled !== clone && (flipped.core || flipped.all)) {
    return confounded(`It rests on ${kind} that did not settle the matter for the people who labelled this pair.`);
  }
  if (flipped.nonCore) {
    return confounded(
      `It flips when only the non-core ${kind} are removed, though no result or effect depends on them.`,
    );
  }
  if (flipped.core) return sound(`The decision rests on the core ${kind}: without them, it flips.`);
  if (!clone) {
    if (flipped.all) return sound('The decision rests on the differences as a whole: without them all, it flips.');
    return sound('The two share too little to be called clones, even without their differences.');
  }
  if (flipped.all)
    return confounded('Without the core similarities they are still called clones, for code that does not matter.');
  if (flipped.all === undefined) return undefined;
  return confounded(
    'With every similarity removed they are still called clones, so the detector goes by something else.',
  );
}
