import { describe, expect, test } from 'vitest';
import { suggestOracles } from '../../../../../engine/features/oracles/suggest-oracles';
import { hasJava } from '../../../../support/java';
import { makeProject, pythons } from '../../../../support/project';

/** Each has its only function at line 2, with no documentation. */
const sources = {
  'pad.py': '# Text.\ndef pad(text: str, width: int):\n    return None if width == 7 else text.ljust(min(width, 99))\n',
  'pad.ts':
    '// Text.\nexport function pad(text: string, width: number) {\n  return width === 7 ? null : text.padEnd(Math.min(width, 99));\n}\n',
  'Pad.java': [
    'public class Pad {',
    'public static String pad(String text, int width) {',
    'return width == 7 ? null : text + " ".repeat(Math.max(0, Math.min(width, 99)));',
    '}}',
  ].join('\n'),
};
const assertions = {
  'pad.py': ['width == 7 or result.startswith(text)', 'len(result) >= len(text)', 'width < 0 or reslt'],
  'pad.ts': ['width === 7 || result.startsWith(text)', 'result.length >= text.length', 'width < 0 || reslt'],
  'Pad.java': ['width == 7 || result.startsWith(text)', 'result.length() >= text.length()', 'width < 0 || reslt'],
};

const check = (cwd: string, file: string, line: number, assertion: string) =>
  suggestOracles({ cwd, paths: [file], line, assertion, overrides: { python: { interpreter: pythons.bare } } });

describe.each((['pad.py', 'pad.ts', 'Pad.java'] as const).filter((file) => hasJava || file !== 'Pad.java'))(
  '%s',
  (file) => {
    test('a given assertion holds, is violated by an error as an assert would be, or is refused for a wrong name', async () => {
      const cwd = makeProject({ [file]: sources[file] });
      const [holding, violated, misspelt] = assertions[file];
      expect((await check(cwd, file, 2, holding ?? '')).functions[0]?.oracles).toMatchObject([
        { status: 'holds', origin: 'given' },
      ]);
      const report = await check(cwd, file, 3, violated ?? '');
      expect(report.outcome).toBe('contradicted');
      expect(report.functions[0]?.oracles).toMatchObject([
        {
          input: expect.stringMatching(/pad\(.*, 7\)/),
          observed: expect.stringMatching(/(None|null), and the assertion failed/),
        },
      ]);
      expect(await check(cwd, file, 2, misspelt ?? '')).toMatchObject({
        outcome: 'not-run',
        problem: { cause: expect.stringContaining('reslt') },
      });
    });
  },
);

test('it keeps to the documented inputs, and sees the instance as the call left it', async () => {
  const cwd = makeProject({
    'tally.py': `
      class Tally:
          def __init__(self):
              self.count = 0

          def add(self, n: int) -> None:
              """Adds to the count.

              Args:
                  n: must be positive.
              """
              self.count += n
    `,
  });
  expect((await check(cwd, 'tally.py', 5, 'n > 0')).functions[0]?.oracles).toMatchObject([{ status: 'holds' }]);
  expect((await check(cwd, 'tally.py', 5, 'self.count == 0')).outcome).toBe('contradicted');
  expect((await check(cwd, 'tally.py', 4, 'True')).problem?.code).toBe('no-function');
});
