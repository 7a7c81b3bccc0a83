import type { Testing } from '../../testing';
import { needsOtherRunner } from './find-runner';
import { NodeRunner } from './node-runner';
import { canOverlay } from './staged-files';
import { detectsTests, holdsTests, supportsTests } from './test-files';

export const typescriptTesting: Testing = {
  holdsTests,
  needsOtherRunner,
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
  createRunner: NodeRunner.create,
};
