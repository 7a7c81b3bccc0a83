import { existsSync } from 'node:fs';
import type { MadeCall } from '../../../experiments/assertions/made-call';
import { type Draft, runDraft } from '../../../experiments/checks/run-draft';
import { heldAlready } from '../../../languages/test-homes';
import { type TestSubject, Unwritable } from '../../../languages/test-writer';
import type { OracleTest } from '../../../reports/oracle-tests';
import { editBetween } from '../../../workspace/line-edits';
import { ProblemError } from '../../../workspace/problem-error';
import { Checker, type CheckerOptions } from '../checker';
import type { SuggestedFile } from '../suggestion';
import { testCasesFor } from './test-cases';

type Written = { reason: string } | { drafts: Draft[]; witness?: MadeCall };
type Verdict = Pick<Extract<OracleTest, { outcome: 'offered' }>, 'run' | 'note'> | { objection: string };

const declined = (reason: string): OracleTest => ({ outcome: 'declined', reason });

/** Writes an assertion as a test on calls that were really made, and runs that test before offering it. */
export async function draftOracleTest(
  file: SuggestedFile,
  key: string,
  options: CheckerOptions & { checker?: Checker } = {},
): Promise<OracleTest> {
  const checker = options.checker ?? new Checker(options);
  try {
    const written = await writeDrafts(file, key, checker, options);
    if ('reason' in written) return declined(written.reason);
    const { drafts, witness } = written;
    const effect = witness?.effects[0];
    const [first, last] = [drafts[0], drafts.at(-1)];
    if (!first || !last) return declined('No call that met its condition can be written in a test.');
    options.onProgress?.('Running the test');
    const verdict = await tryOut(file, last, drafts, witness, options.signal);
    if ('objection' in verdict) return declined(verdict.objection);
    const { workspace } = file;
    return {
      outcome: 'offered',
      name: first.name,
      framework: first.framework,
      createsFile: !existsSync(last.file),
      code: drafts.map(({ code }) => code.trim()).join('\n\n'),
      edit: editBetween(workspace.relative(last.file), workspace.read(last.file) ?? '', last.text),
      run: verdict.run,
      note: verdict.note + (effect ? ` Outside Inquest, its call has real effects, such as ${effect}.` : ''),
    };
  } catch (error) {
    if (error instanceof ProblemError) return declined(error.message);
    if (error instanceof Unwritable) return declined(`Its call cannot be written as a test: ${error.message}.`);
    throw error;
  } finally {
    if (!options.checker) await checker.close();
  }
}

/** Each draft's text takes in those before it. */
async function writeDrafts(
  file: SuggestedFile,
  key: string,
  checker: Checker,
  { onProgress }: CheckerOptions,
): Promise<Written> {
  const { workspace, path, language } = file;
  const notation = language.contracts?.notation(path);
  const suggested = file.functions.find(({ suggestions }) => suggestions.some(({ report }) => report.key === key));
  const at = suggested?.suggestions.findIndex(({ report }) => report.key === key) ?? -1;
  const suggestion = suggested?.suggestions[at];
  if (!notation || !suggested || !suggestion) return { reason: 'The documentation no longer gives this assertion.' };
  const { oracle } = suggestion;
  const { name, owner, visibility } = suggested.target;
  if (oracle.kind === 'pre')
    return { reason: 'The docs do not say what breaking a precondition does, so no test can fail on it.' };
  if (suggestion.report.isExample) return { reason: 'An example is a test as it stands. Copy its assertion.' };
  if (owner && visibility === 'private' && !name.startsWith('_')) return { reason: `${name} is private.` };
  onProgress?.(`Calling ${suggested.target.qualifiedName}`);
  return checker.withLoaded(file, async (checking): Promise<Written> => {
    const { findings, log } = await checking.check(suggested);
    const finding = findings[at];
    if (!log || !finding || finding.status === 'unchecked') {
      return { reason: `There is no call to make a test of. ${finding?.status === 'unchecked' ? finding.reason : ''}` };
    }
    const calls = finding.status === 'holds' ? finding.examples : [finding.witness];
    const cases = await testCasesFor(oracle, calls, log, notation);
    const syntax = await language.loadSyntax();
    const written = new Map<string, string>();
    const subject: TestSubject = {
      workspace,
      path,
      testFiles: testFilesOf(file),
      drafts: written,
      moduleName: syntax.moduleName(path),
      function: log.watch.asserts.function,
      links: syntax.linking.read(workspace.read(path) ?? ''),
    };
    const sentence = suggestion.report.sentence.replace(/\s+/g, ' ');
    const drafts: Draft[] = [];
    let held: string | undefined;
    for (const each of cases) {
      const draft = await language.running.witnessWriter.assertion(subject, { ...each, sentence });
      if (draft.outcome === 'declined') return { reason: draft.reason };
      const repeat = heldAlready(workspace, draft);
      held ??= repeat;
      if (repeat) continue;
      written.set(draft.file, draft.text);
      drafts.push(draft);
    }
    if (held && drafts.length === 0) return { reason: held };
    return { drafts, witness: finding.status === 'violated' ? finding.witness : undefined };
  });
}

/** By its own assertion, or with an error that the call or the condition was seen to raise. Jest's is a plain `Error`. */
function failsAsSeen(type: string, { observation, asserted }: MadeCall): boolean {
  const name = type.split('.').at(-1) ?? type;
  return (
    /Assert|^(Failed|Error)$/.test(name) ||
    [observation.exception?.type, asserted.afterError].some((each) => each?.includes(name))
  );
}

export function testFilesOf({ workspace, language }: SuggestedFile): string[] {
  const isTest = (path: string) => language.testing?.holdsTests(path, () => workspace.read(path) ?? '') ?? false;
  const isOwn = (path: string) => language.extensions.some((extension) => path.endsWith(extension));
  return workspace.listFiles(workspace.project, (path) => isOwn(path) && isTest(path));
}

async function tryOut(
  { workspace, language: { testing, name } }: SuggestedFile,
  whole: Draft,
  drafts: Draft[],
  witness: MadeCall | undefined,
  signal?: AbortSignal,
): Promise<Verdict> {
  const notRun = (why: string): Verdict => ({
    run: 'not-run',
    note: `Its call was made, but the test was not run. ${why}`,
  });
  if (!testing) return notRun(`Inquest cannot run ${name} tests.`);
  try {
    const names = drafts.map((each) => each.name);
    const { results, wasFound } = await runDraft(whole, { workspace, testing, names, signal });
    const failure = results.find(({ status }) => status === 'failed')?.failure;
    const how = failure ? `${failure.type}: ${failure.message.split('\n')[0]}` : 'it was skipped';
    if (!wasFound) return notRun(failure ? `Its file did not load: ${how}` : `${whole.framework} did not find it.`);
    if (witness && failure && !failsAsSeen(failure.type, witness))
      return { objection: `The test fails for another reason than the call did: ${how}` };
    if (witness && failure) return { run: 'failed', note: 'It fails, because the code contradicts its documentation.' };
    if (witness) return { objection: 'The test passes under the test runner, although a call by itself went wrong.' };
    const hasPassed = results.length > 0 && results.every(({ status }) => status === 'passed');
    return hasPassed ? { run: 'passed', note: 'It passes.' } : { objection: `The test does not pass: ${how}` };
  } catch (error) {
    if (error instanceof ProblemError) return notRun(error.message);
    throw error;
  }
}
