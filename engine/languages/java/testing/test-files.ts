import { basename } from 'node:path';

const testFileName = /^(Test[A-Z_]\w*|\w*(Tests?|TestCase|[a-z\d]IT))\.java$/;
const testMark = /^[^/*\n]*@(\w+\.)*(\w*Test|TestFactory|TestTemplate|Theory)\b|\bextends\s+(\w+\.)*TestCase\b/m;
const inMain = /(^|[\\/])src[\\/]main[\\/]/;
const testFolder = /(^|\/)(src\/(it|\w*[Tt]est\w*)|tests?)\//;

/** A class may have no test of its own, and inherit them all. */
export const holdsTests = (path: string, text: () => string): boolean =>
  testMark.test(text()) || (testFileName.test(basename(path)) && !inMain.test(path) && /\bextends\b/.test(text()));

export const supportsTests = (path: string): boolean =>
  !inMain.test(path) && (testFolder.test(path) || testFileName.test(basename(path)));
