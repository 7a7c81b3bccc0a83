import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkout, type Session } from '../harness/session';
import { clear, explain } from './explain-steps';

export function walkthroughScenarios(session: () => Session): void {
  async function openExample(label: string, file: string): Promise<void> {
    const { workbench } = session();
    await clear(workbench);
    await workbench.command('Inquest: Open Example');
    await workbench.pick(label);
    await expect.poll(() => workbench.position()).toContain(file);
  }

  test('a step’s link opens an example whose documentation is contradicted', async () => {
    const { workbench } = session();
    await clear(workbench);
    await workbench.followWalkthrough('Get Started with Inquest', 'Get assertions from docs');
    await workbench.lens('1 suggested assertion').click();
    await workbench.view.getByRole('button', { name: 'Check by running' }).click();
    await expect.poll(() => workbench.side.headline()).toBe('loans.py: 1 of 1 violated');
  });

  test('the manual opens in the editor, and its pictures load', async () => {
    const { workbench } = session();
    await workbench.command('Inquest: Open Manual');
    await workbench.preview.getByRole('link', { name: 'failing tests' }).click();
    const picture = workbench.preview.getByRole('img', { name: /confirmed suspect/ });
    await expect.poll(() => picture.evaluate((image: HTMLImageElement) => image.naturalWidth)).toBeGreaterThan(0);
    await workbench.command('View: Close All Editors');
  });

  test('the extension’s own page has no broken picture, and leads to the manual', async () => {
    const { workbench } = session();
    const readme = await workbench.extensionPage('Inquest');
    await readme.getByText('Inquest: Open Manual').waitFor();
    expect(await readme.locator('img').count()).toBe(0);
    await workbench.command('View: Close All Editors');
  });

  test('the example of clones has one at the cursor', async () => {
    const { workbench } = session();
    await openExample('Clones', 'invoices.py');
    await workbench.command('Inquest: Find Clones of This Function');
    expect(await workbench.side.finished()).toBe('Clones of invoice_total: 1 clone');
  });

  test('the example of a merge can be merged', async () => {
    const { workbench } = session();
    await openExample('Copies to merge', 'fees.py');
    await workbench.command('Inquest: Merge Clones…');
    await workbench.view.getByRole('button', { name: 'Open diff' }).click();
    await workbench.page
      .locator('.monaco-diff-editor .view-line', { hasText: /book_fees/ })
      .first()
      .waitFor();
    await workbench.command('View: Close All Editors');
  });

  test('the examples of the first three steps do what those say', async () => {
    const { workbench } = session();
    await openExample('A failing test', 'test_slots.py');
    await workbench.command(`Inquest: ${explain}`);
    expect(await workbench.side.finished()).toMatch(/test_double_booking: Failed; cause confirmed$/);

    await openExample('Incomplete code', 'orders.py');
    await workbench.command('Inquest: Run Selection');
    expect(await workbench.side.finished()).toMatch(/^orders.py, lines 16–\d+: (\d+) of \1 lines reached$/);
    expect(await workbench.side.section('Invented values').innerText()).toContain('order.items');

    await openExample('A function to refactor', 'retries_before.py');
    await workbench.rewrite(readFileSync(join(checkout, 'examples/python-refactoring/retries.py'), 'utf8'));
    await workbench.save();
    await workbench.verdict.getByText('Behaviour changed').waitFor();
    await workbench.command('View: Close All Editors');
  });
}
