import { beforeEach, expect, test, vi } from 'vitest';
import { findClones } from '../../../../engine/features/clones/find-clones';
import { parseShard } from '../../../../engine/features/clones/parse-shard';
import { copyExample, makeProject, writeFiles } from '../../../support/project';

const newCache = () => void vi.stubEnv('INQUEST_CACHE_DIR', makeProject({}));
beforeEach(newCache);

const shards = [1, 2].map((index) => ({ index, count: 2 }));

test('shards that run at once with one cache parse each file once, and each has the whole result', async () => {
  const cwd = copyExample('clones');
  const whole = await findClones({ cwd });
  newCache();
  const reports = await Promise.all(shards.map((shard) => findClones({ cwd, shard })));
  const parsed = reports.map(({ scanned }) => scanned.files - scanned.cachedFiles);
  expect(parsed.reduce((a, b) => a + b)).toBe(whole.scanned.files);
  expect(parsed).not.toContain(0);
  for (const { groups } of reports) expect(groups).toEqual(whole.groups);
});

test('a shard that is alone parses the rest itself', async () => {
  const cwd = copyExample('clones');
  const alone = await findClones({ cwd, shard: shards[1] });
  newCache();
  expect(alone).toEqual(await findClones({ cwd }));
});

test('a scan takes what the shards parsed beforehand, but not for a file that has changed since', async () => {
  const cwd = copyExample('clones');
  const counts = [];
  for (const shard of shards) counts.push((await parseShard({ cwd, shard })).files);
  expect(counts.reduce((a, b) => a + b)).toBe(6);
  writeFiles(cwd, { 'web/orders.ts': 'export const none = 0;\n' });
  const { scanned, groups } = await findClones({ cwd });
  expect(scanned).toMatchObject({ files: 6, cachedFiles: 5 });
  expect(groups.flatMap(({ members }) => members.map(({ location }) => location.file))).not.toContain('web/orders.ts');
});
