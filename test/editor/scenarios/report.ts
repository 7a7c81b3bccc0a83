import { expect, test } from 'vitest';
import type { Session } from '../harness/session';
import { clear, confirmed, explain, showReport } from './explain-steps';

export function reportScenarios(session: () => Session): void {
  test('from the editor’s menu, says what happened, where, with which values and what confirms it', async () => {
    const { workbench } = session();
    await clear(workbench);
    await workbench.open('test_prices.py');
    await workbench.contextMenu(workbench.line('total(2.0, 10)'), explain);
    expect(await workbench.side.finished()).toBe(confirmed);

    expect(await workbench.side.section('Failure').innerText()).toMatch(/observed[\s\S]*assert 20.0 == 18.0/);
    const first = workbench.view.locator('.hypothesis').first();
    expect(await first.locator('summary').first().innerText()).toMatch(/1\. bulk_rate\s+confirmed/);
    expect(await first.innerText()).toMatch(
      /What happened[\s\S]+Where\s+prices.py:3[\s\S]+With which values[\s\S]+quantity = 10[\s\S]+What confirms it/,
    );
    expect(await first.locator('del').innerText()).toContain('if quantity > 10:');
    expect(await first.locator('ins').innerText()).toContain('if quantity >= 10:');
    expect(await workbench.side.section('Ranking').innerText()).toMatch(
      /predicted\s+Confidence \d+%[\s\S]+1\. bulk_rate/,
    );
    expect(await workbench.side.section('This run').innerText()).toContain('inquest explain test_prices.py');
  });

  test('links to the source, where the recorded values show inline', async () => {
    const { workbench } = session();
    await showReport(workbench);
    await workbench.view.getByRole('link', { name: 'prices.py:3', exact: true }).first().click();
    await expect.poll(() => workbench.position()).toBe('prices.py:3');
    await expect
      .poll(() => workbench.marks.inlineNotes())
      .toEqual(expect.arrayContaining(['quantity = 10', 'returned 1.0']));
    await clear(workbench);
    await expect.poll(() => workbench.marks.inlineNotes()).toEqual([]);
  });

  test('shows the chain of cause, whose steps lead to their lines', async () => {
    const { workbench } = session();
    await showReport(workbench);
    const chain = workbench.side.section('Chain of cause');
    expect(await chain.innerText()).toMatch(/The failure arises here[\s\S]+quantity > 10 is false/);
    await workbench.open('test_prices.py', 1);
    await chain.getByRole('link', { name: 'prices.py:3', exact: true }).click();
    await expect.poll(() => workbench.position()).toBe('prices.py:3');
  });

  test('works by keyboard', async () => {
    const { workbench } = session();
    const { keyboard } = workbench.page;
    await showReport(workbench);
    await workbench.open('prices.py', 13);
    await workbench.side.focus();
    await workbench.side.tabTo(/^Run again$/);
    await workbench.side.tabTo(/^Stack/);
    await keyboard.press('Enter');
    await workbench.side.tabTo(/^test_prices.py:15$/);
    expect(await workbench.side.section('Failure').innerText()).toContain('assert total(2.0, 10) == 18.0');
    await workbench.side.tabTo(/^Apply the edit/);
    await workbench.side.tabTo(/^prices.py:3$/);
    await keyboard.press('Enter');
    await expect.poll(() => workbench.position()).toBe('prices.py:3');
  });

  test('explains a whole suite by cause, and shows the chosen cause in full', async () => {
    const { workbench } = session();
    await clear(workbench);
    await workbench.command('Inquest: Explain All Failing Tests');
    await workbench.page.locator('.quick-input-list').getByText('shop', { exact: true }).first().click();
    expect(await workbench.side.finished()).toBe('Tests of shop: 3 failures, 2 causes');
    expect(await workbench.side.section('Causes').innerText()).toMatch(
      /1\. label[\s\S]+2 failing tests[\s\S]+2\. bulk_rate\s+confirmed/,
    );
    await workbench.view.getByRole('link', { name: '2. bulk_rate' }).click();
    await expect.poll(() => workbench.side.section('Failure').innerText()).toContain('assert 20.0 == 18.0');
    expect(await workbench.view.locator('.hypothesis ins').first().innerText()).toContain('if quantity >= 10:');
    expect(await workbench.side.overflowWhenNarrow()).toBe(0);
  });

  test('fits the narrowest side bar', async () => {
    const { workbench } = session();
    await showReport(workbench);
    expect(await workbench.side.overflowWhenNarrow()).toBe(0);
  });
}
