import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { checkout, type Session } from '../harness/session';
import { clear, explain, staleness } from './explain-steps';
import { stepsIn } from './ledger-steps';

export function noFolderScenarios(session: () => Session): void {
  const { click, says, verdictIs } = stepsIn(session);
  async function openExample(label: string, file: string): Promise<void> {
    const { workbench } = session();
    await clear(workbench);
    await workbench.command('Inquest: Open Example');
    await workbench.pick(label);
    await expect.poll(() => workbench.position()).toContain(file);
  }
  beforeAll(() => session().workbench.closeWorkspace());

  test('the whole suite asks for a folder', async () => {
    const { workbench } = session();
    await workbench.command('Inquest: Explain All Failing Tests');
    await workbench.notification('Open a folder that holds tests').waitFor();
  });

  test('an example is explained, goes out of date, and its command runs from anywhere', async () => {
    const { workbench } = session();
    await openExample('A failing test', 'test_slots.py');
    await workbench.command(`Inquest: ${explain}`);
    await says(/Failed; cause confirmed$/);
    const command = await workbench.side.section('This run').locator('pre').innerText();
    const inquest = `inquest() { "${process.execPath}" "${join(checkout, 'dist/cli.js')}" "$@"; }`;
    const printed = execFileSync('sh', ['-c', `${inquest}; ${command}; true`], { cwd: checkout, encoding: 'utf8' });
    expect(printed).toContain('test_double_booking');

    await click(/^Apply the edit/);
    await expect.poll(() => staleness(workbench)).toContain('slots.py');
    await click('Run again');
    await says(/: Passed$/);
    await workbench.revert();
    await expect.poll(() => staleness(workbench)).toContain('slots.py');
  });

  test('a refactoring of an open file ends in its summary', async () => {
    const { workbench } = session();
    await openExample('Functions with no docs', 'shipping.py');
    await workbench.command('Inquest: Start Refactoring');
    await verdictIs('Refactoring: unchanged');
    await workbench.rewrite('def shipping_cost(weight: int, total: int) -> int:\n    return 0\n');
    await workbench.command('Inquest: Finish Refactoring');
    await says(/still to decide$/);
    expect(await workbench.side.section('To decide').innerText()).toContain('shipping_cost');
  });
}
