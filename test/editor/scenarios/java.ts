import { readFileSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { hasJava } from '../../support/java';
import type { Session } from '../harness/session';
import { clear, explain } from './explain-steps';

export function javaScenarios(session: () => Session): void {
  test.runIf(hasJava)('the gutter explains a nested JUnit test, with inline values and an edit to apply', async () => {
    const { workbench } = session();
    await clear(workbench);
    await workbench.open('CartTest.java', 42);
    const entries = await workbench.menuEntries(workbench.tests.glyph(0), explain);
    expect(await entries.count()).toBe(1);
    await workbench.chooseEntry(entries);
    expect(await workbench.side.finished()).toMatch(/boxOfTen.*: Failed; cause confirmed$/);
    await workbench.view.getByRole('link', { name: 'Pricing.java:13', exact: true }).first().click();
    await expect
      .poll(() => workbench.marks.inlineNotes())
      .toEqual(expect.arrayContaining(['quantity = 10', 'returned 0']));
    await workbench.view.getByRole('button', { name: /^Apply the edit to .*bulkDiscount/ }).click();
    await workbench.line('quantity >= minimum').waitFor();
    await workbench.revert();
  });

  test.runIf(hasJava)('Run Selection shows the values of a JUnit test', async () => {
    const { workbench } = session();
    await clear(workbench);
    await workbench.open('Pricing.java', 21);
    await workbench.page.keyboard.press('Shift+ArrowDown');
    await workbench.page.keyboard.press('Shift+End');
    await workbench.command('Inquest: Run Selection');
    expect(await workbench.side.finished()).toBe('Pricing.java, lines 21–22: 2 of 2 lines reached');
    await expect
      .poll(async () => (await workbench.marks.inlineNotes()).join('\n'))
      .toMatch(/^full = \d+\ngiven: unitPrice = \d+/);
  });

  test.runIf(hasJava)('a save gets a verdict, and its witness becomes a JUnit test', async () => {
    const { workbench, path } = session();
    const file = path('maven/src/main/java/shop/Pricing.java');
    const text = readFileSync(file, 'utf8');
    onTestFinished(() => writeFileSync(file, text));
    const saved = async (edited: string, status: string) => {
      await workbench.rewrite(edited);
      await workbench.save();
      await workbench.verdict.getByText(status).waitFor();
    };
    await clear(workbench);
    await workbench.open('Pricing.java');
    await saved(text.replace('full - saving', '-saving + full'), 'Likely preserved');
    await saved(text.replace('full - saving', '"none"'), 'Waiting');
    await saved(text.replace('>= FREE', '> FREE'), 'Behaviour changed');
    await workbench.verdict.click();
    expect(await workbench.side.finished()).toBe('Pricing.java: Behaviour changed');
    expect(await workbench.view.locator('.hypothesis').first().innerText()).toContain('Pricing.shipping(5000)');
    await workbench.view.getByRole('button', { name: 'Save as test: Pricing.shipping' }).click();
    await workbench.line('assertEquals(0, Pricing.shipping(subtotal));').waitFor({ timeout: 180_000 });
    await workbench.discardEdits();
  });
}
