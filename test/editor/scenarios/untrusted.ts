import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import type { Session } from '../harness/session';
import { retry } from '../projects';
import { callTool } from './agent-tools';
import { assertion, showAssertions } from './assertions';
import { clear, startExplaining } from './explain-steps';

export function untrustedScenarios(session: () => Session): void {
  test('neither checks a save nor runs a selection', async () => {
    const { workbench, path } = session();
    await workbench.open('limits.py');
    await workbench.rewrite(retry.replace('* 2', '* 3'));
    await workbench.save();
    for (const command of ['Run Selection', 'Check Changes']) {
      await clear(workbench);
      await workbench.command(`Inquest: ${command}`);
      await workbench.view.getByText('This workspace is not trusted').waitFor();
    }
    expect(await workbench.verdict.innerText()).toContain('Not checked');
    writeFileSync(path('unversioned/limits.py'), retry);
    await workbench.command('View: Close Editor');
  });

  test('suggests assertions in every language, and checks none', async () => {
    const { workbench } = session();
    const expected = {
      'Names.java': 'name == null || name.isEmpty()',
      'padding.ts': 'width < 0',
      'shares.py': 'people < 1',
    };
    for (const [file, expression] of Object.entries(expected)) {
      expect(await showAssertions(workbench, file)).toMatch(/unchecked$/);
      expect(await assertion(workbench, 'Throws').locator('pre').innerText()).toBe(expression);
    }
    await workbench.view.getByRole('button', { name: 'Check by running' }).click();
    await workbench.view.getByText('This workspace is not trusted').waitFor();
    expect(await assertion(workbench, 'Throws').innerText()).toContain('Unchecked');
  });

  test('refuses an agent’s call that would run code', async () => {
    const answer = await callTool(session().workbench, 'inquest_run_fragment', { file: 'grade.py' });
    expect(answer).toMatch(/^Refused: .*This workspace is not trusted/);
  });

  test('runs nothing until the user trusts it', async () => {
    const { workbench, path } = session();
    const witness = path('shop/ran.txt');
    writeFileSync(path('shop/conftest.py'), 'import pathlib\npathlib.Path(__file__).with_name("ran.txt").touch()\n');
    try {
      await startExplaining(workbench, 'test_prices.py', 7);
      expect(await workbench.side.finished()).toBe('test_prices.py: Stopped');
      expect(await workbench.view.locator('main').innerText()).toContain('This workspace is not trusted');
      expect(existsSync(witness)).toBe(false);

      await workbench.view.getByRole('button', { name: 'Manage workspace trust' }).click();
      await workbench.page.locator('.workspace-trust-editor').waitFor();
      await workbench.trust();
      await workbench.view.getByRole('button', { name: 'Run again' }).click();
      await expect.poll(() => workbench.side.headline()).toBe('test_small_order: Passed');
      expect(existsSync(witness)).toBe(true);
    } finally {
      for (const file of [witness, path('shop/conftest.py')]) rmSync(file, { force: true });
    }
  });
}
