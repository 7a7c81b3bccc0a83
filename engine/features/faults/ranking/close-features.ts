import { stemsOf } from '../../../syntax/words';
import type { Candidate } from '../case-file';
import { type Column, largest, mean, relative } from './columns';
import type { CloseLook, LiveCase, LooseEnd } from './live-case';
import { ochiai } from './ochiai';
import { ownWords } from './own-words';
import { identifiersOf } from './words';

export const closeFeatures = [
  'branchOchiai',
  'ranLate',
  'unusedNearby',
  'misfit',
  'holdsSuspects',
  'vocabulary',
] as const;

/** A loose end whose name has nothing to do with the test still counts for this much. */
const leastRelevance = 0.25;
const sum = (column: Column) => column.reduce((total, value) => total + value, 0);

/** A row of `closeFeatures` for each candidate, in their order. */
export function describeClosely(live: LiveCase, { passingTests, functions }: CloseLook): number[][] {
  const { candidates, failingTests } = live.caseFile;
  const { title, code } = ownWords(failingTests[0], passingTests);
  const relevance = (name: string) => mean([...stemsOf(name)].map((word) => title.get(word) ?? code.get(word) ?? 0));
  const blame = (kind: LooseEnd['kind']) =>
    functions.map(({ looseEnds }) =>
      largest(
        looseEnds
          .filter((end) => end.kind === kind)
          .map(({ name, share }) => share * (leastRelevance + relevance(name))),
      ),
    );
  // Sound code has harmless misfits too, so the more there are, the less each says.
  const misfits = (['dropped', 'unset'] as const).map((kind) => {
    const column = blame(kind);
    const total = Math.max(sum(column), leastRelevance);
    return column.map((value) => value / total);
  });
  // One fault leaves something unused in one file. Where several have some, that is just the project's way.
  const unused = blame('unused');
  const untidyFiles = new Set(candidates.flatMap(({ location }, i) => (unused[i] ? location.file : [])));
  const steps = functions.map(({ lastStep }) => lastStep);
  const bestOchiai = live.observations.map((observation, i) => {
    const parts = [observation, ...observation.lines, ...(functions[i]?.branches ?? [])];
    return largest(parts.map(({ failed, passed }) => ochiai(failed, passed, live.failures)));
  });
  const columns: Record<(typeof closeFeatures)[number], Column> = {
    branchOchiai: relative(bestOchiai),
    ranLate: steps.map((step) => steps.filter((other) => other < step).length / steps.length),
    unusedNearby: unused.map((share) => Math.log1p((share * candidates.length) / (untidyFiles.size || 1) ** 2) / 2),
    misfit: candidates.map((_, i) => sum(misfits.map((column) => column[i] ?? 0))),
    // The first stage credits a function with the words and the size of all the closures in it.
    holdsSuspects: candidates.map((outer) => Number(candidates.some((inner) => holds(outer, inner)))),
    vocabulary: candidates.map(({ source }) => Math.log1p(new Set(identifiersOf(source)).size) / 2),
  };
  return candidates.map((_, i) => closeFeatures.map((feature) => columns[feature][i] ?? 0));
}

const holds = ({ location: outer }: Candidate, { location: inner }: Candidate) =>
  outer.file === inner.file && outer.startLine < inner.startLine && inner.endLine <= outer.endLine;
