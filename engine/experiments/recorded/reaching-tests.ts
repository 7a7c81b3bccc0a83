import { createHash, randomUUID } from 'node:crypto';
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { cacheFolder } from '../../process/cache';
import { failureInShort } from '../checks/test-results';
import { patience, recordedBudget } from '../thresholds';
import type { TestPair } from './test-pair';

const reachSchema = z.object({
  /** For each recorded function, the tests that pass on the old code and call it. */
  tests: z.array(z.array(z.object({ id: z.string(), file: z.string() }))),
  /** Tests, and files of tests, that do not pass on the old code in containment. */
  leftOut: z.array(z.string()),
  /** What the first of those failed with. */
  why: z.string().optional(),
  /** They write into the project, and so need a layer over it. */
  isLayered: z.boolean().optional(),
});
export type Reach = z.infer<typeof reachSchema>;

const entryFor = (contents: string[]) =>
  join(cacheFolder('reaching-tests-1'), createHash('sha256').update(JSON.stringify(contents)).digest('hex'));

/** `contents` holds all that decides it, such as the texts of the old file and of the tests. */
export function rememberedReach(contents: string[]): Reach | undefined {
  try {
    return reachSchema.parse(JSON.parse(readFileSync(entryFor(contents), 'utf8')));
  } catch {
    return undefined;
  }
}

/** Runs the tests on the old code. `failed` has the files that did not load, too. */
export function lookAtTests(pair: TestPair, onlyCalls: boolean) {
  return pair.firstLook(async () => {
    const session = await pair.session(0);
    const listed = session.tests.filter(({ leftOut }) => !leftOut).slice(0, recordedBudget.testsLookedAt);
    const ids = listed.map(({ id }) => id);
    const ran = [...(await pair.run(0, ids, { budgetSeconds: patience.discoverySeconds, onlyCalls })).values()];
    const failed = [...session.loadResults, ...ran].filter(({ status }) => status === 'failed');
    // A layer slows every save, which the odd test that writes is not worth.
    const results = failed.length >= ran.filter(({ status }) => status === 'passed').length ? failed : [];
    return { listed, ran, failed, results, refused: session.refused };
  });
}

/** An answer that no failure or limit has coloured is remembered. */
export async function discoverReach(pair: TestPair, functions: number, contents: string[]): Promise<Reach> {
  const { listed, ran, failed } = await lookAtTests(pair, true);
  const tests = Array.from({ length: functions }, (_, watch) => {
    const calling = ran.filter(
      ({ status, recorded }) => status === 'passed' && recorded?.calls.some((call) => call.watch === watch),
    );
    const reaching = new Set(calling.map(({ testId }) => testId));
    return listed.filter(({ id }) => reaching.has(id)).map(({ id, file }) => ({ id, file }));
  });
  const failure = failed[0]?.failure;
  const isLayered = pair.containment.sandbox?.layered !== undefined;
  const reach = { tests, leftOut: failed.map(({ id }) => id), why: failure && failureInShort(failure), isLayered };
  const isWhole = ran.length === 0 || new Set(ran.map(({ testId }) => testId)).size === listed.length;
  if (failed.length === 0 && isWhole) {
    const draft = `${entryFor(contents)}-${randomUUID()}`;
    writeFileSync(draft, JSON.stringify(reach));
    renameSync(draft, entryFor(contents));
  }
  return reach;
}
