import type { Testing } from '../../testing';
import { holdsTests, supportsTests } from './test-files';
import { createJavaRunner } from './test-runner';

export const javaTesting: Testing = {
  holdsTests,
  supportsTests,
  holdsExamples: () => false,
  detectsTests: (code) => /\b(junit|surefire|getStackTrace|StackWalker)\b/.test(code),
  canOverlay: (path) => path.endsWith('.java'),
  recordsBoundaries: true,
  createRunner: createJavaRunner,
};
