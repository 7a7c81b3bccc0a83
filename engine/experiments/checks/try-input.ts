import type { Observation } from '../../languages/observations';
import type { Outline, ProgramSource, Runner } from '../../languages/running';
import type { Workspace } from '../../workspace/workspace';
import { offerValues } from '../inputs/offers';
import { plausibleOffers } from '../inputs/plausible-offers';
import { runPlan } from '../plans';
import { patience } from '../thresholds';
import { endingOf, finished } from './differences';
import { isFailure, type PairedRun, VersionPair } from './version-pair';

interface ProposedInput {
  workspace: Workspace;
  /** The old version and the new. */
  sources: ProgramSource[];
  call: string;
  seed: number;
  constructs?: boolean;
  isShared(name: string): boolean;
}

export type InputOutcome =
  /** The run's `difference` counts only if it `fits`. Otherwise `doubt` says why not. */
  | { status: 'ran'; pairedRun: PairedRun; outlines: readonly [Outline, Outline]; doubt?: string }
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
  const versionPair = new VersionPair(runner, loaded, offers, isShared);
  const [pairedRun] = await versionPair.run([runPlan({ seed, constructs, ...patience.givenCall })]);
  if (!pairedRun) return { status: 'not-run', detail: 'the run gave no answer' };
  const [before, after] = [pairedRun.old.observation, pairedRun.new.observation];
  const stray = strayName(before, sources[0]?.text ?? '', call);
  if (stray) return { status: 'not-run', detail: `the file does not define ${stray}` };
  const doubt =
    doubtAbout(before, after) ??
    (pairedRun.difference && finished(before) && finished(after) && !(await versionPair.isRepeatable(pairedRun))
      ? 'it behaves differently from one run to the next'
      : undefined);
  return { status: 'ran', pairedRun: { ...pairedRun, fits: !doubt }, outlines: [old, now], doubt };
}

/** A name that only the call has, or that it calls. A value was made up for it, which is not what its author meant. */
function strayName({ choices }: Observation, text: string, call: string): string | undefined {
  const words = new Set(text.match(/[\p{L}\p{N}_$]+/gu));
  const called = new Set(call.match(/(?<![.\p{L}\p{N}_$])[\p{L}\p{N}_$]+(?=\()/gu));
  return choices.find(({ key }) => /^[\p{L}\p{N}_$]+$/u.test(key) && (called.has(key) || !words.has(key)))?.key;
}

/** Whoever proposes an input vouches for it, unless neither version can work with it. */
function doubtAbout(old: Observation, now: Observation): string | undefined {
  if ([old, now].some(({ exception }) => exception?.origin === 'stand-in'))
    return 'it fails on a stand-in for code that is missing';
  const isUnfit = isFailure(old) && isFailure(now) && (!finished(old) || old.exception?.origin === 'misfit');
  return isUnfit ? `both versions fail on it, and the old one ${endingOf(old)}` : undefined;
}
