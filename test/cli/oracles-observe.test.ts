import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { callTool } from '../../engine/agent/call-tool';
import { observedIn } from '../../engine/reports/observed-wording';
import { oraclesReportSchema } from '../../engine/reports/oracles';
import { checkout, copyExample, pythons } from '../support/project';

function oracles(cwd: string, ...args: string[]) {
  const command = [join(checkout, 'dist', 'cli.js'), 'oracles', '--observe', '--python', pythons.usual, ...args];
  return spawnSync(process.execPath, command, { cwd, encoding: 'utf8', env: { ...process.env, NO_COLOR: '1' } });
}

test('--observe says what an assertion catches that the tests miss', () => {
  const { status, stdout } = oracles(copyExample('observed/python'), 'shipping.py:1');
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /observed shipping_cost\(\d+, 50\) == 0\s+Catches `>` for `>=` on line 4, which your tests miss/,
  );
});

test('an assertion that is dismissed leaves the report and the tests', () => {
  const cwd = copyExample('observed/python');
  const reportOf = (...args: string[]) =>
    oraclesReportSchema.parse(JSON.parse(oracles(cwd, 'shipping.py:9', '--json', ...args).stdout));
  const alone = observedIn(reportOf()).find(({ sentence }) => sentence === 'It leaves weights alone.');
  const after = reportOf('--emit-test', '--dismiss', alone?.key ?? '');
  expect(observedIn(after).map(({ key }) => key)).not.toContain(alone?.key);
  expect(after.tests).toMatchObject([
    { file: 'tests/test_shipping.py', text: expect.stringContaining('test_large_orders_ship_free') },
  ]);
  expect(after.tests?.[0]?.text).not.toContain('weights_before');
});

test('--observe exits with 2 where there is no function, or nothing to run it with', () => {
  const cwd = copyExample('observed/python');
  expect(oracles(cwd, 'shipping.py:7')).toMatchObject({
    status: 2,
    stdout: expect.stringContaining('no function at line 7'),
  });
  expect(oracles(cwd, '.', '--python', 'no/python')).toMatchObject({
    status: 2,
    stdout: expect.stringContaining('pass --python'),
  });
});

test('an agent gets the assertions, and a diff of their tests', async () => {
  const workspace = { cwd: copyExample('observed/python'), overrides: { python: { interpreter: pythons.usual } } };
  const { text, data } = await callTool(
    'inquest_observe_assertions',
    { paths: ['shipping.py'], line: 9, tests: true },
    workspace,
  );
  expect(text).toMatch(
    /heaviest at shipping.py:9[\s\S]+Catches [\s\S]+\+\+\+ b\/tests\/test_shipping.py[\s\S]+\+def test_heaviest_/,
  );
  expect(data).toMatchObject({ functions: [{ name: 'heaviest' }], tests: [{ file: 'tests/test_shipping.py' }] });
  expect(await callTool('inquest_observe_assertions', { paths: ['../other.py'] }, workspace)).toMatchObject({
    isError: true,
  });
});
