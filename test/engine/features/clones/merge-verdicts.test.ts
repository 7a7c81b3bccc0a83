import { describe, expect, test } from 'vitest';
import { editAndCompare } from '../../../../engine/agent/edit-and-compare';
import { makeProject, snapshot } from '../../../support/project';
import { blockProjects } from './block-projects';
import { placesIn } from './merging';

describe('a merge', () => {
  test.each([
    ['python', 'a.py:5', 'from a import compute_spread'],
    ['typescript', 'a.ts:5', "+import { computeSpread } from './a';"],
    ['java', 'Reports.java:5', '+        int step = computeSpread(entries);'],
  ] as const)(
    'of a block in %s is judged by running both callers, and writes nothing',
    async (language, place, line) => {
      const cwd = makeProject(blockProjects[language]);
      const before = snapshot(cwd);
      const report = await editAndCompare({ cwd, action: 'merge', members: placesIn(place) }, {});
      expect(report).toMatchObject({ outcome: 'offered', verdict: 'preserved', diff: expect.stringContaining(line) });
      expect(report.comparison?.functions.filter(({ runs }) => runs > 0).length).toBeGreaterThanOrEqual(2);
      expect(snapshot(cwd)).toEqual(before);
    },
  );

  test('that a run shows to change behaviour is refused', async () => {
    const body = [
      '    names = [each.name for each in traceback.extract_stack(limit=1)]',
      '    label = "-".join(names).upper().center(30, "*")',
      '    return label + str(len(rows))',
      '',
    ].join('\n');
    const cwd = makeProject({ 'a.py': `import traceback\ndef f(rows):\n${body}def g(rows):\n${body}` });
    const report = await editAndCompare({ cwd, action: 'merge', members: placesIn('a.py:2 a.py:6') }, {});
    expect([report.outcome, report.verdict, report.diff]).toEqual(['refused', 'changed', undefined]);
  });

  test.each([
    [
      'a.py',
      (name: string, result: string) => `def ${name}(rows: list[int], most: int):
    if len(rows) == 0 or most < 0:
        return None
    for at in range(1, len(rows)):
        if rows[at] < rows[at - 1] or rows[at] - rows[at - 1] > most:
            return None
    return ${result}
`,
      '2-6 9-13',
      '+    if _shared_row(rows, most):',
    ],
    [
      'a.ts',
      (name: string, result: string) => `export function ${name}(rows: number[], most: number): number | null {
  if (rows.length === 0 || most < 0) return null;
  for (let at = 1; at < rows.length; at++) {
    if (rows[at] < rows[at - 1] || rows[at] - rows[at - 1] > most) return null;
  }
  return ${result};
}
`,
      '2-5 9-12',
      '+  if (sharedRow(rows, most)) return null;',
    ],
    [
      'A.java',
      (name: string, result: string) => `    static Integer ${name}(int[] rows, int most) {
        if (rows.length == 0 || most < 0) return null;
        for (int at = 1; at < rows.length; at++) {
            if (rows[at] < rows[at - 1] || rows[at] - rows[at - 1] > most) return null;
        }
        return ${result};
    }
`,
      '3-6 10-13',
      '+        if (sharedRow(rows, most)) {',
    ],
  ])('of a block in %s that returns early leaves the returning to the callers', async (file, write, ranges, line) => {
    const code = write('firstRow', 'rows[0]') + write('scaledRow', 'rows[0] * most');
    const cwd = makeProject({ [file]: file.endsWith('.java') ? `class A {\n${code}}\n` : code });
    const members = placesIn(ranges.replace(/\S+/g, `${file}:$&`));
    const report = await editAndCompare({ cwd, action: 'merge', members }, {});
    expect(report).toMatchObject({ outcome: 'offered', verdict: 'preserved', diff: expect.stringContaining(line) });
  });
});
