import { expect, test } from 'vitest';
import { followSpan } from '../../../extension/run/follow-span';

const span = { startLine: 2, startColumn: 2, endLine: 4, endColumn: 3 };
const follow = (after: string) => followSpan(span, 'aa\nbb\ncc\ndd\nee', after.replaceAll(' ', '\n'));

test.each([
  ['no edit', 'aa bb cc dd ee', span],
  ['lines added above and below', 'xx aa yy bb cc dd zz ee', { ...span, startLine: 4, endLine: 6 }],
  ['a line added inside', 'aa bb cc xx dd ee', { ...span, endLine: 5 }],
  ['the last line made longer', 'aa bb cc dddd ee', { startLine: 2, startColumn: 2, endLine: 4 }],
  ['the last line split in two', 'aa bb cc d1 d2 ee', { startLine: 2, startColumn: 2, endLine: 5 }],
  ['the first line and the one above it edited', 'ax bx cc dd ee', { startLine: 2, endLine: 4, endColumn: 3 }],
  ['the last line deleted', 'aa bb cc ee', { startLine: 2, startColumn: 2, endLine: 3 }],
])('follows %s', (_, after, expected) => {
  expect(follow(after)).toEqual(expected);
});

test('takes no notice of line endings', () => {
  expect(followSpan(span, 'aa\r\nbb\r\ncc\r\ndd', 'aa\nbb\ncc\ndd')).toEqual(span);
});
