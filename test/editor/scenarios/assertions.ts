import { readFileSync, rmSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { hasJava } from '../../support/java';
import { shares, testShares } from '../documented-project';
import type { Session } from '../harness/session';
import type { Workbench } from '../harness/workbench';
import { clear, staleness } from './explain-steps';

export const assertion = ({ view }: Workbench, text: string) => view.locator('.assertion', { hasText: text });

export async function showAssertions(workbench: Workbench, file: string): Promise<string> {
  await clear(workbench);
  await workbench.open(file);
  await workbench.lens('suggested assertion').click();
  return workbench.side.finished();
}

export function assertionScenarios(session: () => Session): void {
  const click = (name: string | RegExp) => session().workbench.view.getByRole('button', { name }).click();
  const press = (keys: string) => session().workbench.page.keyboard.press(keys);
  const says = (headline: string) => expect.poll(() => session().workbench.side.headline()).toBe(headline);
  const lenses = () => session().workbench.lenses();

  test('the lens follows the documentation as it is typed, and a setting turns it off', async () => {
    const { workbench, configure } = session();
    await workbench.open('shares.py');
    await expect.poll(lenses).toEqual(['3 suggested assertions']);
    await workbench.rewrite(shares.replace(' Must not be negative.', ''));
    await expect.poll(lenses).toEqual(['2 suggested assertions']);
    await workbench.revert();

    configure({ 'inquest.assertions.codeLens': false });
    onTestFinished(() => configure({ 'inquest.assertions.codeLens': true }));
    await expect.poll(lenses).toEqual([]);
  });

  test('by keyboard, a check finds the contradiction, which is a warning until the text changes', async () => {
    const { workbench } = session();
    await clear(workbench);
    await workbench.open('shares.py');
    await workbench.command('Inquest: Suggest Assertions');
    expect(await workbench.side.finished()).toBe('shares.py: 3 suggestions, unchecked');
    await workbench.side.tabTo(/^Check by running$/);
    await press('Enter');
    await says('shares.py: 1 of 3 violated');
    expect(await assertion(workbench, 'ValueError').innerText()).toMatch(
      /If people is less than 1[\s\S]+Violated[\s\S]+share\(\d, 0\)\s+returned \d/,
    );
    expect(await assertion(workbench, 'Never None').innerText()).toMatch(/Holds in \d+ calls/);
    const unread = await workbench.view.locator('.unread').allInnerTexts();
    expect(unread.join('\n')).toMatch(/Splits a bill[\s\S]+How many pay/);
    expect(await assertion(workbench, 'Requires').innerText()).not.toContain('Insert');
    await expect.poll(() => workbench.marks.warnedLines()).toEqual([12]);
    await expect.poll(lenses).toEqual(['3 suggested assertions, 1 violated']);

    await workbench.side.tabTo(/^Copy total/);
    await press('Enter');
    await expect.poll(() => workbench.clipboard()).toBe('assert total >= 0');
    expect(await workbench.side.overflowWhenNarrow()).toBe(0);

    await workbench.rewrite(shares.replace('people < 0', 'people < 1'));
    await expect.poll(() => workbench.marks.warnedLines()).toEqual([]);
    await expect.poll(() => staleness(workbench)).toContain('shares.py');
    await click('Run again');
    await says('shares.py: 3 of 3 held');
    await workbench.revert();
  });

  test('Insert as test is one edit, which Undo takes back', async () => {
    const { workbench, path } = session();
    await showAssertions(workbench, 'shares.py');
    await click(/^Insert as test: people/);
    await assertion(workbench, 'ValueError').getByText('A test was added to test_shares.py').waitFor();
    await workbench.line('with pytest.raises(ValueError):').waitFor();
    await workbench.line('import pytest').waitFor();
    expect(readFileSync(path('documented/test_shares.py'), 'utf8')).toBe(testShares);
    await press('ControlOrMeta+z');
    await workbench.saved();
  });

  test('a dismissed assertion leaves the lens, and can be restored', async () => {
    const { workbench, path } = session();
    onTestFinished(() => rmSync(path('documented/.inquest'), { recursive: true, force: true }));
    await showAssertions(workbench, 'shares.py');
    await click(/^Dismiss total/);
    await workbench.lens('2 suggested assertions').waitFor();
    await assertion(workbench, 'total >= 0').waitFor({ state: 'detached' });
    await workbench.side.tabTo(/^Restore total/);
    await press('Enter');
    await workbench.lens('3 suggested assertions').waitFor();
    await assertion(workbench, 'total >= 0').waitFor();
  });

  test('in a test, the lens and the quick fix assert on the call’s own variable', async () => {
    const { workbench } = session();
    const added = workbench.line('assert each is not None');
    await workbench.open('test_shares.py', 5);
    await workbench.lens('1 suggested assertion on share').click();
    await workbench.pick('assert each is not None');
    await added.waitFor();
    await press('ControlOrMeta+z');
    await workbench.saved();

    await workbench.open('test_shares.py', 5);
    await workbench.quickFix('Add an assertion on share');
    await workbench.pick('assert each is not None');
    await added.waitFor();
    await workbench.revert();
  });

  test('in TypeScript, an assertion holds, and two tests go into one new file', async () => {
    const { workbench } = session();
    await showAssertions(workbench, 'padding.ts');
    await click('Check by running');
    await says('padding.ts: 2 of 2 held');
    await click(/^Insert as test: width/);
    await workbench.line('RangeError)').waitFor();
    expect(await workbench.position()).toMatch(/^padding.test.ts:/);
    await click(/^Insert as test: .*result/);
    await assertion(workbench, 'Ensures').getByText('A test was added to').waitFor();
    await workbench.line('RangeError)').waitFor();
    await workbench.command('View: Revert and Close Editor');
  });

  test('an example is run, and a promise made in passing is checked', async () => {
    const { workbench } = session();
    await showAssertions(workbench, 'labels.ts');
    await click('Check by running');
    await says('labels.ts: 1 of 3 violated');
    expect(await assertion(workbench, 'Example').innerText()).toContain('Holds');
    expect(await assertion(workbench, 'Violated').innerText()).toContain('result.length <= max');
    await workbench.view.locator('.unread', { hasText: 'Keeps whole words where it can' }).waitFor();
  });

  test.runIf(hasJava)('in Java, half of a compound condition is found wanting', async () => {
    const { workbench } = session();
    await showAssertions(workbench, 'Names.java');
    await click('Check by running');
    await says('Names.java: 1 of 1 violated');
    expect(await assertion(workbench, 'Violated').innerText()).toContain('Names.initial("")');
    await expect.poll(() => workbench.marks.warnedLines()).toEqual([5]);
  });
}
