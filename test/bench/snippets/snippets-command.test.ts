import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { snippetsCommand } from '../../../bench/snippets/snippets-command';
import { findSandbox } from '../../../engine/process/sandbox';
import { makeProject, pythons } from '../../support/project';

vi.mock('../../../engine/process/sandbox', { spy: true });

function bench(...args: string[]) {
  const rows = ['print(missing)\n', 'a = 1\nif a > 1:\n    a = 2\nb = 3\n', 'def ('];
  const text = rows.map((source, id) => JSON.stringify({ id: String(id), kind: 'made', source })).join('\n');
  const data = join(makeProject({ 'rows.jsonl': text }), 'rows.jsonl');
  return snippetsCommand.parseAsync(['--data', data, '--python', pythons.bare, ...args], { from: 'user' });
}

test.skipIf(!(await findSandbox()))('it averages over the snippets that compile, beside the baselines', async () => {
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  await bench();
  expect(log.mock.calls.join('\n')).toMatch(/^2 snippets.*\| Inquest +\| +87\.5% .*\| As is +\| +37\.5% /s);
});

test('it refuses to run with no OS sandbox', async () => {
  vi.mocked(findSandbox).mockResolvedValue(undefined);
  await expect(bench()).rejects.toThrow('need an OS sandbox');
});
