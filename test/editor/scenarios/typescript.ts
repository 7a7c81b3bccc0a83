import { existsSync, mkdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { checkout, type Session } from '../harness/session';
import { badge } from '../typescript-project';
import { clear, explain, startExplaining } from './explain-steps';

export function typescriptScenarios(session: () => Session): void {
  const verdict = async () => (await session().workbench.verdict.innerText()).trim();

  beforeAll(() => {
    const modules = session().path('storefront/node_modules');
    mkdirSync(modules);
    symlinkSync(realpathSync(join(checkout, 'node_modules/vitest')), join(modules, 'vitest'), 'junction');
  });

  test('the menu explains a Vitest test, with values in the source and an edit to apply', async () => {
    const { workbench } = session();
    await clear(workbench);
    await workbench.open('rates.test.ts');
    await workbench.contextMenu(workbench.line('total(2, 10)'), explain);
    expect(await workbench.side.finished()).toMatch(/of ten: Failed; cause confirmed$/);
    await workbench.view.getByRole('link', { name: 'rates.ts:2', exact: true }).first().click();
    await expect
      .poll(() => workbench.marks.inlineNotes())
      .toEqual(expect.arrayContaining(['quantity = 10', 'returned 1']));
    await workbench.view.getByRole('button', { name: 'Apply the edit to bulkRate' }).click();
    await workbench.line('quantity >= 10').waitFor();
    await workbench.view.getByRole('button', { name: 'Run again' }).click();
    await expect.poll(() => workbench.side.headline()).toMatch(/of ten: Passed$/);
    await workbench.revert();
  });

  test('the Test Explorer explains one row of a table', async () => {
    const { workbench } = session();
    await clear(workbench);
    await workbench.command('Testing: Focus on Test Explorer View');
    await workbench.tests.item('rates.test.ts').locator('.monaco-tl-twistie').click();
    await workbench.contextMenu(workbench.tests.item('of 30'), explain);
    expect(await workbench.side.finished()).toMatch(/of 30: Passed$/);
  });

  test('a source file finds the test that reaches it', async () => {
    const { workbench } = session();
    await startExplaining(workbench, 'rates.ts', 2);
    await workbench.side.section('Failure').getByText('expected 20 to be 18').first().waitFor();
  });

  test('Doctor finds the test runner of the active file’s project', async () => {
    const { workbench } = session();
    await clear(workbench);
    await workbench.open('rates.ts');
    await workbench.command('Inquest: Doctor');
    await workbench.side.finished();
    expect(await workbench.view.locator('main').innerText()).toMatch(
      /Node found[\s\S]+JavaScript tests found\s+Vitest/,
    );
  });

  test('Run Selection runs JavaScript, and touches nothing', async () => {
    const { workbench, path } = session();
    writeFileSync(path('storefront/receipt.txt'), '');
    await clear(workbench);
    await workbench.open('receipt.cjs');
    await workbench.contextMenu(workbench.line('order.price'), 'Run Selection');
    expect(await workbench.side.finished()).toMatch(/^receipt.cjs, lines 3–7: (\d) of \1 lines reached$/);
    await expect.poll(() => workbench.marks.inGutter()).toMatchObject({ 4: 'reached', 6: 'reached' });
    expect((await workbench.marks.inlineNotes()).join('\n')).toMatch(/^invented: .*order = .*price/m);
    expect(await workbench.side.section('Recorded, not done').innerText()).toContain('receipt.txt');
    expect(existsSync(path('storefront/receipt.txt'))).toBe(true);
  });

  test('a save of TSX gets a verdict', async () => {
    const { workbench, path } = session();
    onTestFinished(() => writeFileSync(path('storefront/badge.tsx'), badge));
    await clear(workbench);
    await workbench.open('badge.tsx');
    await workbench.rewrite(badge.replace('??', '||'));
    await workbench.save();
    await expect.poll(verdict).toBe('Behaviour changed');
    await workbench.verdict.click();
    expect(await workbench.side.finished()).toBe('badge.tsx: Behaviour changed');
    expect(await workbench.view.locator('.hypothesis').innerText()).toMatch(/Badge[\s\S]+count\W+(0|NaN)/);
  });
}
