import { existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Language, Syntax } from '../../../languages/language';
import { languageOf, languages } from '../../../languages/languages';
import type { RunnerOptions, SessionOptions, Testing, TestRunner, TestSession } from '../../../languages/testing';
import type { Containment } from '../../../process/containment';
import { canonicalPath, portablePath } from '../../../workspace/paths';
import { ProblemError } from '../../../workspace/problem-error';
import { Workspace } from '../../../workspace/workspace';
import type { ExplainRequest } from '../explain-request';
import { FunctionIndex } from './function-index';

/** The project, its language and its test runner, for as long as no file changes. */
export class TestProject {
  readonly functions: FunctionIndex;
  isClosed = false;
  /** A test has ended otherwise in a copy of a loaded process than in the first run. */
  copiesDiffer = false;
  private readonly sessions: Promise<TestSession>[] = [];
  private readonly secondSessions: { files: string[]; session: Promise<TestSession> }[] = [];
  private readonly kept = new Map<string, Promise<TestSession>>();

  private constructor(
    /** The file that the user asked about. */
    readonly file: string,
    readonly workspace: Workspace,
    readonly language: Language,
    readonly testing: Testing,
    readonly syntax: Syntax,
    readonly seed: number,
    readonly signal: AbortSignal,
    private readonly runner: TestRunner,
    /** Holds every session, and not only those that ask for it. */
    private readonly containment?: Containment,
  ) {
    this.functions = new FunctionIndex(workspace, syntax, (path) => languageOf(path) === language);
  }

  /** Finds the project of the file that a request names. Nothing is started. */
  static locate(request: ExplainRequest): Pick<TestProject, 'file' | 'workspace' | 'language' | 'testing'> {
    const file = canonicalPath(request.file, request.cwd);
    if (!existsSync(file) || !statSync(file).isFile()) {
      throw new ProblemError('no-file', `${request.file} is not a file.`, 'Give a saved test file, or a source file.');
    }
    const language = languageOf(file);
    if (!language?.testing) {
      const known = languages
        .filter(({ testing }) => testing)
        .map(({ name, extensions }) => `${name} (${extensions.join(', ')})`);
      throw new ProblemError(
        'unsupported-language',
        `Inquest cannot run the tests of ${request.file}.`,
        `Give a file in ${known.join(' or ')}.`,
      );
    }
    const workspace = new Workspace(request, language.projectOf(dirname(file)));
    if (workspace.read(file) === undefined) throw workspace.whyUnread(file);
    return { file, workspace, language, testing: language.testing };
  }

  static async open(
    request: ExplainRequest,
    signal: AbortSignal,
    containment?: Containment,
    options: Pick<RunnerOptions, 'earlier' | 'named'> = {},
  ): Promise<TestProject> {
    const { file, workspace, language, testing } = TestProject.locate(request);
    const [runner, syntax] = await Promise.all([
      testing.createRunner(workspace, file, signal, { keepsSpares: true, ...options }),
      language.loadSyntax(),
    ]);
    return new TestProject(file, workspace, language, testing, syntax, request.seed ?? 0, signal, runner, containment);
  }

  /** Closes, and leaves to its successor the processes that these changes do not spoil. */
  async successor(request: ExplainRequest, changed: string[]): Promise<TestProject> {
    await this.closeAllSessions();
    return TestProject.open(request, this.signal, this.containment, {
      earlier: { runner: this.runner, changed },
    }).finally(() => this.close());
  }

  get budgets() {
    return this.workspace.settings.budgets;
  }

  openSession(options: Omit<SessionOptions, 'seed'> & { seed?: number }): Promise<TestSession> {
    const session = this.runner.open({ seed: this.seed, containment: this.containment, ...options });
    this.sessions.push(session);
    return session;
  }

  /** A session that serves only trials stays as it was loaded, so it lasts until `close` and serves every examination. */
  sessionForTrials(options: Parameters<TestProject['openSession']>[0]): Promise<TestSession> {
    const key = JSON.stringify([options.files, options.seed]);
    const session = this.kept.get(key) ?? this.runner.open({ seed: this.seed, ...options });
    this.kept.set(key, session);
    return session;
  }

  /** A session with another seed that serves only copies of itself, and so every later look at these files' tests. */
  secondSession(files: string[]): Promise<TestSession> {
    const found = this.secondSessions.find((each) => files.every((file) => each.files.includes(file)));
    const second = found ?? { files, session: this.openSession({ files, seed: this.seed + 1 }) };
    if (!found) this.secondSessions.push(second);
    return second.session;
  }

  /** Uses a session once. It closes in the background, since nothing need wait for that but `close`. */
  async withSession<T>(
    options: Parameters<TestProject['openSession']>[0],
    use: (session: TestSession) => Promise<T>,
  ): Promise<T> {
    const session = await this.openSession(options);
    return use(session).finally(() => void session.close());
  }

  holdsTests(path: string): boolean {
    return languageOf(path) === this.language && this.testing.holdsTests(path, () => this.workspace.read(path) ?? '');
  }

  supportsTests(path: string): boolean {
    return this.testing.supportsTests(portablePath(this.workspace.project, path));
  }

  async closeSessions(): Promise<void> {
    this.secondSessions.length = 0;
    await Promise.allSettled(this.sessions.splice(0).map(async (session) => (await session).close()));
  }

  /** Resolves when every process has ended and every scratch folder is gone. */
  async close(): Promise<void> {
    await this.closeAllSessions();
    await this.runner.close?.();
  }

  private closeAllSessions(): Promise<void> {
    this.isClosed = true;
    this.sessions.push(...this.kept.values());
    this.kept.clear();
    return this.closeSessions();
  }
}
