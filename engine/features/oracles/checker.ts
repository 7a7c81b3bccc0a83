import { CallsInRuns } from '../../experiments/assertions/calls-in-runs';
import {
  allUnchecked,
  type CheckedFunction,
  type Checking,
  checkFunction,
  type Finding,
} from '../../experiments/checks/check-assertions';
import { RunnerPool } from '../../experiments/runner-pool';
import { callText } from '../../languages/call-scripts';
import type { Caller, CheckedFile, ContractChecks } from '../../languages/contract-checks';
import { isWritten, type Oracle } from '../../languages/oracle-tree';
import { NativeCodeProblem } from '../../process/containment';
import { cores } from '../../process/on-all-cores';
import { findSandbox } from '../../process/sandbox';
import type { OracleReport } from '../../reports/oracles';
import { ProblemError } from '../../workspace/problem-error';
import type { OraclesOptions } from './oracles-request';
import type { SuggestedFile } from './suggestion';

export type CheckerOptions = Omit<OraclesOptions, 'model'> & { seed?: number };

/** Checks assertions by calling their functions. It keeps its processes from one file to the next, so close it. */
export class Checker {
  /** What stood in the way of a whole file, by its path. */
  readonly problems = new Map<string, ProblemError>();
  private readonly pool: RunnerPool;
  private own: { project: string; checks: ContractChecks; caller: Promise<Caller> } | undefined;
  private turn: Promise<unknown> = Promise.resolve();
  private consent: Promise<boolean> | undefined;

  constructor(private readonly options: CheckerOptions = {}) {
    this.pool = options.pool ?? new RunnerPool(cores);
  }

  /** The same file, with the status of each assertion in its report. */
  async verify(file: SuggestedFile): Promise<SuggestedFile> {
    const checked = await this.check(file);
    const spelling = file.language.contractChecks?.spelling;
    const functions = file.functions.map((suggested, at) => {
      const { findings = [], log } = checked[at] ?? {};
      const statusOf = (finding: Finding, oracle: Oracle): Partial<OracleReport> => {
        if (finding.status === 'unchecked') return finding;
        if (finding.status === 'holds') return { status: 'holds', calls: finding.examples.length };
        const { call, result } = finding.witness;
        const input = spelling && log && callText(spelling, log.trial.callee, call);
        const error =
          isWritten(oracle) && result.afterError ? `, and the assertion failed with ${result.afterError}` : '';
        return {
          status: 'violated',
          calls: finding.calls,
          input,
          observed: `${result.ending} ${result.shown}${error}`,
        };
      };
      const suggestions = suggested.suggestions.map(({ oracle, report }, index) => ({
        oracle,
        report: { ...report, ...(findings[index] && statusOf(findings[index], oracle)) },
      }));
      return { ...suggested, suggestions };
    });
    return { ...file, functions };
  }

  /** One for each of the file's functions. */
  private async check(file: SuggestedFile): Promise<CheckedFunction[]> {
    const { signal, onProgress } = this.options;
    const checked: CheckedFunction[] = [];
    if (file.functions.length === 0) return checked;
    try {
      await this.withLoaded(file, async (checking) => {
        for (const suggested of file.functions) {
          onProgress?.(`Calling ${suggested.target.qualifiedName}`);
          const withoutAnswer = (error: unknown) => {
            if (error instanceof NativeCodeProblem) return allUnchecked(suggested, error.message);
            throw error;
          };
          checked.push(await checkFunction(checking, suggested).catch(withoutAnswer));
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
  async withLoaded<T>(file: SuggestedFile, work: (checking: Checking) => Promise<T>): Promise<T> {
    const { seed = 0, signal } = this.options;
    const subject = await checkedFileOf(file);
    return this.withCaller(file, async (caller) => {
      await caller.load(subject);
      return work({ caller, file: subject, seed, signal, valueWeights: file.language.running.valueWeights });
    });
  }

  async close(): Promise<void> {
    await this.closeOwn();
    if (!this.options.pool) await this.pool.close();
  }

  private async withCaller<T>({ language, workspace }: SuggestedFile, work: (caller: Caller) => Promise<T>) {
    const { contractChecks: checks, running } = language;
    const { signal, allowWithoutSandbox } = this.options;
    this.consent ??= findSandbox().then((sandbox) => sandbox !== undefined || (allowWithoutSandbox?.() ?? true));
    if (!(await this.consent)) {
      throw new ProblemError(
        'no-sandbox',
        'This system has no sandbox, so nothing was run.',
        'Allow running without one.',
      );
    }
    const calling = checks?.calling;
    if (checks && calling?.kind === 'own') {
      // A process of the language's own is large, so all files share one and take turns.
      const result = this.turn.then(async () => {
        if (this.own?.checks !== checks || this.own.project !== workspace.project) {
          await this.closeOwn();
          this.own = { project: workspace.project, checks, caller: calling.open(workspace, signal) };
        }
        return work(await this.own.caller);
      });
      this.turn = result.catch(() => {});
      return result;
    }
    if (!checks || calling?.kind !== 'hosted' || !running) throw unsupported(language.name);
    return this.pool.use(running, workspace, signal, (runner) =>
      work(new CallsInRuns(runner, calling, checks.spelling)),
    );
  }

  private async closeOwn(): Promise<void> {
    const caller = await this.own?.caller.catch(() => undefined);
    this.own = undefined;
    await caller?.close();
  }
}

async function checkedFileOf({ workspace, path, language, outline }: SuggestedFile): Promise<CheckedFile> {
  if (!language.contracts) throw unsupported(language.name);
  const moduleName = outline.packageName ?? (await language.loadSyntax()).moduleName(path);
  return { workspace, path, outline, moduleName, notation: language.contracts.notation(path) };
}

const unsupported = (language: string) =>
  new ProblemError('unsupported', `Inquest cannot call ${language} code.`, 'Check the assertion by hand.');
