import { describeWitness } from '../../../experiments/checks/describe-witness';
import { endingOf } from '../../../experiments/checks/differences';
import { offerValues } from '../../../experiments/inputs/offers';
import { plausibleOffers } from '../../../experiments/inputs/plausible-offers';
import { RunnerPool } from '../../../experiments/runner-pool';
import { type SearchResult, searchForDifference } from '../../../experiments/search';
import { searchBudget } from '../../../experiments/thresholds';
import { languageOf } from '../../../languages/languages';
import type { Outline, ProgramSource, Runner } from '../../../languages/running';
import { sandboxCure } from '../../../process/containment';
import type { Difference } from '../../../reports/check';
import { type CloneBehaviour, cloneBehaviourSchema } from '../../../reports/clone-behaviour';
import { schemaVersion } from '../../../reports/common';
import { standInNotice } from '../../../reports/view-wording';
import { withoutSecrets } from '../../../secrets/without-secrets';
import { ProblemError } from '../../../workspace/problem-error';
import type { Workspace } from '../../../workspace/workspace';
import type { CloneOptions, ExplainClonesRequest, PlacedFunction } from '../clone-requests';
import { openWorkspace } from '../open-workspace';
import { placeFunction } from '../place-function';
import { TwinPair } from './twin-pair';

export interface BehaviourOptions extends CloneOptions {
  /** Keeps the runtime warm for the next request. Its owner closes it. */
  pool?: RunnerPool;
  /** Asked before the code runs on a system with no OS sandbox. Without it, the answer is yes. */
  allowWithoutSandbox?(): Promise<boolean>;
  /** Errors of one type count as the same, whatever their messages say. */
  excusesWording?: boolean;
}

type Pair = [PlacedFunction, PlacedFunction];
type Finding = Pick<CloneBehaviour, 'outcome' | 'reason'> & Partial<CloneBehaviour>;

/** Calls both functions with the same invented inputs, and looks for some on which they differ. It runs their code. */
export function compareBehaviour(
  request: ExplainClonesRequest,
  options: BehaviourOptions = {},
): Promise<CloneBehaviour> {
  const subject = { request, paths: [request.a.file, request.b.file], schema: cloneBehaviourSchema };
  return withoutSecrets(subject, options, (guarded) => placeAndCompare(request, guarded));
}

export async function placeAndCompare(
  request: ExplainClonesRequest,
  options: BehaviourOptions,
): Promise<CloneBehaviour> {
  const seed = Math.abs(request.seed ?? 0);
  const report = { schemaVersion, kind: 'clones-behaviour' as const, runs: 0, seed, notices: [] };
  const pool = options.pool ?? new RunnerPool();
  try {
    const workspace = openWorkspace(request, request.a.file);
    const pair: Pair = [await placeFunction(workspace, request.a), await placeFunction(workspace, request.b)];
    const [language, other] = pair.map(({ path }) => languageOf(path));
    if (!language || language !== other)
      return {
        ...report,
        outcome: 'not-covered',
        reason: 'Nothing ran: the two are in different languages, so they cannot be given the same inputs.',
      };
    const syntax = await language.loadSyntax();
    const sources = pair.map(({ path, fileText: text, name, start, source }): ProgramSource => {
      const [first = 1, last = 1] = [start, start + source.length].map(
        (offset) => text.slice(0, offset).split('\n').length,
      );
      const own = syntax
        .definitions(text)
        .find((each) => each.name === name && each.startLine <= last && first <= each.endLine);
      return { path, text, function: name, line: own?.steps[0]?.line };
    });
    return await pool.use(language.running, workspace, options.signal, async (runner) => {
      if (!runner.sandbox && (await options.allowWithoutSandbox?.()) === false) {
        throw new ProblemError(
          'no-sandbox',
          'Running the pair without an OS sandbox was declined.',
          `${sandboxCure} Or allow it.`,
        );
      }
      options.onProgress?.(`Running ${pair[0].name} against ${pair[1].name}`);
      return {
        ...report,
        ...(await race(runner, workspace, sources, seed, options)),
        runtime: runner.runtime,
        sandbox: runner.sandbox,
      };
    });
  } catch (error) {
    if (!(error instanceof ProblemError)) throw error;
    return { ...report, outcome: 'not-run', reason: error.problem.cause, problem: error.problem };
  } finally {
    if (!options.pool) await pool.close();
  }
}

async function race(
  runner: Runner,
  workspace: Workspace,
  sources: ProgramSource[],
  seed: number,
  { excusesWording = false }: BehaviourOptions,
): Promise<Finding> {
  const loaded = await runner.load(workspace, sources);
  if (loaded.event === 'rejected') {
    return {
      outcome: 'inconclusive',
      reason: `${sources[loaded.program]?.function} could not be loaded: ${loaded.message}`,
    };
  }
  const [first, second] = loaded.programs;
  if (!first || !second) throw new Error('The runner loaded fewer programs than it was given.');
  const offers = plausibleOffers(offerValues(loaded, sources), loaded);
  const notices = (await runner.offer(offers)).map(standInNotice);
  if (first.parameters.length !== second.parameters.length) {
    notices.push('They take different numbers of arguments, and both were called as the first is.');
  }
  const mentions = (name: string, { text }: ProgramSource) =>
    text.split(/[^\p{L}\p{N}_$]+/u).includes(name.split('.')[0] ?? name);
  const versionPair = new TwinPair(runner, loaded, offers, (name) => sources.every((source) => mentions(name, source)));
  versionPair.excusesWording = excusesWording;
  const changed: [number[], number[]] = [bodyOf(first), bodyOf(second)];
  const result = await searchForDifference(versionPair, { changed, seed, mostRuns: searchBudget.runs });
  const { runs, witness } = result;
  if (witness) {
    return {
      outcome: 'different',
      reason: sentenceOn(witness.difference),
      runs,
      notices,
      witness: describeWitness(witness, first.parameters),
    };
  }
  const missed = ([0, 1] as const).flatMap((side) => {
    const unreached = changed[side].filter((index) => !result.reached[side].has(index));
    const lines = [...new Set(unreached.map((index) => loaded.programs[side]?.statements[index]?.line))];
    return lines.length > 0
      ? [`line${lines.length > 1 ? 's' : ''} ${lines.slice(0, 8).join(', ')} of ${sources[side]?.function}`]
      : [];
  });
  const doubt = doubtAbout(result, missed);
  const aside =
    result.setAside > 0 ? ` ${result.setAside} that differed were set aside, as unfit inputs or unconfirmed.` : '';
  const alike = `No difference in ${runs} runs, which reached every statement of both. That is no proof.${aside}`;
  if (doubt) return { outcome: 'inconclusive', reason: doubt, runs, notices };
  return { outcome: 'alike', reason: alike, runs, notices, examples: await versionPair.examples(first.parameters) };
}

/** The statements that a call of the target may run. */
function bodyOf({ statements, functions, target }: Outline): number[] {
  const within = new Set([functions[target ?? -1]?.statement]);
  return [...statements.keys()].filter((index) => within.has(statements[index]?.parent ?? -1) && within.add(index));
}

function doubtAbout(
  { isUnstable, hasFitted, furthestUnfit, runs, wasCutShort }: SearchResult,
  missed: string[],
): string | undefined {
  if (isUnstable) return 'One of them behaves differently from one run to the next, even with the same inputs.';
  const example = furthestUnfit ? ` In the furthest, the second ${endingOf(furthestUnfit.new.observation)}.` : '';
  if (!hasFitted) return `None of ${runs} runs had inputs that they could work with.${example}`;
  if (missed.length === 0) return undefined;
  const when = wasCutShort ? ' before time ran out' : '';
  return `No difference in ${runs} runs, but none completed ${missed.join(' or ')}${when}.`;
}

function sentenceOn({ aspect, path, old: first, new: second }: Difference): string {
  return aspect === 'exception' || aspect === 'termination'
    ? `The first ${first}, and the second ${second}.`
    : `They differ in ${path}: ${first} in the first, and ${second} in the second.`;
}
