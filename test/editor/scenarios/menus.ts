import { beforeEach, expect, test } from 'vitest';
import type { Session } from '../harness/session';
import { clear, explain, startExplaining } from './explain-steps';

export function menuScenarios(session: () => Session): void {
  /** Which test was taken is known from the first report on, so these do not wait for the last. */
  async function expectFailure(title: string, message: string): Promise<void> {
    const { workbench } = session();
    await workbench.side.section('Failure').waitFor();
    expect(await workbench.view.locator('h1').innerText()).toBe(title);
    expect(await workbench.side.section('Failure').innerText()).toContain(message);
  }

  /** With several failures, the ranking decides which of them leads, and they arrive one by one. */
  async function expectFailures(...names: string[]): Promise<void> {
    const listed = session().workbench.side.section('Failure').locator('.with-icon a');
    const found = async () => (await listed.allTextContents()).map((id) => id.replace(/^.*::/, '')).sort();
    await expect.poll(found).toEqual(names);
  }
  const labels = ['test_label[markup]', 'test_label[plain]'];

  beforeEach(async () => {
    await clear(session().workbench);
    await session().workbench.open('test_prices.py');
  });

  test('the line numbers take the line that was clicked', async () => {
    const { workbench } = session();
    await workbench.contextMenu(workbench.lineNumber(11), explain);
    expect(await workbench.side.finished()).toBe('test_large_order: Passed');
  });

  test('a test’s gutter icon has the entry once', async () => {
    const { workbench } = session();
    const entries = await workbench.menuEntries(workbench.tests.glyph(2), explain);
    expect(await entries.count()).toBe(1);
    await workbench.chooseEntry(entries);
    await expectFailure('test_order_of_ten', '20.0 == 18.0');
  });

  test('the gutter offers each parametrized case, and markup in its values stays text', async () => {
    const { workbench } = session();
    await workbench.contextMenu(workbench.tests.glyph(3), '[markup]');
    await workbench.chooseEntry(workbench.page.locator('.monaco-submenu').getByRole('menuitem', { name: explain }));
    await expectFailure('test_label[markup]', '<img src=x>');
    expect(await workbench.view.locator('img').count()).toBe(0);
  });

  test('the Test Explorer explains a test, or a file’s failing tests', async () => {
    const { workbench } = session();
    await workbench.command('Testing: Focus on Test Explorer View');
    await workbench.contextMenu(workbench.tests.item('test_prices.py'), explain);
    await expectFailures(...labels, 'test_order_of_ten');

    await clear(workbench);
    await workbench.command('Testing: Focus on Test Explorer View');
    await workbench.tests.item('test_prices.py').locator('.monaco-tl-twistie').click();
    await workbench.contextMenu(workbench.tests.item('test_label'), explain);
    await expectFailures(...labels);
  });

  test('a failure has a button on its peek and an entry in Test Results', async () => {
    const { workbench } = session();
    await workbench.tests.glyph(2).click();
    const button = await workbench.tests.peekButton('It failed.');
    expect(await button.innerText()).toContain(explain);
    await button.click();
    await expectFailure('test_order_of_ten', '20.0 == 18.0');

    await clear(workbench);
    await workbench.command('Test Results: Focus on Test Results View');
    await workbench.contextMenu(workbench.tests.result('It failed.'), explain);
    await expectFailure('test_order_of_ten', '20.0 == 18.0');
    await workbench.command('View: Toggle Panel Visibility');
    await workbench.command('Test: Clear All Results');
  });

  test('a source file finds the tests that reach it', async () => {
    const { workbench } = session();
    await startExplaining(workbench, 'prices.py', 3);
    await expectFailures(...labels, 'test_order_of_ten');
  });
}
