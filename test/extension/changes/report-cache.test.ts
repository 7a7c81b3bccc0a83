import { expect, test } from 'vitest';
import { ReportCache } from '../../../extension/changes/report-cache';

test('drops the report that was used longest ago', () => {
  const cache = new ReportCache<number>(2);
  cache.set('a.py', 'x', 1);
  cache.set('a.py', 'y', 2);
  cache.get('a.py', 'x');
  cache.set('a.py', 'z', 3);
  expect(['x', 'y', 'z'].map((key) => cache.get('a.py', key))).toEqual([1, undefined, 3]);
});

test('a change to one file drops the reports on the others', () => {
  const cache = new ReportCache<number>();
  cache.set('a.py', 'x', 1);
  cache.set('b.py', 'x', 2);
  cache.keepOnly('b.py');
  expect([cache.get('a.py', 'x'), cache.get('b.py', 'x')]).toEqual([undefined, 2]);
});
