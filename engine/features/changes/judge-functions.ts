import type { Finding } from '../../experiments/checks/version-pair';
import type { RecordedFinding } from '../../experiments/recorded/search-recorded';
import type { RunnerPool } from '../../experiments/runner-pool';
import type { Definition } from '../../languages/definitions';
import type { Use } from '../../languages/linking';
import type { Runner } from '../../languages/running';
import { sandboxCure } from '../../process/containment';
import { findSandbox } from '../../process/sandbox';
import { isTooLong, limits } from '../../workspace/limits';
import { ProblemError } from '../../workspace/problem-error';
import type { Adviser } from './adviser';
import type { CheckOptions, CheckRequest } from './check-request';
import { type Comparison, compareFunction, type Evidence } from './compare-function';
import { isConstructorOf, lastName } from './definition-keys';
import type { EditedFunction } from './find-edits';
import { findingAmong, type Given, inputsFor, tryInputs, withGiven } from './given-inputs';
import { asCallersSeeIt } from './private-helpers';
import type { Unit } from './project/file-edits';
import type { Trial } from './project/uses';
import { withProposedInputs } from './propose-inputs';
import { recordedEvidence } from './recorded-evidence';
import { restsOnStandIns, withRecorded } from './recorded-verdict';
import { type Judgement, verdictOn } from './verdicts';
import type { Versions } from './versions';
import { withCall, withValues } from './witness-call';

/** What a test can be written from. */
export interface Found {
  invented?: Finding & { parameters: string[] };
  use?: Use;
  /** A call of the request's that differs. */
  given?: { call: string; finding: Finding };
  recorded?: RecordedFinding;
}

export interface FileOptions extends CheckOptions {
  pool: RunnerPool;
  adviser?: Adviser;
  /** Only what has this name is run. */
  only?: string;
  /** The project's tests are run even where plain values have shown a difference. */
  wantsRecorded?: boolean;
  /** In place of that one, the public functions of its file that call it are run. */
  wantsCallers?: boolean;
}

/** One file under way, with a runner in hand. */
export interface Bench extends Pick<Comparison, 'wholeTexts'> {
  runner: Runner;
  versions: Versions;
  request: CheckRequest;
  options: FileOptions;
  notices: string[];
}

interface Judged {
  judgement: Judgement;
  found: Found;
}

const useName = 'inquest_use';

/** Runs both versions of the wanted functions of a unit, on invented inputs and then on those of the project's tests. */
export async function judgeFunctions(
  bench: Bench,
  unit: Unit,
  wanted: EditedFunction[],
): Promise<Map<EditedFunction, Judged>> {
  const { runner, versions, request, options, wholeTexts } = bench;
  const { workspace, running } = versions;
  const { pool, signal = new AbortController().signal } = options;
  const texts = textsOf(versions, unit.oldPath);
  if (wanted.length > 0) await askForConsent(bench);
  const given = new Map<EditedFunction, Given[]>();
  const compare = async (own: Runner, each: EditedFunction, index: number) => {
    const reason = `it is over ${limits.functionLines} lines long, so it was not run`;
    const isConstructorEdited = unit.edited.some((other) => isConstructorOf(other.new, each.new));
    let evidence: Evidence = { kind: 'not-run', reason, notices: [] };
    if (!isTooLong(each.old) && !isTooLong(each.new)) {
      options.onProgress?.(
        `Comparing ${each.new.name}${wanted.length > 1 ? ` (${index + 1} of ${wanted.length})` : ''}`,
      );
      const comparison = comparisonOf(bench, unit.oldPath, texts, each, isConstructorEdited);
      given.set(each, await tryInputs(own, comparison, inputsFor(each, wanted, request.inputs ?? [])));
      evidence = await compareFunction(own, comparison);
    }
    bench.notices.push(...evidence.notices);
    return asCallersSeeIt({ each, evidence, judgement: verdictOn(each, evidence) }, unit, versions, (caller) =>
      compareFunction(own, {
        ...comparisonOf(bench, unit.oldPath, texts, caller, isConstructorEdited),
        isThroughCaller: true,
      }),
    );
  };
  const borrow = async (work: (own: Runner) => Promise<void>) => {
    if (!running.isSlowToStart) await pool.use(running, workspace, signal, work);
  };
  const compared = await pool.spread(runner, borrow, wanted, compare);
  const open = compared.filter(({ each, evidence }) => {
    if (options.wantsRecorded) return true;
    // A given call that differs is the witness, whatever the tests would show.
    if (findingAmong(given.get(each) ?? [])) return false;
    return evidence.kind !== 'ran' || !evidence.witness || restsOnStandIns(evidence.witness);
  });
  // Tests load the whole file, so the cost of one that had to be narrowed would no longer follow the edit.
  const wouldRunTests = open.length > 0 && !wholeTexts;
  const mayRunTests = wouldRunTests && (!request.isAutomatic || (await findSandbox())?.stopsNetwork);
  if (wouldRunTests && !mayRunTests)
    bench.notices.push(
      'With no OS sandbox that stops connections, a save runs no tests. Ask for the check to take inputs from them.',
    );
  const recorded = mayRunTests
    ? await recordedEvidence({
        versions,
        unit,
        texts,
        wanted: open.map(({ each }) => each),
        isQuick: open.every(({ judgement }) => judgement.verdict === 'preserved'),
        warm: pool.tests,
        seed: request.seed ?? 0,
        signal,
        onProgress: options.onProgress,
      })
    : undefined;
  bench.notices.push(...(recorded?.notices ?? []));
  const judged = new Map<EditedFunction, Judged>(
    compared.map((invented) => {
      const { each, evidence } = invented;
      const result = recorded?.results.get(each);
      const judgement = recorded && result ? withRecorded(each, invented, result, recorded.names) : invented.judgement;
      const found = {
        invented: witnessOf(evidence),
        recorded: result?.finding,
        given: findingAmong(given.get(each) ?? []),
      };
      const witness = judgement.witness && withCall(judgement.witness, each.new.name, found, running.witnessWriter);
      return [each, { judgement: withGiven(each, evidence, { ...judgement, witness }, given.get(each) ?? []), found }];
    }),
  );
  for (const { each, evidence } of compared) {
    const own = judged.get(each);
    if (!options.adviser || !own) continue;
    const isConstructorEdited = unit.edited.some((other) => isConstructorOf(other.new, each.new));
    const comparison = comparisonOf(bench, unit.oldPath, texts, each, isConstructorEdited);
    const open = { runner, versions, comparison, evidence, judgement: own.judgement };
    own.judgement = await withProposedInputs(open, options.adviser);
  }
  return judged;
}

/** Runs what a caller would do with something that is no function, as a function at the end of each version. */
export async function judgeTrial(
  bench: Bench,
  oldPath: string,
  { name, definition, uses, doubt, isDoubtTheCause }: Trial,
): Promise<Judged> {
  const { syntax } = bench.versions.change.setting;
  await askForConsent(bench);
  bench.options.onProgress?.(`Comparing ${name}`);
  const lines = { changedLines: [definition.startLine], reachedLines: [definition.startLine] };
  let [runs, reason] = [0, uses.every(({ isTelling }) => isTelling) ? undefined : doubt];
  for (const use of uses) {
    const source = `\n\n${syntax.linking.functionFor(useName, use)}\n`;
    const [before, after] = textsOf(bench.versions, oldPath);
    const texts: [string, string] = [before + source, after + source];
    const [old, now] = texts.map((text) => syntax.definitions(text).findLast((each) => lastName(each) === useName));
    if (!old || !now) return { judgement: { verdict: 'inconclusive', reason: doubt, runs, ...lines }, found: {} };
    const bodyOf = ({ steps }: Definition) => steps.slice(1).map(({ line }) => line);
    const edited: EditedFunction = {
      old,
      new: now,
      lines: [bodyOf(old), bodyOf(now)],
      deletedLines: [],
      reliesOn: [[old], [now]],
      isRedecorated: false,
      movesExit: false,
    };
    const evidence = await compareFunction(bench.runner, comparisonOf(bench, oldPath, texts, edited, false));
    const judgement = verdictOn(edited, evidence);
    runs += judgement.runs;
    if (judgement.witness) {
      const witness = { ...judgement.witness, call: withValues(use.expression, judgement.witness) };
      for (const side of [witness.old, witness.new]) side.line = undefined;
      const reason = isDoubtTheCause
        ? doubt
        : judgement.reason.replace(/^result\b/, use.expression === name ? name : 'result');
      const changed = { ...judgement, ...lines, reason, runs, witness, line: definition.startLine };
      return { judgement: changed, found: { invented: witnessOf(evidence), use } };
    }
    if (judgement.verdict === 'inconclusive') reason ??= 'no run could use it as a caller would';
  }
  const judgement: Judgement = reason
    ? { verdict: 'inconclusive', reason, runs, ...lines }
    : { verdict: 'preserved', reason: 'likely preserved: using it showed no difference', runs, ...lines };
  return { judgement, found: {} };
}

const witnessOf = (evidence: Evidence) =>
  evidence.kind === 'ran' && evidence.witness ? { ...evidence.witness, parameters: evidence.parameters } : undefined;

export const textsOf = ({ change, path }: Versions, oldPath: string): [string, string] => [
  change.versions[0].module(oldPath).text,
  change.versions[1].module(path).text,
];

function comparisonOf(
  { versions, request, wholeTexts }: Bench,
  oldPath: string,
  texts: [string, string],
  edited: EditedFunction,
  isConstructorEdited: boolean,
): Comparison {
  const { workspace, path, running, neighbours } = versions;
  const isReformed = edited.old.steps[0]?.form !== edited.new.steps[0]?.form;
  return {
    workspace,
    path,
    texts,
    wholeTexts,
    baseline: { path: oldPath, neighbours },
    edited,
    isComplete: request.isComplete,
    isCalledWithNew: isReformed && versions.change.isCalledWithNew({ path, name: edited.new.name }),
    construction: running.constructs ? { isConstructorEdited } : undefined,
    seed: request.seed ?? 0,
  };
}

async function askForConsent({ runner, options }: Bench): Promise<void> {
  if (runner.sandbox || (await options.allowWithoutSandbox?.()) !== false) return;
  const cause = 'There is no OS sandbox here, and running without one was declined.';
  throw new ProblemError('no-sandbox', cause, `${sandboxCure} Or allow it.`);
}
