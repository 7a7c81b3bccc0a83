import { basename, extname } from 'node:path';
import { observeFunction } from '../../../experiments/observed/observe-function';
import type { Observed, ObservedFile } from '../../../experiments/observed/observed';
import { withProjectTests } from '../../../experiments/observed/project-tests';
import type { DocumentedFunction } from '../../../languages/contracts';
import { NativeCodeProblem } from '../../../process/containment';
import { onAllCores } from '../../../process/on-all-cores';
import type { OraclesReport } from '../../../reports/oracles';
import type { Secrets } from '../../../secrets/secrets';
import { ProblemError } from '../../../workspace/problem-error';
import { Checker } from '../checker';
import { dismissedIn } from '../dismissals';
import { testFilesOf } from '../insert/draft-oracle-test';
import type { OraclesRequest, SuggestOptions } from '../oracles-request';
import type { SuggestedFile } from '../suggestion';
import { mayShowIn } from './may-show';
import { observableIn, sourcesFor } from './observable';
import { keyOf, withAssertions } from './observed-report';
import { TestFiles } from './write-tests';

interface Subject {
  source: SuggestedFile;
  file: ObservedFile;
  targets: DocumentedFunction[];
  observed: Observed[];
  /** Why none of its code could be run. */
  problem?: ProblemError;
}

/** Adds to a report what the request's functions are seen to do, and with `withTests` the test files for that. */
export async function withObserved(
  documented: OraclesReport,
  request: OraclesRequest,
  options: SuggestOptions,
  secrets: Secrets,
): Promise<OraclesReport> {
  const { signal = new AbortController().signal, onProgress, onReport } = options;
  const sources = await sourcesFor(request, signal);
  const subjects = (await Promise.all(sources.map((each) => subjectOf(each, request, signal, secrets)))).flat();
  if (request.line !== undefined && subjects.length === 0) return notRun(documented, noFunctionAt(request));
  const checker = new Checker(options);
  await onAllCores(subjects, (subject) => callAll(subject, checker, onProgress)).finally(() => checker.close());
  const stuck = subjects.find(({ file }) =>
    subjects.every((other) => other.file.language !== file.language || other.problem),
  );
  if (stuck?.problem) return notRun(documented, stuck.problem);

  const notices = [...documented.notices];
  const reportSoFar = () => withAssertions(documented, subjects.flatMap(withoutDismissed));
  const attempt = async (subject: Subject, lead: string, work: () => Promise<Observed[]>) => {
    try {
      if (!subject.problem) subject.observed = await work();
    } catch (error) {
      signal.throwIfAborted();
      if (!(error instanceof ProblemError)) throw error;
      notices.push(`${lead} ${error.message}`);
    }
  };
  onReport?.(reportSoFar());
  for (const each of subjects)
    await attempt(each, "The project's tests were not run.", () =>
      withProjectTests(each.file, each.observed, { onProgress, onNotice: (notice) => notices.push(notice) }),
    );
  const tests = new TestFiles();
  // Only a test of its own shows that an example holds as it is written, and in a process with another order of sets.
  const unproven = request.withTests
    ? 'No test is offered, as none could be run.'
    : 'The assertions were not run as tests.';
  for (const each of subjects.filter(({ observed }) => observed.some(({ assertions }) => assertions.length > 0))) {
    onProgress?.(`Running the assertions of ${each.file.workspace.relative(each.file.path)} as tests`);
    await attempt(each, unproven, () => tests.add(each.file, withoutDismissed(each)));
  }
  const all = [...new Set([...notices, ...(request.withTests ? tests.notices : [])])];
  return { ...reportSoFar(), tests: request.withTests ? tests.files : undefined, notices: all };
}

const notRun = (report: OraclesReport, { problem }: ProblemError): OraclesReport => ({
  ...report,
  outcome: 'not-run',
  problem,
});

const noFunctionAt = ({ paths, line }: OraclesRequest) =>
  new ProblemError(
    'no-function',
    `There is no function at line ${line} of ${paths[0]} that a test could call.`,
    'Give a line of a function or a method that lies in no other, and that is not private.',
  );

async function subjectOf(
  source: SuggestedFile,
  request: OraclesRequest,
  signal: AbortSignal,
  secrets: Secrets,
): Promise<Subject[]> {
  const { workspace, path, language, outline } = source;
  const { observing } = language;
  const targets = await observableIn(source, request.line);
  if (!observing || targets.length === 0) return [];
  const syntax = await language.loadSyntax();
  const links = syntax.linking.read(workspace.read(path) ?? '');
  const home = { workspace, path, links, testFiles: testFilesOf(source), moduleName: syntax.moduleName(path) };
  const stem = basename(path, extname(path));
  const testTexts = home.testFiles.flatMap((each) => (basename(each).includes(stem) && workspace.read(each)) || []);
  const file = {
    workspace,
    path,
    language,
    observing,
    outline,
    home,
    testTexts,
    seed: request.seed ?? 0,
    signal,
    mayShow: mayShowIn(workspace, path, secrets),
  };
  return [{ source, file, targets, observed: [] }];
}

async function callAll(subject: Subject, checker: Checker, onProgress: SuggestOptions['onProgress']): Promise<void> {
  const { source, file, targets, observed } = subject;
  const without = (target: DocumentedFunction, reason: string): Observed => ({
    target,
    subject: { ...file.home, function: target.qualifiedName },
    assertions: [],
    faults: [],
    reason,
  });
  for (const target of targets) {
    onProgress?.(`Calling ${target.qualifiedName}, and putting faults into it`);
    try {
      if (subject.problem) observed.push(without(target, subject.problem.message));
      else observed.push(await checker.withRunner(source, (runner) => observeFunction(runner, file, target)));
    } catch (error) {
      file.signal.throwIfAborted();
      if (!(error instanceof ProblemError)) throw error;
      // One function may end the interpreter, or need native code. Any other problem is its whole file's.
      if (!(error instanceof NativeCodeProblem) && error.problem.code !== 'probe-failed') subject.problem = error;
      observed.push(without(target, error.message));
    }
  }
}

/** A damaged store hides nothing. The documentation's report has said so. */
function withoutDismissed({ file, observed }: Subject): Observed[] {
  try {
    const keys = new Set(dismissedIn(file).map(({ key }) => key));
    return observed.map((each) => {
      const assertions = each.assertions.filter((assertion) => !keys.has(keyOf(each, assertion)));
      return assertions.length < each.assertions.length
        ? { ...each, assertions, reason: 'Its assertions were dismissed.' }
        : each;
    });
  } catch (error) {
    if (error instanceof ProblemError) return observed;
    throw error;
  }
}
