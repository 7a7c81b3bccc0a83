import { callText } from '../../experiments/assertions/call-text';
import {
  AssertionCheck,
  allUnchecked,
  type CheckedFunction,
  type Finding,
} from '../../experiments/checks/check-assertions';
import type { ExampleFinding } from '../../experiments/checks/check-example';
import { RunnerPool } from '../../experiments/runner-pool';
import { conditionsOf, isWritten, type Oracle } from '../../languages/oracle-tree';
import type { Runner } from '../../languages/running';
import { NativeCodeProblem } from '../../process/containment';
import { cores } from '../../process/on-all-cores';
import { findSandbox } from '../../process/sandbox';
import type { OracleReport } from '../../reports/oracles';
import { ProblemError } from '../../workspace/problem-error';
import { withoutMisread, withoutRefutedByTests } from './drop-misread';
import { inWords } from './insert/titles';
import type { OraclesOptions } from './oracles-request';
import type { SuggestedFile, Suggestion } from './suggestion';

export type CheckerOptions = Omit<OraclesOptions, 'model'> & { seed?: number };

type WithExamples = CheckedFunction & { examples?: Map<Oracle, ExampleFinding> };

/** Checks assertions by calling their functions. It keeps its processes from one file to the next, so close it. */
export class Checker {
  /** What stood in the way of a whole file, by its path. */
  readonly problems = new Map<string, ProblemError>();
  private readonly pool: RunnerPool;
  /** Files share a runner that is slow to start, and take turns. */
  private turn: Promise<unknown> = Promise.resolve();
  private consent: Promise<boolean> | undefined;

  constructor(private readonly options: CheckerOptions = {}) {
    this.pool = options.pool ?? new RunnerPool(cores);
  }

  /** The same file, with the status of each assertion in its report, and without those that prove to be misreadings. */
  async verify(file: SuggestedFile): Promise<SuggestedFile> {
    const checked = await this.check(file);
    const misread = new Map<Suggestion, string>();
    const functions = file.functions.map((suggested, at) => {
      const { findings = [], log, examples } = checked[at] ?? {};
      const statusOf = (finding: Finding, oracle: Oracle): Partial<OracleReport> => {
        if (finding.status === 'unchecked') return { reason: finding.reason };
        if (finding.status === 'holds') return { status: 'holds', calls: finding.examples.length };
        const { ending, shown, asserted } = finding.witness;
        const input = log && callText(finding.witness, log, file.language.running.witnessWriter);
        const error =
          isWritten(oracle) && asserted.afterError ? `, and the assertion failed with ${asserted.afterError}` : '';
        const changed = conditionsOf(oracle).flatMap((each) =>
          each.node === 'unchanged' ? `, and changed ${inWords(each.of)}` : [],
        );
        return {
          status: 'violated',
          calls: finding.calls,
          input,
          observed: `${ending} ${shown}${error}${changed.join('')}`,
        };
      };
      const suggestions = suggested.suggestions.map(({ oracle, report }, index) => {
        const finding = findings[index];
        const shown = examples?.get(oracle);
        const status = shown
          ? { ...shown, calls: shown.status === 'unchecked' ? undefined : 1 }
          : finding && statusOf(finding, oracle);
        const suggestion = { oracle, report: { ...report, ...status } };
        if (finding?.status === 'unchecked' && finding.isMisread) misread.set(suggestion, finding.reason);
        return suggestion;
      });
      return { ...suggested, suggestions };
    });
    const { signal = new AbortController().signal } = this.options;
    return withoutRefutedByTests(withoutMisread({ ...file, functions }, misread), signal);
  }

  /** One for each of the file's functions. */
  private async check(file: SuggestedFile): Promise<WithExamples[]> {
    const { signal, onProgress } = this.options;
    const checked: WithExamples[] = [];
    if (file.functions.length === 0) return checked;
    try {
      await this.withLoaded(file, async (checking) => {
        for (const suggested of file.functions) {
          onProgress?.(`Calling ${suggested.target.qualifiedName}`);
          const withoutAnswer = (error: unknown) => {
            if (error instanceof NativeCodeProblem) return allUnchecked(suggested, error.message);
            throw error;
          };
          const checkWhole = async (): Promise<WithExamples> => {
            const examples = await checking.examples(suggested);
            return { ...(await checking.check(suggested)), examples };
          };
          checked.push(await checkWhole().catch(withoutAnswer));
        }
      });
      return checked;
    } catch (error) {
      signal?.throwIfAborted();
      if (!(error instanceof ProblemError)) throw error;
      this.problems.set(file.path, error);
      return file.functions.map((suggested, at) => checked[at] ?? allUnchecked(suggested, error.message));
    }
  }

  /** Rejects with a `ProblemError` if the file's code cannot be run. */
  withLoaded<T>(file: SuggestedFile, work: (checking: AssertionCheck) => Promise<T>): Promise<T> {
    const { seed = 0, signal } = this.options;
    return this.withRunner(file, async (runner) => work(await AssertionCheck.of(runner, file, seed, signal)));
  }

  async withRunner<T>(file: SuggestedFile, work: (runner: Runner) => Promise<T>): Promise<T> {
    const { signal, allowWithoutSandbox } = this.options;
    const { running } = file.language;
    this.consent ??= findSandbox().then((sandbox) => sandbox !== undefined || (allowWithoutSandbox?.() ?? true));
    if (!(await this.consent))
      throw new ProblemError(
        'no-sandbox',
        'This system has no sandbox, so nothing was run.',
        'Allow running without one.',
      );
    const use = () => this.pool.use(running, file.workspace, signal, work);
    if (!running.isSlowToStart) return use();
    const result = this.turn.then(use);
    this.turn = result.catch(() => {});
    return result;
  }

  async close(): Promise<void> {
    if (!this.options.pool) await this.pool.close();
  }
}
