import { ProblemError } from '../../../workspace/problem-error';
import type { Workspace } from '../../../workspace/workspace';
import type { TestFailure, Testing } from '../../testing';
import { findNode } from '../find-node';
import { loadReader } from '../parse';
import { findRunner, installCommand } from './find-runner';
import { NodeSession } from './node-session';
import { isPath } from './read-failure';
import { canOverlay, StagedFiles } from './staged-files';
import { detectsTests, holdsTests, supportsTests } from './test-files';

export const typescriptTesting: Testing = {
  holdsTests,
  holdsExamples: (text) => text.includes('import.meta.vitest'),
  supportsTests,
  detectsTests,
  canOverlay,
  loadsFilesInTurn: true,
  reloadsInTrials: true,
  runsInParallel(configuration, { settings }) {
    const text = `${configuration} ${settings.node.testArgs?.join(' ')}`;
    const serial =
      /runInBand|jest[^"\n]* -i\b|single(Thread|Fork)|globalSetup|file-?parallelism|(workers|concurrency)\W+1\b/i;
    return /\bmocha\b/.test(text) ? /\bparallel\b/.test(text) : !serial.test(text);
  },
  recordsBoundaries: true,
  async createRunner(workspace, file, signal) {
    const [runtime, readTree] = await Promise.all([findNode(workspace, signal), loadReader()]);
    const isTestFile = holdsTests(file, () => workspace.read(file) ?? '');
    const own = isTestFile ? findRunner(workspace, file) : undefined;
    const staged = new StagedFiles(workspace);
    return {
      close: () => staged.close(),
      async open(options) {
        // A source file has no runner of its own, so the tests that may reach it decide.
        const runner = own ?? findRunner(workspace, options.files[0]);
        const ending = AbortSignal.any([signal, options.signal ?? signal]);
        const overlay = options.overlay && options.stagesFiles ? staged.stage(options.overlay) : options.overlay;
        const session = new NodeSession(runtime, runner, readTree, { ...options, overlay, signal: ending });
        try {
          await session.load();
          const failure = session.loadResults[0]?.failure;
          // In containment the load is an experiment's, and its failure is the edit's.
          if (failure && session.tests.length === 0 && !options.containment) rejectBadSetup(workspace, failure);
          return session;
        } catch (error) {
          await session.close();
          throw error;
        }
      },
    };
  },
};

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
