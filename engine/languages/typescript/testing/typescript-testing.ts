import { ProblemError } from '../../../workspace/problem-error';
import type { Testing } from '../../testing';
import { findNode } from '../find-node';
import { loadReader } from '../parse';
import { findRunner, installCommand } from './find-runner';
import { NodeSession } from './node-session';
import { detectsTests, holdsTests, supportsTests } from './test-files';

export const typescriptTesting: Testing = {
  holdsTests,
  holdsExamples: (text) => text.includes('import.meta.vitest'),
  supportsTests,
  detectsTests,
  async createRunner(workspace, file, signal) {
    const [runtime, readTree] = await Promise.all([findNode(workspace, signal), loadReader()]);
    const isTestFile = holdsTests(file, () => workspace.read(file) ?? '');
    const own = isTestFile ? findRunner(workspace, file) : undefined;
    return {
      async open(options) {
        // A source file has no runner of its own, so the tests that may reach it decide.
        const runner = own ?? findRunner(workspace, options.files[0]);
        const ending = AbortSignal.any([signal, options.signal ?? signal]);
        const session = new NodeSession(runtime, runner, readTree, { ...options, signal: ending });
        try {
          await session.load();
          const { missingModule, stack = [] } = session.loadResults[0]?.failure ?? {};
          if (missingModule && session.tests.length === 0 && !options.containment) {
            const frame = stack.at(-1);
            const place = frame ? ` at ${workspace.relative(frame.file)}:${frame.line}` : '';
            const cure = /^([./]|[A-Z]:)/.test(missingModule)
              ? 'Correct the path, or build the file first.'
              : `Run ${installCommand(workspace)}. If it is an alias, check the test runner's configuration.`;
            throw new ProblemError(
              'missing-module',
              `The tests fail at import${place}: ${missingModule} cannot be found.`,
              cure,
            );
          }
          return session;
        } catch (error) {
          await session.close();
          throw error;
        }
      },
    };
  },
};
