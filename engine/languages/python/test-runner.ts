import { existsSync, readFileSync } from 'node:fs';
import { isUtf16 } from '../../workspace/decode';
import { ProblemError } from '../../workspace/problem-error';
import type { Workspace } from '../../workspace/workspace';
import { ProbeSession, testEventSchema } from '../probe-session';
import type { SessionOptions, TestRunner, TestSession } from '../testing';
import { chooseRunner, pytestNotes, type RunnerChoice } from './choose-runner';
import { claimDatabaseSlot, type DatabaseSlot } from './database-slot';
import { interpreterCure } from './interpreter';
import { findRuntime, type PythonRuntime, startProbe, startupProblem } from './start-probe';

const startupSeconds = 60;

export async function createPythonRunner(workspace: Workspace, file: string, signal: AbortSignal): Promise<TestRunner> {
  if (!workspace.unsaved.has(file) && isUtf16(readFileSync(file))) {
    const cause = `${workspace.relative(file)} is saved as UTF-16, which Python cannot read.`;
    throw new ProblemError('bad-encoding', cause, 'Save it as UTF-8.');
  }
  const runtime = await findRuntime(workspace, signal);
  // One runner serves every session, since each has its own names for the tests.
  const choice = chooseRunner(runtime, file);
  return {
    async open(options) {
      const database = claimDatabaseSlot();
      try {
        return await openSession(
          runtime,
          choice,
          database,
          options,
          AbortSignal.any([signal, options.signal ?? signal]),
        );
      } catch (error) {
        await database.release();
        throw error;
      }
    },
  };
}

/** Starts the probe's testing service, and waits for it to say which Python it is in. */
export async function startTesting(
  runtime: PythonRuntime,
  runner: RunnerChoice & { databaseSlot?: number },
  options: SessionOptions,
  signal?: AbortSignal,
) {
  const { workspace } = runtime;
  const request = {
    service: 'testing',
    seed: options.seed,
    files: options.files,
    recording: options.recording,
    ...runner,
    testArgs: workspace.settings.python.testArgs ?? [],
    exactTrials: options.hasExactTrials,
    overlay: Object.fromEntries([
      ...[...workspace.unsaved].filter(([path]) => path.endsWith('.py') || existsSync(path)),
      ...(options.overlay ?? []),
    ]),
    load: { record: 'nothing', testSeconds: Math.max(workspace.settings.budgets.testSeconds, 10), ...options.load },
  };
  const probe = startProbe(runtime, testEventSchema, { request, containment: options.containment, signal });
  const first = await probe.next(startupSeconds);
  if (first.kind === 'message' && first.message.event === 'hello') return { probe, hello: first.message, request };
  await probe.kill();
  throw startupProblem(runtime.interpreter, first.kind === 'ended' ? first.ending : undefined, probe.output);
}

async function openSession(
  runtime: PythonRuntime,
  choice: RunnerChoice,
  database: DatabaseSlot,
  options: SessionOptions,
  signal: AbortSignal,
): Promise<TestSession> {
  const { probe, hello, request } = await startTesting(
    runtime,
    { ...choice, databaseSlot: database.slot },
    options,
    signal,
  );
  const { path, foundBy } = runtime.interpreter;
  const [folder, envFile] = [runtime.workspace.relative(runtime.cwd) || '.', runtime.environment.file];
  const environment = { runtime: `Python ${hello.version}`, path, foundBy, folder, envFile, framework: '' };
  const session = new ProbeSession(probe, environment, { parseDump, afterClose: database.release });
  try {
    const wantsPytest = hello.framework === 'pytest';
    const loaded = (hello.hasPytest || !wantsPytest) && (await session.load(request.load.testSeconds));
    const importsPytest = session.loadResults.some(({ failure }) => failure?.missingModule === 'pytest');
    const foundNothing = session.tests.length === 0 && session.loadResults.length === 0;
    if (!hello.hasPytest && (wantsPytest || importsPytest || (foundNothing && choice.frameworks.includes('pytest')))) {
      const cause = `pytest is not installed for ${path} (found by ${foundBy}), and unittest cannot run these tests.`;
      throw new ProblemError(
        'no-pytest',
        cause,
        `Run \`${path} -m pip install pytest\`, or choose another Python. ${interpreterCure}`,
      );
    }
    if (!loaded) {
      const cause = `The test runner stopped before it reached the tests:\n${session.output().split('\n').slice(-12).join('\n')}`;
      throw new ProblemError(
        'runner-failed',
        cause,
        `Check the project's ${hello.framework} configuration, and \`python.testArgs\` in inquest.json.`,
      );
    }
    if (wantsPytest) session.notes.push(...pytestNotes(runtime.workspace, options.files));
    return session;
  } catch (error) {
    await probe.kill();
    throw error;
  }
}

/** Reads the stack that faulthandler prints when the interpreter crashes or native code hangs. */
function parseDump(output: string) {
  const threads = output.split(/^(?=(?:Current thread|Thread) 0x)/m).slice(1);
  const thread = threads.find((each) => each.startsWith('Current')) ?? threads.at(-1) ?? '';
  const frames = [...thread.matchAll(/^ {2}File "(.+)", line (\d+) in (.+)$/gm)];
  return {
    timedOut: /^Timeout \(/m.test(output),
    stack: frames.reverse().map(([, file = '', line, name = '']) => ({ file, line: Number(line), name })),
  };
}
