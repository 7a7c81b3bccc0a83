import type { CloneOptions } from '../clone-requests';
import type { Detector, FunctionPair, Judgement } from '../detectors/detector';
import type { AuditedPair } from '../detectors/recorded';
import { inScope, mutatePair } from '../explaining/mutate-pair';
import type { ValuedSpan } from '../labelled-pairs';
import { groundsOf, mutantName, scopes, type Trial } from './measures';

/** A pair that people have called a clone or not. */
export interface Subject extends FunctionPair {
  id: string;
  clone: boolean;
  segments: ValuedSpan[];
  hasPeoplesSegments: boolean;
}

const batchSize = 50;

/** Asks about each pair, about its mutants without the grounds of that decision, and about the pair again. */
export async function examineDetector(
  detector: Detector,
  subjects: Subject[],
  options: CloneOptions,
): Promise<Trial[]> {
  const ask = async (what: string, pairs: AuditedPair[]): Promise<(Judgement | undefined)[]> => {
    const answers: (Judgement | undefined)[] = [];
    for (let done = 0; done < pairs.length; done += batchSize) {
      options.signal?.throwIfAborted();
      options.onProgress?.(`Asking ${detector.name} about ${what} (${done} of ${pairs.length} done)`);
      answers.push(...(await detector.judge(pairs.slice(done, done + batchSize), options.signal)));
    }
    return answers;
  };
  const intactAs = (variant: 'orig' | 'rerun') => subjects.map(({ id, a, b }) => ({ a, b, audited: { id, variant } }));
  const first = await ask('the pairs', intactAs('orig'));
  const trials = subjects.map(
    ({ id, clone, hasPeoplesSegments }, at): Trial => ({
      id,
      clone,
      weight: 1,
      hasPeoplesSegments,
      intact: first[at],
      mutants: {},
      rerun: undefined,
    }),
  );
  const mutants = [];
  for (const [at, subject] of subjects.entries()) {
    const trial = trials[at];
    if (!trial?.intact) continue;
    const removed = groundsOf(trial.intact);
    for (const scope of scopes) {
      const { a, b, struck } = await mutatePair(subject, inScope(subject.segments, removed, scope));
      if (struck.length > 0)
        mutants.push({ a, b, audited: { id: subject.id, variant: mutantName(removed, scope) }, trial });
    }
  }
  const answers = await ask('their mutants', mutants);
  for (const [at, { trial, audited }] of mutants.entries()) trial.mutants[audited.variant] = answers[at];
  const second = await ask('the pairs again', intactAs('rerun'));
  return trials.map((trial, at) => ({ ...trial, rerun: second[at]?.clone }));
}
