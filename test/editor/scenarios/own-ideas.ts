import { writeFileSync } from 'node:fs';
import { afterEach, beforeAll, expect, test } from 'vitest';
import { unifiedDiff } from '../../../engine/workspace/line-edits';
import type { Session } from '../harness/session';
import { fees, limits } from '../ledger-project';
import { assertion } from './assertions';
import { clear, startExplaining } from './explain-steps';
import { git, resetLedger, stepsIn } from './ledger-steps';

export function ownIdeaScenarios(session: () => Session): void {
  const { click, says, shows, verdictIs } = stepsIn(session);
  const write = (file: string, text: string) => writeFileSync(session().path(`ledger/${file}`), text);
  const mended = fees.replace('"   |"', '" |"');
  beforeAll(() => resetLedger(session()));
  afterEach(() => resetLedger(session()));

  test('an expression is evaluated in the explained test, and patches are tried on it', async () => {
    const { workbench } = session();
    await startExplaining(workbench, 'test_fees.py', 15);
    await workbench.side.finished();
    await workbench.open(session().path('ledger/fees.py'), 6);
    await click('Evaluate at the cursor…');
    await workbench.answer('just before line 6 of fees.py', 'name * 2');
    await says('name * 2: Evaluated 1 time');
    await expect.poll(() => workbench.marks.inlineNotes()).toEqual(["name * 2 = 'aa'"]);

    await workbench.rewrite(fees.replace('"   |"', '"  |"'));
    await workbench.command('Inquest: Try a Patch on the Failing Test…');
    await workbench.pick('My unsaved edits');
    await says('My unsaved edits: Still fails');
    await workbench.revert();

    await workbench.page.evaluate((diff) => navigator.clipboard.writeText(diff), unifiedDiff('fees.py', fees, mended));
    await workbench.command('Inquest: Try a Patch on the Failing Test…');
    await workbench.pick('The diff on the clipboard');
    await says('Fixes the test');
    await click('Apply the patch');
    await workbench.line('return name + " |"').waitFor();
  });

  test('the history is searched back to a chosen commit', async () => {
    const { workbench, path } = session();
    write('fees.py', mended);
    git(path('ledger'), 'commit', '--quiet', '--all', '--message', 'Pad by one');
    write('fees.py', fees);
    git(path('ledger'), 'commit', '--quiet', '--all', '--message', 'Pad by three');
    write('inquest.json', JSON.stringify({ budgets: { neighbourSeconds: 0, historySeconds: 60 } }));
    await clear(workbench);
    await workbench.open('test_fees.py', 15);
    await workbench.command('Inquest: Explain Failing Test Since…');
    await workbench.answer('such as main', 'HEAD~1');
    await workbench.side.finished();
    expect(await workbench.side.section('History').innerText()).toMatch(
      /Introduced by \w{7}: Pad by three[\s\S]+fees.py:6/,
    );
    expect(await workbench.side.section('This run').innerText()).toContain('--base');
  });

  test('a call is tried on both versions, and an assertion on a function', async () => {
    const { workbench } = session();
    await clear(workbench);
    await workbench.open('caps.py', 2);
    write('caps.py', limits.replace('count * 2', 'count + count'));
    await verdictIs('Likely preserved');
    await workbench.verdict.click();
    await click('Try an input…');
    await workbench.answer('A call as you would write it', 'twice(21)');
    await shows('twice(21): no difference, as each version returns 42');

    await workbench.open('caps.py', 2);
    await workbench.command('Inquest: Check My Own Assertion…');
    await workbench.answer('What should hold', 'result < 10');
    await says('caps.py: 1 of 1 violated');
    expect(await assertion(workbench, 'Violated').innerText()).toMatch(/at_most\(\d+\)\s+returned 10/);
    await click(/^Insert as test/);
    await workbench.line('assert result < 10').waitFor({ timeout: 180_000 });
  });
}
