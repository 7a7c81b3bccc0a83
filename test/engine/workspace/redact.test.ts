import { expect, test } from 'vitest';
import { redactor } from '../../../engine/workspace/redact';

const secret = 'abcdefghijklmnopqrstuvwxyz0123456789';
const redact = redactor([secret, 'hunter22']);

test('every long piece of a secret is hidden, wherever it was cut', () => {
  for (let start = 0; start + 12 <= secret.length; start++) {
    expect(redact(`<${secret.slice(start, start + 12)}…${secret}>`)).toBe('<[secret]…[secret]>');
  }
});

test('a short secret is hidden whole, and other text is left alone', () => {
  expect(redact('hunter22 hunter abcdefgh')).toBe('[secret] hunter abcdefgh');
});
