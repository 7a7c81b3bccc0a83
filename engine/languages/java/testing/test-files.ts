import { basename } from 'node:path';
import { isInside, portablePath } from '../../../workspace/paths';
import type { JavaProject } from '../build/java-project';
import { buildPatterns } from '../build/sources';

const testFileName = /^(Test[A-Z_]\w*|\w*(Tests?|TestCase|[a-z\d]IT))\.java$/;
const testMark = /^[^/*\n]*@(\w+\.)*(\w*Test|TestFactory|TestTemplate|Theory)\b|\bextends\s+(\w+\.)*TestCase\b/m;
const inMain = /(^|[\\/])src[\\/]main[\\/]/;
const testFolder = /(^|\/)(src\/(it|\w*[Tt]est\w*)|tests?)\//;

/** A class may have no test of its own, and inherit them all. */
export const holdsTests = (path: string, text: () => string): boolean =>
  testMark.test(text()) || (testFileName.test(basename(path)) && !inMain.test(path) && /\bextends\b/.test(text()));

export const supportsTests = (path: string): boolean =>
  !inMain.test(path) && (testFolder.test(path) || testFileName.test(basename(path)));

/** False for a file that the build passes over, such as an integration test, which may touch a real service. */
export function isRunByBuild({ tool, testRoots, testPatterns }: JavaProject, file: string): boolean {
  const root = testRoots.find((each) => isInside(file, each));
  if (!root) return tool === 'no build';
  const bare = (name: string) => name.trim().replace(/\.(java|class|\*)$/, '');
  const matches = (patterns: string[]) => {
    const anywhere = patterns.flatMap((each) => each.split(',')).map((each) => `**/${bare(each).replaceAll('.', '/')}`);
    return buildPatterns(anywhere).ignores(bare(portablePath(root, file)));
  };
  const { includes, excludes } = testPatterns;
  return (includes.length === 0 || matches(includes)) && !matches(excludes);
}
