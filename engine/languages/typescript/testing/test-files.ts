import { basename } from 'node:path';
import { foldersUpFrom } from '../../../workspace/paths';

const testFileName = /([._-](test|spec)|^test(-.*)?)\.[cm]?[jt]sx?$/;
const testFolderName = /^(__)?(tests?|specs?|mocks|fixtures)(__)?$/;
const setupFileName = /^((jest|vitest|mocha)\.(setup|config)|setup-?tests?|test-?(setup|utils?|helpers?))\b/i;
const declaration = /(?<![\w.$])(describe|suite|it|test)(\.\w+)*\s*[(`]/;
const runnerImport = /['"](node:test|vitest|@jest\/globals|mocha)['"]/;

export function holdsTests(path: string, text: () => string): boolean {
  const name = basename(path);
  if (/\.(test|spec)\.\w+$/.test(name)) return true;
  const inTestFolder = foldersUpFrom(path)
    .slice(1, 5)
    .some((folder) => testFolderName.test(basename(folder)));
  const code = text();
  return declaration.test(code) && (testFileName.test(name) || inTestFolder || runnerImport.test(code));
}

/** Among the sources, a folder named `spec` more often holds a specification's code than tests. */
export const supportsTests = (path: string): boolean =>
  testFileName.test(basename(path)) ||
  setupFileName.test(basename(path)) ||
  path
    .replace(/^((?:.*\/)?(?:src|lib)\/(?:.*\/)?)specs?\//, '$1')
    .split('/')
    .some((folder) => testFolderName.test(folder));

export const detectsTests = (code: string): boolean =>
  /\b(jest|vitest|vi\.\w+|VITEST\w*|JEST_\w+|NODE_TEST_CONTEXT|NODE_ENV|expect\.getState|Error\(\)\.stack)\b/.test(
    code,
  );
