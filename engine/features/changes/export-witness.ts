import { existsSync } from 'node:fs';
import { type Draft, runDraft } from '../../experiments/checks/run-draft';
import { RunnerPool } from '../../experiments/runner-pool';
import type { Testing } from '../../languages/testing';
import { type WitnessTest, witnessTestSchema } from '../../reports/check';
import { withoutSecrets } from '../../secrets/without-secrets';
import { editBetween } from '../../workspace/line-edits';
import { ProblemError } from '../../workspace/problem-error';
import { checkFile } from './check-file';
import type { CheckOptions, WitnessTestRequest } from './check-request';
import { readVersions, type Versions } from './versions';

const declined = (reason: string): WitnessTest => ({ outcome: 'declined', reason });

/** Turns a function's witness into a regression test, and offers it once it has passed on the old code and failed on the new. */
export function exportWitness(request: WitnessTestRequest, options: CheckOptions = {}): Promise<WitnessTest> {
  const subject = { request, paths: [request.file], schema: witnessTestSchema };
  return withoutSecrets(subject, options, (guarded) => draftAndRun(request, guarded));
}

async function draftAndRun(request: WitnessTestRequest, options: CheckOptions): Promise<WitnessTest> {
  const pool = options.pool ?? new RunnerPool();
  try {
    const check = { ...request, paths: [request.file], includeTests: true };
    const [versions] = await readVersions(check, options.signal);
    const testing = versions?.language.testing;
    if (!versions || !testing) return declined(`Inquest cannot run tests for ${request.file}.`);
    const { listing } = await checkFile(versions, check, { ...options, pool, only: request.function });
    const functions = listing?.entries.map(({ verdict }) => verdict) ?? [];
    const witness = listing?.entries.find(({ found }) => found?.invented)?.found?.invented;
    if (!witness)
      return declined(
        `No input that a test could spell out shows a difference in ${request.function}. If the witness came from one of your tests, add the assertion there.`,
      );
    if (functions.some(({ name, oldName }) => name === request.function && oldName)) {
      return declined(`${request.function} was renamed, so no one test can call both its versions.`);
    }
    const { workspace, path, language, running } = versions;
    // Mocha's test files are known by their folder and their text, not by their names.
    const textOf = (each: string) => (testing.supportsTests(workspace.relative(each)) && workspace.read(each)) || '';
    const holdsTests = (each: string) =>
      language.extensions.some((extension) => each.endsWith(extension)) && testing.holdsTests(each, () => textOf(each));
    const draft = await running.draftTest({
      workspace,
      path,
      function: request.function,
      difference: witness.difference,
      old: witness.old.observation,
      new: witness.new.observation,
      moduleName: (await language.loadSyntax()).moduleName(path),
      testFiles: workspace.listFiles(workspace.project, holdsTests),
    });
    if (draft.outcome === 'declined') return draft;
    options.onProgress?.('Running the test on both versions');
    const objection = await objectionTo(draft, versions, testing, options.signal ?? new AbortController().signal);
    if (objection) return declined(objection);
    const { name, framework, code, file, text } = draft;
    const edit = editBetween(workspace.relative(file), workspace.read(file) ?? '', text);
    return { outcome: 'offered', name, framework, code, createsFile: !existsSync(file), edit };
  } catch (error) {
    if (error instanceof ProblemError) return declined(error.message);
    throw error;
  } finally {
    if (!options.pool) await pool.close();
  }
}

async function objectionTo(
  draft: Draft,
  versions: Versions,
  testing: Testing,
  signal: AbortSignal,
): Promise<string | undefined> {
  const { workspace, path } = versions;
  const runOn = async (text = '') => {
    const { results, loaded } = await runDraft(draft, { workspace, testing, overlay: new Map([[path, text]]), signal });
    return { result: results[0], wasLoaded: loaded.has(path) };
  };
  const old = await runOn(versions.earlier?.text);
  if (old.result?.status !== 'passed') {
    const { type, message } = old.result?.failure ?? {};
    const how = type ? `fails with ${type}: ${message?.split('\n')[0]}` : 'does not run';
    return `With real objects in place of the invented ones, the test ${how}, even on the old code.`;
  }
  const now = await runOn(versions.text);
  if (!old.wasLoaded || !now.wasLoaded)
    return `The test imports another copy of ${workspace.relative(path)}, so it shows nothing.`;
  return now.result?.status === 'failed'
    ? undefined
    : 'The test passes on the new code too: its assertion cannot see the difference.';
}
