import { basename } from 'node:path';
import type { Testing } from '../../testing';
import { createJavaRunner } from './test-runner';

const testFileName = /^(Test[A-Z_]\w*|\w*(Tests?|TestCase|[a-z\d]IT))\.java$/;
const testMark = /^[^/*\n]*@(\w+\.)*(\w*Test|TestFactory|TestTemplate|Theory)\b|\bextends\s+(\w+\.)*TestCase\b/m;
const inMain = /(^|[\\/])src[\\/]main[\\/]/;
const testFolder = /(^|\/)(src\/(it|\w*[Tt]est\w*)|tests?)\//;

export const javaTesting: Testing = {
  // A class may have no test of its own, and inherit them all.
  holdsTests: (path, text) =>
    testMark.test(text()) || (testFileName.test(basename(path)) && !inMain.test(path) && /\bextends\b/.test(text())),
  holdsExamples: () => false,
  supportsTests: (path) => !inMain.test(path) && (testFolder.test(path) || testFileName.test(basename(path))),
  detectsTests: (code) => /\b(junit|surefire|getStackTrace|StackWalker)\b/.test(code),
  createRunner: createJavaRunner,
};
