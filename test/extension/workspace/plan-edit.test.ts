import { expect, test } from 'vitest';
import { planEdit } from '../../../extension/workspace/plan-edit';

function apply(text: string, startLine: number, endLine: number, before: string, after: string): string {
  const plan = planEdit(text, { location: { file: 'a.py', startLine, endLine }, before, after });
  return plan.kind === 'refused' ? plan.reason : text.slice(0, plan.start) + plan.text + text.slice(plan.end);
}

test.each(['\n', '\r\n'])('replaces whole lines and keeps the ending %j', (ending) => {
  const text = (...lines: string[]) => lines.join(ending);
  expect(apply(text('é😀', 'b', 'c', 'd', ''), 2, 3, 'b\nc', 'x\ny\nz')).toBe(text('é😀', 'x', 'y', 'z', 'd', ''));
  expect(apply(text('a', 'b'), 2, 2, 'b', 'x')).toBe(text('a', 'x'));
  expect(apply(text('a', 'b', 'c'), 1, 2, 'a\nb', 'a')).toBe(text('a', 'c'));
});

test('refuses lines that have changed, moved or gone', () => {
  expect(apply('a\nB\n', 2, 2, 'b', 'x')).toContain('line 2 of a.py has changed');
  expect(apply('\na\nb\n', 1, 2, 'a\nb', 'x')).toContain('lines 1–2 of a.py have changed');
  expect(apply('a', 5, 5, '', 'x')).toContain('has changed');
});

test('does not make an edit twice, even one that only adds lines', () => {
  expect(apply('a\nx\n', 2, 2, 'b', 'x')).toBe('This edit is already in a.py.');
  expect(apply('a\nb\nc\n', 2, 2, 'b', 'b\nc')).toBe('This edit is already in a.py.');
});
