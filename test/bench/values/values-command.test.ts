import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { accuracyCells } from '../../../bench/values/accuracy';
import { fitNetwork } from '../../../bench/values/fit-network';
import { asFragment, type RecordedSite } from '../../../bench/values/recorded-sites';
import { trainValuesCommand } from '../../../bench/values/train-command';
import { buildTrainingSet } from '../../../bench/values/training-set';
import { valuesCommand } from '../../../bench/values/values-command';
import { readValueWeights } from '../../../engine/experiments/inputs/prediction/predict-values';
import { siteFeatures } from '../../../engine/experiments/inputs/prediction/site-features';
import { type ValueClass, valueClasses } from '../../../engine/experiments/inputs/prediction/value-classes';
import { classDistribution, readNetwork } from '../../../engine/experiments/inputs/prediction/value-network';
import { parseWeightFile } from '../../../engine/learned/weight-file';
import { markedSite } from '../../engine/experiments/prediction/marked-site';
import { makeProject } from '../../support/project';

afterEach(() => vi.restoreAllMocks());

const uses: [string, ValueClass][] = [
  ['.append(1)', 'list-empty'],
  ['.strip()', 'str-nonempty'],
  [' + 1', 'int-positive'],
];

function projectSites(project: string): RecordedSite[] {
  return Array.from({ length: 60 }, (_, i) => `${project}_${'abcdefghij'[i % 10]}`).flatMap((name) =>
    uses.map(([use, value]) => ({ ...markedSite(`«${name}»${use}`), project, classes: [value] })),
  );
}

function writeSites(sites: RecordedSite[]): string {
  return makeProject({ 'sites.jsonl': sites.map((site) => JSON.stringify(site)).join('\n') });
}

function captureOutput(): () => string {
  vi.spyOn(console, 'error').mockImplementation(() => {});
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  return () => log.mock.calls.join('\n');
}

test('learns from context, and stores weights that predict as the fitted network does', async () => {
  const output = captureOutput();
  const [training, unseen] = [['ant', 'bee'].flatMap(projectSites), projectSites('cat')];
  const out = join(makeProject({}), 'values.json');
  const options = ['--data', writeSites(training), '--validation', writeSites(unseen), '--out', out];
  await trainValuesCommand.parseAsync(options, { from: 'user' });
  expect(output()).toMatch(/Validation \| +180 \| +100.0%/);

  const file = parseWeightFile(JSON.parse(readFileSync(out, 'utf8')));
  expect(file.fittedOn).toEqual(['ant', 'bee', 'cat']);
  expect(file.vocabularies.features).not.toContain('name part ant');
  const fitted = fitNetwork(await buildTrainingSet(training));
  for (const features of unseen.slice(0, uses.length).map(siteFeatures)) {
    const expected = classDistribution(fitted, features).map((share) => expect.closeTo(share, 1.5));
    expect(classDistribution(readNetwork(file), features)).toEqual(expected);
  }
});

test('leaves out the projects that the shipped weights have seen', async () => {
  const output = captureOutput();
  const seen = projectSites(readValueWeights().fittedOn[0] ?? '');
  await valuesCommand.parseAsync(['--data', writeSites([...seen, ...projectSites('cat')])], { from: 'user' });
  expect(output()).toContain('Left out 180 uses');
  expect(output()).toMatch(/All uses +\| +180 \|/);
  await expect(valuesCommand.parseAsync(['--data', writeSites(seen)], { from: 'user' })).rejects.toThrow(/no site/);
});

test('sums fine classes before it ranks coarse ones, and gives a tie no credit', () => {
  const shares: Partial<Record<ValueClass, number>> = { none: 0.4, true: 0.3, false: 0.3 };
  const distribution = valueClasses.map((name) => shares[name] ?? 0);
  const cells = accuracyCells([{ distribution, classes: ['true', 'false', 'none', 'object'] }]);
  expect(cells).toEqual(['4', '50.0%', '75.0%', '25.0%', '75.0%']);
});

test('cuts a site down to the body of its function', () => {
  const site = markedSite('a = 1\ndef f(\n  x: int,\n) -> int:\n  return «x» + a\n\n@cached\ndef g(): pass');
  expect(asFragment(site)).toMatchObject({ before: '  return ', after: ' + a' });
});
