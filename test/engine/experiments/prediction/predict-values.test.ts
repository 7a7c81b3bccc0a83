import { expect, test } from 'vitest';
import { classFrequencies, predictValues } from '../../../../engine/experiments/inputs/prediction/predict-values';
import {
  coarseClasses,
  coarseDistribution,
  valueClasses,
} from '../../../../engine/experiments/inputs/prediction/value-classes';
import { type UseKind, useKinds } from '../../../../engine/experiments/inputs/prediction/value-site';
import { markedSite } from './marked-site';

const total = (shares: number[]) => shares.reduce((a, b) => a + b, 0);

test.each<[string, UseKind, string]>([
  ['«zorp».append(1)', 'variable', 'list'],
  ['for key, value in «zorp».items():\n  pass', 'variable', 'dict'],
  ['print(«zorp».strip().lower())', 'variable', 'str'],
  ['for i in range(«zorp» - 1):\n  pass', 'variable', 'int'],
  ['«zorp»(1, 2)', 'variable', 'callable'],
  ['print(user.«file_name»)', 'attribute', 'str'],
  ['if job.«is_finished»():\n  pass', 'return', 'bool'],
  ['left, right = «zorp»(line)\n', 'return', 'tuple'],
  ['with store.«open»(path) as f:\n  pass', 'return', 'resource'],
])('the shipped weights read %j', (code, kind, expected) => {
  const shares = coarseDistribution(predictValues([markedSite(code, kind)])[0] ?? []);
  expect(coarseClasses[shares.indexOf(Math.max(...shares))]).toBe(expected);
});

test('gives a distribution for each site, however broken its text', () => {
  const texts = ['«»', ')]}«x»([{', '...«x»...', '"""«größe»"', '(.«x»', 'x = x = «x»', `${'('.repeat(1e5)}«x»`];
  const sites = texts.flatMap((text) => useKinds.map((kind) => markedSite(text, kind)));
  const distributions = [...predictValues(sites), ...useKinds.map((kind) => classFrequencies(kind))];
  expect(distributions).toHaveLength(sites.length + useKinds.length);
  for (const distribution of distributions) {
    expect(distribution).toHaveLength(valueClasses.length);
    expect(total(distribution)).toBeCloseTo(1, 3);
    expect(total(coarseDistribution(distribution))).toBeCloseTo(1, 3);
  }
});
