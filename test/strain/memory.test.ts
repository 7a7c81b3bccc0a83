import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { checkChanges } from '../../engine/features/changes/check-changes';
import { overrides, pool } from '../engine/features/changes/checking';
import { makeProject } from '../support/project';

setFlagsFromString('--expose-gc');
const collectGarbage: () => void = runInNewContext('gc');

/** The parsers' trees lie outside the heap. */
function bytesInUse(): number {
  collectGarbage();
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}

test('the engine keeps nothing of 60 checks, whether they finish or are cancelled', async () => {
  const cwd = makeProject({});
  // Keeping one text of each check would add up to 4.5 MB.
  const textOf = (step: number) => `def f():\n    return ${step}\n# ${'padding '.repeat(12_500)}\n`;
  const check = (step: number) => {
    const stop = new AbortController();
    const baseline = { kind: 'text', text: textOf(0), label: 'the last save' } as const;
    const request = { cwd, overrides, paths: ['a.py'], baseline, unsaved: { [join(cwd, 'a.py')]: textOf(step) } };
    const onProgress = () => step % 25 === 10 && stop.abort();
    return checkChanges(request, { pool, signal: stop.signal, onProgress }).then(
      ({ verdict }) => verdict,
      (error: Error) => error.name,
    );
  };
  let onceWarm = 0;
  for (let step = 1; step <= 60; step++) {
    expect(await check(step)).toBe(step % 25 === 10 ? 'AbortError' : 'changed');
    if (step === 15) onceWarm = bytesInUse();
  }
  expect(bytesInUse() - onceWarm).toBeLessThan(3_000_000);
});
