import fc from 'fast-check';
import { expect, test } from 'vitest';
import { editBetween } from '../../../engine/workspace/line-edits';
import { planEdit } from '../../../extension/workspace/plan-edit';

function apply(original: string, edited: string, text: string): string {
  const plan = planEdit(text, editBetween('a.py', original, edited), original);
  return plan.kind === 'refused' ? plan.reason : text.slice(0, plan.start) + plan.text + text.slice(plan.end);
}

/** Each word is a line, and `_` an empty one. */
const lines = (words: string) => words.replaceAll(' ', '\n').replaceAll('_', '');
const follow = (original: string, edited: string, current: string) =>
  apply(lines(original), lines(edited), lines(current));

test.each(['\n', '\r\n'])('replaces whole lines and keeps the ending %j', (ending) => {
  const text = (words: string) => lines(words).replaceAll('\n', ending);
  expect(apply(lines('é😀 b c d _'), lines('é😀 x y z d _'), text('é😀 b c d _'))).toBe(text('é😀 x y z d _'));
  expect(apply(lines('a b'), lines('a x'), text('new a b'))).toBe(text('new a x'));
  expect(apply(lines('a b c'), lines('a c'), text('a b c'))).toBe(text('a c'));
});

test.each([
  [
    'lines are deleted above, and its twin takes its number',
    '1 2 if high elif high end',
    '1 2 if low elif high end',
    'if high elif high end',
    'if low elif high end',
  ],
  [
    'lines are added above, and its twin takes its number',
    'if high elif high end',
    'if high elif low end',
    '1 2 if high elif high end',
    '1 2 if high elif low end',
  ],
  [
    'one neighbour is rewritten',
    'if high elif high end',
    'if low elif high end',
    'IF high elif high end',
    'IF low elif high end',
  ],
  [
    'code between a new import and a new test is edited',
    'i1 _ a b c _',
    'i1 i2 _ a b c _ test _',
    'i1 _ a B B c _',
    'i1 i2 _ a B B c _ test _',
  ],
  [
    'the same call is added above an assertion',
    't1 call end',
    't1 call assert end',
    't0 call more t1 call end',
    't0 call more t1 call assert end',
  ],
])('follows its place when %s', (_, original, edited, current, expected) => {
  expect(follow(original, edited, current)).toBe(lines(expected));
});

test.each([
  ['its line is rewritten', 'a b c', 'a x c', 'a B c', 'line 2 of a.py has changed'],
  ['one of its lines is gone', 'a b c d', 'a x d', 'a b d', 'lines 2–3 of a.py have changed'],
  [
    'its line is rewritten, and written anew elsewhere',
    'a high c d e',
    'a low c d e',
    'a mid c d high e',
    'has changed',
  ],
  [
    'its function is deleted, and a twin stays',
    'f if high g if high',
    'f if low g if high',
    'g if high',
    'line 3 of a.py',
  ],
  [
    'its function is copied',
    'f if high end',
    'f if low end',
    'f if high g if high end',
    'line 3 of a.py has become ambiguous',
  ],
  ['all around it is other code', 'a b high c', 'a b low c', 'a x high y', 'ambiguous'],
  ['the last test grows where a new one would start', 'a b _', 'a b _ test _', 'a b _ c _', 'changed'],
  ['a new file has got a text', '_', 'test _', 'mine _', 'changed'],
])('is refused when %s', (_, original, edited, current, why) => {
  expect(follow(original, edited, current)).toContain(why);
  expect(follow(original, edited, current)).toMatch(/^Not applied: .*\. Run again\.$/);
});

test('is refused if the text that it was made for is not known, even where its lines read the same', () => {
  const plan = planEdit('a\nb', editBetween('a.py', 'c\nb', 'c\nx'), undefined);
  expect(plan).toEqual({ kind: 'refused', reason: expect.stringContaining('a.py changed during the run') });
});

test('does not make an edit twice, even one that only adds lines, has a twin or has moved', () => {
  const made = 'This edit is already in a.py.';
  expect(follow('a b _', 'a x _', 'a x _')).toBe(made);
  expect(follow('a b _', 'a b c _', 'a b c _')).toBe(made);
  expect(follow('a b c b', 'a x c b', '1 2 a x c b')).toBe(made);
});

test('among functions that differ only in their names, no other than its own is ever edited', () => {
  const body = (name: number, result = 'high') => `def${name} if ${result} else high _`;
  const names = fc.array(fc.nat(7), { minLength: 1, maxLength: 6 }).map((each) => [...new Set(each)]);
  let followed = 0;
  fc.assert(
    fc.property(names, names, ([own = 0, ...others], now) => {
      const text = (all: number[], result?: string) =>
        all.map((name) => body(name, name === own ? result : undefined)).join(' ');
      const before = [own, ...others].sort();
      const result = follow(text(before), text(before, 'low'), text(now.toSorted()));
      if (result.includes('a.py')) return;
      followed++;
      // A function that stands where its own stood, with the same body, is that function under a new name.
      if (now.includes(own)) expect(result).toBe(lines(text(now.toSorted(), 'low')));
      else
        for (const other of others.filter((each) => now.includes(each))) expect(result).toContain(lines(body(other)));
    }),
    { seed: 1, numRuns: 2000 },
  );
  expect(followed).toBeGreaterThan(300);
});
