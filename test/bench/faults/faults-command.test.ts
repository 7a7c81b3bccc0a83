import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { faultsCommand } from '../../../bench/faults/faults-command';
import { trainFaultsCommand } from '../../../bench/faults/train-command';
import { shippedWeightFile } from '../../../engine/features/faults/ranking/fault-weights';

let folder: string;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'inquest-bench-'));
});
afterEach(() => {
  rmSync(folder, { recursive: true });
  vi.restoreAllMocks();
});

function bug(id: string, buggy?: string[]) {
  const candidates = ['pack', 'total'].map((name, i) => ({
    id: name,
    file: 'cart.py',
    className: 'cart',
    signature: `cart.${name}()`,
    startLine: i + 1,
    endLine: i + 1,
    source: `def ${name}(): pass`,
    ochiai: 1,
  }));
  return { id, language: 'python', failingTests: [{ name: 'test_cart.py::test_total' }], candidates, buggy };
}

async function run(rows: unknown[], command = faultsCommand, output = '--answers') {
  writeFileSync(join(folder, 'bugs.jsonl.gz'), gzipSync(rows.map((row) => JSON.stringify(row)).join('\n')));
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  vi.spyOn(console, 'error').mockImplementation(() => {});
  await command.parseAsync(['--data', folder, output, join(folder, 'out')], { from: 'user' });
  return { printed: log.mock.calls.join('\n'), written: readFileSync(join(folder, 'out'), 'utf8') };
}

test('unlabelled bugs get answers and no accuracy, and dialogs are skipped', async () => {
  const { printed, written } = await run([bug('a_1'), { id: 'a_1', turns: [] }, { ...bug('b_1', []), recorded: {} }]);
  expect(written).toBe('{"id":"a_1","ranking":["total","pack"]}\n{"id":"b_1","ranking":["total","pack"]}\n');
  expect(printed).toContain('no accuracy');
});

test('a lone project is scored only if the shipped weights never saw it', async () => {
  const seen = await run([bug(`${shippedWeightFile.fittedOn[0]}_1`, ['total'])]);
  expect(seen.printed).not.toContain('No model');
  const { printed } = await run([bug('new_1', ['total'])]);
  expect(printed).toMatch(/No model +\| +1 \/ 1 \/ 1/);
  expect(printed).toMatch(/Ochiai alone +\| +0.5 \/ 1 \/ 1/);
});

test('no project is scored by what was learned from it', async () => {
  // The two projects teach opposite lessons, so weights that saw only the other get every bug wrong.
  const { printed } = await run([bug('a_1', ['total']), bug('a_2', ['total']), bug('b_1', ['pack'])]);
  expect(/No model +\| +(\d)/.exec(printed)?.[1]).toBe('0');
});

test('training gives the same weights twice, and records their projects', async () => {
  const train = () => run([bug('b_1', ['total']), bug('a_1', ['total'])], trainFaultsCommand, '--out');
  const { written } = await train();
  expect(JSON.parse(written).fittedOn).toEqual(['a', 'b']);
  expect((await train()).written).toBe(written);
});

test('a malformed row is named by its line', async () => {
  await expect(run([bug('a_1'), { id: 'a_2' }])).rejects.toThrow(/Line 2 of .*bugs\.jsonl\.gz is not a row/);
});
