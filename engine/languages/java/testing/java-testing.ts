import type { Testing } from '../../testing';
import { resourceName } from './layers';
import { holdsTests, supportsTests } from './test-files';
import { createJavaRunner } from './test-runner';

export const javaTesting: Testing = {
  holdsTests,
  supportsTests,
  holdsExamples: () => false,
  detectsTests: (code) => /\b(junit|surefire|getStackTrace|StackWalker)\b/.test(code),
  canOverlay: (path) => path.endsWith('.java') || resourceName(path) !== undefined,
  reloadsInTrials: true,
  runsInParallel: (configuration) => /<forkCount>(?![01]<)|maxParallelForks(?!\W+1\b)/.test(configuration),
  recordsBoundaries: true,
  createRunner: createJavaRunner,
};
