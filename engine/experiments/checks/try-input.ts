import type { Observation } from '../../languages/observations';
import type { Outline, ProgramSource, Runner } from '../../languages/running';
import type { Workspace } from '../../workspace/workspace';
import { offerValues } from '../inputs/offers';
import { plausibleOffers } from '../inputs/plausible-offers';
import { runPlan } from '../plans';
import { patience } from '../thresholds';
import { type Bout, Contest, isFailure } from './contest';
import { endingOf, finished } from './differences';

export interface ProposedInput {
  workspace: Workspace;
  /** The old version and the new. */
  sources: ProgramSource[];
  call: string;
  seed: number;
  constructs?: boolean;
  isShared(name: string): boolean;
}

export type InputOutcome =
  /** The bout's `difference` counts only if it `fits`. Otherwise `doubt` says why not. */
  | { status: 'ran'; bout: Bout; outlines: readonly [Outline, Outline]; doubt?: string }
  | { status: 'not-run'; detail: string };

/** Makes one proposed call on both versions. It takes the place of whatever the runner had loaded. */
export async function tryInput(runner: Runner, input: ProposedInput): Promise<InputOutcome> {
  const { workspace, call, seed, constructs, isShared } = input;
  const sources = input.sources.map((source) => ({ ...source, call }));
  const loaded = await runner.load(workspace, sources);
  if (loaded.event === 'rejected') return { status: 'not-run', detail: loaded.message };
  const [old, now] = loaded.programs;
  if (!old || !now) throw new Error('The runner loaded fewer programs than it was given.');
  const offers = plausibleOffers(offerValues(loaded, sources), loaded);
  await runner.offer(offers);
  const contest = new Contest(runner, loaded, offers, isShared);
  const [bout] = await contest.run([runPlan({ seed, constructs, ...patience.givenCall })]);
  if (!bout) return { status: 'not-run', detail: 'the run gave no answer' };
  const [before, after] = [bout.old.observation, bout.new.observation];
  const stray = strayName(before, sources[0]?.text ?? '');
  if (stray) return { status: 'not-run', detail: `the file does not define ${stray}` };
  const doubt =
    doubtAbout(before, after) ??
    (bout.difference && finished(before) && finished(after) && !(await contest.isRepeatable(bout))
      ? 'it behaves differently from one run to the next'
      : undefined);
  return { status: 'ran', bout: { ...bout, fits: !doubt }, outlines: [old, now], doubt };
}

/** A name that only the call has. A value was made up for it, which is not what its author meant. */
function strayName({ choices }: Observation, text: string): string | undefined {
  const words = new Set(text.match(/[\p{L}\p{N}_$]+/gu));
  return choices.find(({ key }) => /^[\p{L}\p{N}_$]+$/u.test(key) && !words.has(key))?.key;
}

/** Whoever proposes an input vouches for it, unless neither version can work with it. */
function doubtAbout(old: Observation, now: Observation): string | undefined {
  if ([old, now].some(({ exception }) => exception?.origin === 'stand-in'))
    return 'it fails on a stand-in for code that is missing';
  const isUnfit = isFailure(old) && isFailure(now) && (!finished(old) || old.exception?.origin === 'misfit');
  return isUnfit ? `both versions fail on it, and the old one ${endingOf(old)}` : undefined;
}
