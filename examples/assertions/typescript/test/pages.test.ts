import { expect, it } from 'vitest';
import { pageCount } from '../src/pages';

it('gives a last, short page', () => {
  const pages = pageCount(25, 10);
  expect(pages).toBe(3);
});
