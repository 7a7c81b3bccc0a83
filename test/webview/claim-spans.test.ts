import { expect, test } from 'vitest';
import type { Claim } from '../../engine/reports/investigation';
import { claimSpans } from '../../webview/explain/claim-spans';

const claim = (start: number, end: number, status: Claim['status'] = 'contradicted'): Claim => ({
  kind: 'value',
  start,
  end,
  status,
});
const marked = (...claims: Claim[]) =>
  claimSpans({ text: '0123456789', claims })
    .map(({ text, doubts }) => (doubts.length > 0 ? `[${text}:${doubts.length}]` : text))
    .join('');

test('marks only the claims that do not hold, in any order', () => {
  expect(marked(claim(6, 8, 'unsupported'), claim(3, 5, 'holds'), claim(0, 2))).toBe('[01:1]2345[67:1]89');
});

test('overlapping claims share a mark', () => {
  expect(marked(claim(1, 5), claim(2, 3), claim(4, 7))).toBe('0[123456:3]789');
});

test('offsets outside the text lose none of it', () => {
  expect(marked(claim(-1, 2), claim(4, 4), claim(8, 99), claim(20, 30))).toBe('01234567[89:1]');
});

test('a mark takes in the backticks round what it cites', () => {
  const spans = claimSpans({ text: '`a` or `b.c` or `d`', claims: [claim(10, 11)] });
  expect(spans.map(({ text }) => text)).toEqual(['`a` or ', '`b.c`', ' or `d`']);
});
