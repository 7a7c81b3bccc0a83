import { expect, test } from 'vitest';
import { applyEdit, editBetween, hunksBetween, undoHunks } from '../../../engine/workspace/line-edits';

/** Every text of one to four lines over two letters, which holds each way for lines to repeat. */
const texts = [1, 2, 3, 4].flatMap((length) =>
  Array.from({ length: 2 ** length }, (_, bits) => [...bits.toString(2).padStart(length, '0')].join('\n')),
);
const pairs = texts.flatMap((from) => texts.filter((to) => to !== from).map((to) => [from, to] as const));

test('the edit between two texts turns one into the other', () => {
  for (const [from, to] of pairs) expect(applyEdit(from, editBetween('f', from, to))).toBe(to);
});

test('undoing every hunk gives the earlier text', () => {
  for (const [from, to] of pairs) expect(undoHunks(to, hunksBetween(from, to))).toBe(from);
});

test('an edit is refused when its lines have changed', () => {
  expect(applyEdit('a\nx\nc', editBetween('f', 'a\nb\nc', 'a\nB\nc'))).toBeUndefined();
});
