import { readFileSync, writeFileSync } from 'node:fs';
import { afterEach, beforeAll, expect, test } from 'vitest';
import type { Session } from '../harness/session';
import { limits } from '../ledger-project';
import { assertion, showAssertions } from './assertions';
import { clear } from './explain-steps';
import { resetLedger, stepsIn } from './ledger-steps';

const summing = (name: string, more = '') => `def ${name}(rows, rate):
    total = 0
    for row in rows:
        if row.quantity <= 0:
            continue
        price = row.unit_price * row.quantity
        if row.discount:
            price -= price * row.discount / 100
        total += price
${more}    return round(total * (1 + rate), 2)
`;

export function decisionScenarios(session: () => Session): void {
  const { button, click, follow, says, shows, verdictIs } = stepsIn(session);
  const write = (file: string, text: string) => writeFileSync(session().path(`ledger/${file}`), text);
  const twoChanges = limits.replace('count, 2', 'count, 3').replace('10', '20');
  beforeAll(() => resetLedger(session()));
  afterEach(() => resetLedger(session()));

  test('a refactoring is neither restarted nor finished over a warning, and ends in one view', async () => {
    const { workbench, path } = session();
    await clear(workbench);
    await workbench.open('caps.py');
    await workbench.command('Inquest: Start Refactoring');
    await verdictIs('Refactoring: unchanged');
    write('caps.py', twoChanges.replace('count * 2', '2 * count'));
    write('helper.py', 'def floor():\n    return 0 - 1\n');
    await expect.poll(() => workbench.marks.warnedLines()).toEqual([2, 6]);

    await workbench.command('Inquest: Start Refactoring');
    await workbench.dialog.getByRole('button', { name: 'Cancel' }).click();
    await workbench.open('caps.py', 6);
    await workbench.quickFix('Accept the change to at_least');
    await expect.poll(() => workbench.marks.warnedLines()).toEqual([2]);

    await workbench.command('Inquest: Finish Refactoring');
    await says('The whole refactoring: 1 still to decide');
    expect(await workbench.side.section('To decide').innerText()).toMatch(/at_most\s+ledger\/caps.py\s+changed/);
    expect(await workbench.side.section('Accepted').innerText()).toContain('at_least in ledger/caps.py');
    expect(await workbench.side.section('Likely preserved').innerText()).toMatch(
      /twice[\s\S]+floor\s+ledger\/helper.py/,
    );
    expect(await workbench.marks.warnedLines()).toEqual([2]);
    expect(await workbench.side.overflowWhenNarrow()).toBe(0);

    await workbench.side.focus();
    await workbench.side.tabTo(/^Accept change: at_most/);
    await workbench.page.keyboard.press('Enter');
    await says('Finished; nothing left to decide');
    await verdictIs('Behaviour changed');

    await workbench.command('View: Show Explorer');
    await workbench.reload();
    await verdictIs('Behaviour changed');
    await workbench.command('Inquest: Review Refactoring');
    await says('Finished; nothing left to decide');
    expect(await workbench.side.section('Accepted').innerText()).toContain('at_least, at_most');
    await follow('Resume the refactoring');
    await verdictIs('Refactoring: likely preserved');
    await follow('Undo');
    await verdictIs('Behaviour changed');
    expect(readFileSync(path('ledger/caps.py'), 'utf8')).toContain('20');
  });

  test('Save as test adds each test once, also to a file that is not saved yet', async () => {
    const { workbench, path } = session();
    await clear(workbench);
    await workbench.open('caps.py');
    write('caps.py', twoChanges);
    await verdictIs('Behaviour changed');
    await workbench.verdict.click();
    await click('Save as test: at_most');
    await shows('A test was added to test_caps.py');
    await click('Save as test: at_most');
    await shows('test_caps.py already has this test.');
    await workbench.view.locator('.hypothesis summary', { hasText: 'at_least' }).click();
    await click('Save as test: at_least');
    await workbench.line('def test_at_least').waitFor({ timeout: 180_000 });
    await workbench.editor.click();
    await workbench.save();
    const saved = () => readFileSync(path('ledger/test_caps.py'), 'utf8').match(/^(def \w+|from .*)/gm);
    await expect
      .poll(saved)
      .toEqual([
        'from caps import at_least, at_most',
        'def test_at_most_keeps_its_behaviour',
        'def test_at_least_keeps_its_behaviour',
      ]);
    await workbench.command('View: Close All Editors');
  });

  test('Insert as test adds its test once, and a dismissal has an Undo', async () => {
    const { workbench } = session();
    await showAssertions(workbench, 'shares.py');
    await click(/^Insert as test: people/);
    await shows('A test was added to test_shares.py');
    await click(/^Insert as test: people/);
    await shows('test_shares.py already has this test.');
    expect(await workbench.editor.locator('.view-line', { hasText: /def\stest_share|import\sshare/ }).count()).toBe(2);

    await click(/^Dismiss total/);
    await assertion(workbench, 'total >= 0').waitFor({ state: 'detached' });
    await workbench.side.finished();
    await follow('Undo');
    await assertion(workbench, 'total >= 0').waitFor();
  });

  test('dismissing one function’s clones leaves the other groups, and both it and Not clones have a way back', async () => {
    const { workbench } = session();
    const calls = [
      'log.info("summed %d rows", len(rows))',
      'audit.record(rows, total)',
      'metrics.count("sums")',
      'cache.clear()',
      'notify(rows[0].owner)',
    ];
    const logging = calls.map((call) => `    ${call}\n`).join('');
    write('sums.py', [summing('gross'), summing('net')].join('\n\n'));
    write('logged.py', [summing('due', logging), summing('owed', logging)].join('\n\n'));
    await clear(workbench);
    await workbench.open('sums.py', 2);
    await workbench.command('Inquest: Find Clones in Workspace');
    await says('Clones in ledger: 2 groups of clones');
    await workbench.command('Inquest: Find Clones of This Function');
    await says('Clones of gross: 3 clones');
    await click('Dismiss the clones of gross');
    await workbench.answer('Why should these copies stay?');
    await says('Clones of gross: No clones');
    await workbench.command('Inquest: Find Clones in Workspace');
    await says('Clones in ledger: 1 group of clones');
    await button('Dismiss the clones of due').waitFor();

    await workbench.command('Inquest: Restore Dismissed Clones');
    await workbench.pick('gross, net');
    await says('Clones in ledger: 2 groups of clones');
    await workbench.command('Inquest: Undo Last Decision');
    await says('Clones in ledger: 1 group of clones');
    await workbench.command('Inquest: Undo Last Decision');
    await says('Clones in ledger: 2 groups of clones');

    await click('Compare net with gross');
    await click('Label as not clones');
    await shows('Labelled as not clones, so scans leave the pair out.');
    await workbench.command('Inquest: Find Clones in Workspace');
    await shows(/1 pair labelled as not clones/);
    await follow('Restore');
    await workbench.pick('gross, net');
    await button('Dismiss the clones of gross').waitFor();
    await workbench.command('View: Close All Editor Groups');
  });
}
