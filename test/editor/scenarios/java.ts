import { expect, test } from 'vitest';
import { hasJava } from '../../support/java';
import type { Session } from '../harness/session';
import { clear, explain } from './explain-steps';

export function javaScenarios(session: () => Session): void {
  test.runIf(hasJava)('the gutter explains a nested JUnit test, with inline values and an edit to apply', async () => {
    const { workbench } = session();
    await clear(workbench);
    await workbench.open('CartTest.java', 42);
    const entries = await workbench.menuEntries(workbench.testGlyph(0), explain);
    expect(await entries.count()).toBe(1);
    await workbench.chooseEntry(entries);
    expect(await workbench.finished()).toMatch(/boxOfTen.*: Failed; cause confirmed$/);
    await workbench.view.getByRole('link', { name: 'Pricing.java:13', exact: true }).first().click();
    await expect.poll(() => workbench.inlineNotes()).toEqual(expect.arrayContaining(['quantity = 10', 'returned 0']));
    await workbench.view.getByRole('button', { name: /^Apply the edit to .*bulkDiscount/ }).click();
    await workbench.line('quantity >= minimum').waitFor();
    await workbench.revert();
  });

  test('the menu and the status bar say that running and verdicts are not offered', async () => {
    const { workbench } = session();
    await clear(workbench);
    await workbench.open('Grade.java');
    await workbench.contextMenu(workbench.line('class Grade'), 'Run Selection');
    await workbench.view.getByText('Run Selection is not offered for Java yet.').waitFor();
    await workbench.verdict.getByText('No verdict for Java').click();
    await workbench.view.getByText('Check Changes is not offered for Java yet.').waitFor();
  });
}
