import { basename } from 'node:path';

export const testFileName = /^(tests?(_.*)?|.*_tests?)\.py$/i;

export const holdsTests = (path: string, text: () => string): boolean =>
  testFileName.test(basename(path)) || (basename(path) !== 'conftest.py' && definesTests(text()));

/** A function such as `test_connection` may be the product's own, so it counts only if it checks something. */
const definesTests = (text: string) =>
  /^class \w+\(.*TestCase\b/m.test(text)
    ? /\bdef test/.test(text)
    : text
        .split(/^(?=def |async def |class )/m)
        .some((part) => /^((async )?def test_|class Test)/.test(part) && /\bassert|\bpytest\./.test(part));
