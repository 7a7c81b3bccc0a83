import { readdirSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import { foldersUpFrom } from '../../../workspace/paths';
import { ProblemError } from '../../../workspace/problem-error';
import type { Workspace } from '../../../workspace/workspace';
import type { RunnerOptions, SessionOptions, TestFailure, TestRunner, TestSession } from '../../testing';
import { findNode, type NodeRuntime } from '../find-node';
import { loadReader, type ReadTree } from '../parse';
import { type FoundRunner, findRunner, installCommand } from './find-runner';
import { NodeSession } from './node-session';
import { isPath } from './read-failure';
import { SpareProbes } from './spare-probes';
import { StagedFiles } from './staged-files';
import { holdsTests } from './test-files';

export class NodeRunner implements TestRunner {
  private readonly staged: StagedFiles;

  private constructor(
    private readonly runtime: NodeRuntime,
    private readonly readTree: ReadTree,
    private readonly signal: AbortSignal,
    /** A source file has no runner of its own, so the tests that may reach it decide. */
    private readonly own: FoundRunner | undefined,
    private readonly spares: SpareProbes | undefined,
  ) {
    this.staged = new StagedFiles(runtime.workspace);
  }

  static async create(
    workspace: Workspace,
    file: string,
    signal: AbortSignal,
    { keepsSpares, earlier }: RunnerOptions = {},
  ): Promise<NodeRunner> {
    const [runtime, readTree] = await Promise.all([findNode(workspace, signal), loadReader()]);
    const own = holdsTests(file, () => workspace.read(file) ?? '') ? findRunner(workspace, file) : undefined;
    const spares = keepsSpares ? new SpareProbes() : undefined;
    const left = earlier?.runner instanceof NodeRunner ? earlier.runner.spares : undefined;
    if (own && earlier && left && earlier.changed.every((path) => isOnlyAModule(workspace, own, path)))
      spares?.inherit(left, earlier.changed);
    return new NodeRunner(runtime, readTree, signal, own, spares);
  }

  async open(options: SessionOptions): Promise<TestSession> {
    const { runtime, readTree, signal, spares } = this;
    const runner = this.own ?? findRunner(runtime.workspace, options.files[0]);
    const ending = AbortSignal.any([signal, options.signal ?? signal]);
    const overlay = options.overlay && options.stagesFiles ? this.staged.stage(options.overlay) : options.overlay;
    // Jest runs the tests in the probe itself, and edited code gets a process that no other has run in.
    const isFit = runner.framework === 'vitest' || (runner.framework === 'jest' && !options.containment);
    // A layer keeps what an earlier session wrote.
    const mayShare = isFit && !options.containment?.sandbox?.layered;
    const parts = { runtime, runner, readTree, lifetime: signal, spares: mayShare ? spares : undefined };
    const session = new NodeSession(parts, { ...options, overlay, signal: ending });
    try {
      await session.load();
      const failure = session.loadResults[0]?.failure;
      // In containment the load is an experiment's, and its failure is the edit's.
      if (failure && session.tests.length === 0 && !options.containment) rejectBadSetup(runtime.workspace, failure);
      return session;
    } catch (error) {
      await session.close();
      throw error;
    }
  }

  async close(): Promise<void> {
    await this.spares?.close();
    await this.staged.close();
  }
}

/** Whether a loaded runner needs only to compile this file again. */
function isOnlyAModule(workspace: Workspace, { framework, cwd }: FoundRunner, path: string): boolean {
  // ts-jest would not check the types of the file's users again.
  if (!(framework === 'jest' ? /\.[cm]?jsx?$/ : /\.[cm]?[jt]sx?$/).test(path)) return false;
  const configuration = foldersUpFrom(cwd, workspace.root).flatMap((folder) =>
    readdirSync(folder).flatMap((name) => (/\.(config|workspace)\.\w+$/.test(name) ? join(folder, name) : [])),
  );
  const imported = `/${basename(path, extname(path))}`;
  return !configuration.some((each) => each === path || workspace.read(each)?.includes(imported));
}

/** A failure at import that is no fault in the code, but something that the project lacks. */
function rejectBadSetup(workspace: Workspace, { missingModule, stack, message }: TestFailure): void {
  if (/Unknown file extension "\.[cm]?tsx?"/.test(message)) {
    const cure =
      'Install tsx, or name the loader that the project uses with `--import` in `node.testArgs` in inquest.json.';
    throw new ProblemError('no-loader', 'This Node cannot load TypeScript by itself, and no loader was found.', cure);
  }
  if (!missingModule) return;
  const frame = stack.at(-1);
  const place = frame ? ` at ${workspace.relative(frame.file)}:${frame.line}` : '';
  if (missingModule.includes('\uFFFD')) {
    const cause = `The import of ${missingModule}${place} is not saved as UTF-8, which Node needs.`;
    throw new ProblemError('bad-encoding', cause, 'Save the file as UTF-8.');
  }
  const cure = isPath(missingModule)
    ? 'Correct the path, or build the file first.'
    : `Run ${installCommand(workspace)}. If it is an alias, check the test runner's configuration.`;
  throw new ProblemError('missing-module', `The tests fail at import${place}: ${missingModule} cannot be found.`, cure);
}
