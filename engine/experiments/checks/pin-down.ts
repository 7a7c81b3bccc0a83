import { isSurvey, surveyMark } from '../../languages/survey-mark';
import { type Expected, type Staging, type Survey, surveySchema } from '../../languages/test-writer';
import type { TestResult } from '../../languages/testing';
import { type Draft, type DraftRun, runDraft } from './run-draft';

/** One version of a project, with the way to make the call there. The two differ where a function was moved or renamed. */
export interface Stage extends Omit<DraftRun, 'names'> {
  staging: Staging;
  /** The file that has to be loaded from the overlay for a run to show anything. */
  path: string;
}

type Pinned = { outcome: 'pinned'; draft: Draft } | { outcome: 'declined'; reason: string };

/** A longer literal is only asserted if no part of it shows the difference. */
const longestPlain = 100;
const mostAttempts = 3;
const declined = (reason: string): Pinned => ({ outcome: 'declined', reason });

/**
 * Makes the call on both versions, asserts the plainest fact in which they differ, and sees that test pass on the old
 * and fail on the new.
 */
export async function pinDown([old, now]: [Stage, Stage], mayRaise: boolean): Promise<Pinned> {
  const [before, after] = await Promise.all([run(old, 'survey'), run(now, 'survey')]);
  if (typeof before === 'string') return declined(before);
  const earlier = surveyIn(before.result);
  if (!earlier) return declined(`The test ${ending(before.result)}, even on the old code.`);
  // The test would then hold the old code to an accident of its own set-up.
  if (earlier.error && !mayRaise)
    return declined(`With mocks in place of the stand-ins, the old code raises ${earlier.error.type}.`);
  if (typeof after === 'string') return declined(after);
  // It may not get as far as its survey on the new code.
  let candidates = differences(earlier, surveyIn(after.result));
  for (let attempt = 0; attempt < mostAttempts; attempt++) {
    const expected = candidates.shift();
    if (!expected) break;
    const [first, second] = await Promise.all([run(old, expected), run(now, expected)]);
    if (typeof first === 'string' || typeof second === 'string') break;
    if (first.result?.status === 'passed' && second.result?.status === 'failed')
      return { outcome: 'pinned', draft: second.draft };
    if (attempt > 0 || first.result?.status === 'passed') continue;
    // Times and random ids differ between any two runs.
    const again = await run(old, 'survey');
    const steady = new Set(
      typeof again === 'string' ? [] : surveyIn(again.result)?.facts.map((fact) => JSON.stringify(fact)),
    );
    candidates = candidates.filter(({ fact }) => !fact || steady.has(JSON.stringify(fact)));
  }
  return declined('With real objects in place of the invented ones, no assertion could see the difference.');
}

async function run(
  stage: Stage,
  expected: Expected | 'survey',
): Promise<{ draft: Draft; result?: TestResult } | string> {
  const draft = await stage.staging(expected);
  if (draft.outcome === 'declined') return draft.reason;
  const { results, loaded } = await runDraft(draft, stage);
  const [result] = results;
  const hasRun = result?.status === 'passed' || surveyIn(result);
  if (hasRun && !loaded.has(stage.path))
    return `The test imports another copy of ${stage.workspace.relative(stage.path)}, so it shows nothing.`;
  return { draft, result };
}

export function surveyIn(result: TestResult | undefined): Survey | undefined {
  const message = result?.failure?.message ?? '';
  if (!isSurvey(message)) return undefined;
  try {
    return surveySchema.parse(JSON.parse(message.slice(surveyMark.length).split('\n', 1)[0] ?? ''));
  } catch {
    return undefined;
  }
}

function ending(result: TestResult | undefined): string {
  const { type, message, phase } = result?.failure ?? {};
  return type
    ? `fails${phase === 'import' ? ' to load' : ''} with ${type}: ${message?.split('\n')[0]}`
    : 'does not run';
}

/** What the old version does and the new one does not, the plainest first. */
function differences({ error, facts }: Survey, now: Survey | undefined): Expected[] {
  const others = new Map(now?.facts.map(({ expression, likeness }) => [expression, likeness]));
  const differing = facts.filter(({ expression, likeness }) => others.get(expression) !== likeness);
  const plainFirst = differing.toSorted(
    (a, b) => Number(a.literal.length > longestPlain) - Number(b.literal.length > longestPlain),
  );
  const endsOtherwise = !now || JSON.stringify(error ?? null) !== JSON.stringify(now.error ?? null);
  const asserted = plainFirst.map((fact) => ({ error, fact }));
  if (!endsOtherwise) return asserted;
  return error ? [{ error }, ...asserted] : [...asserted, { error }];
}
