import { describe, expect, test } from 'vitest';
import { commitAll, makeProject, writeFiles } from '../../../support/project';
import { blockProjects } from './block-projects';
import { rewritten } from './merging';

describe("a twin's edit", () => {
  const followed = (
    language: keyof typeof blockProjects,
    file: string,
    line: number,
    edit: (text: string) => string,
  ) => {
    const files: Record<string, string> = blockProjects[language];
    const cwd = makeProject(files);
    commitAll(cwd);
    writeFiles(cwd, { [file]: edit(files[file] ?? '') });
    return rewritten(cwd, 'follow', `${file}:${line}`);
  };

  test('is made in the names of its sibling', async () => {
    expect(
      await followed('python', 'a.py', 6, (text) =>
        text.replace('row > 0:', 'row > 0:\n            row = min(row, 1000)'),
      ),
    ).toContain(
      '        if entry is not None and entry > 0:\n            entry = min(entry, 1000)\n            kept.append(',
    );
    expect(await followed('typescript', 'a.ts', 5, (text) => text.replace('row > 0', 'row >= 0'))).toContain(
      '(entry) && entry >= 0) kept.push(',
    );
    expect(
      await followed('java', 'Reports.java', 6, (text) => text.replace('high, row / 100', 'high, row / 10')),
    ).toContain('top = Math.max(top, entry / 10);');
  });

  test('is refused if it needs what the sibling lacks', async () => {
    expect(await followed('python', 'a.py', 6, (text) => text.replace('row > 0', 'row > len(title)'))).toBe(
      'unsafe-edit: The edit uses `title`, which chart does not have.',
    );
  });
});
