import { expect, test } from 'vitest';
import { commandLine, diffLines, lineRanges, percent } from '../../webview/parts/text';

test('a diff loses its headers, far context and common indentation, but no line that looks like a header', () => {
  const diff = '--- a/x.py\n+++ b/x.py\n@@ -1,3 +1,3 @@\n \n     if a:\n-        b\n+        c\n\\ No newline\n';
  expect(diffLines(diff)).toEqual([
    { kind: 'kept', text: 'if a:' },
    { kind: 'removed', text: '    b' },
    { kind: 'added', text: '    c' },
  ]);
  expect(diffLines('@@ -1 +1 @@\n---i\n+++i').map(({ text }) => text)).toEqual(['--i', '++i']);
});

test('a command quotes what a shell would read', () => {
  expect(commandLine(['explain', 'a/b.py::t', "t[it's $x]", ''])).toBe(`explain a/b.py::t 't[it'\\''s $x]' ''`);
});

test('a share never rounds to a certainty', () => {
  expect([0, 0.001, 0.5, 0.999, 1].map(percent)).toEqual(['0%', '<1%', '50%', '99%', '100%']);
});

test('lines that follow each other become ranges', () => {
  expect([[4], [1, 2, 3, 7, 9, 10]].map(lineRanges)).toEqual(['line 4', 'lines 1–3, 7, 9–10']);
});
