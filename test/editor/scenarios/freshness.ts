import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { afterEach, beforeAll, expect, test } from 'vitest';
import type { Session } from '../harness/session';
import { conftest, helper, limits, sized, testFees } from '../ledger-project';
import { assertion, showAssertions } from './assertions';
import { clear, staleness, startExplaining } from './explain-steps';
import { resetLedger, stepsIn } from './ledger-steps';

const readsPage = (then: string, name = 'page.md') => `import pathlib, time
here = pathlib.Path(__file__).parent

def test_page():
    page = (here / "${name}").read_text()
    ${then}
    assert "price" in page
`;

export function freshnessScenarios(session: () => Session): void {
  const { click, follow, says, shows, verdictIs } = stepsIn(session);
  const write = (file: string, text: string) => writeFileSync(session().path(`ledger/${file}`), text);
  const stale = () => expect.poll(() => staleness(session().workbench));
  beforeAll(() => resetLedger(session()));
  afterEach(() => resetLedger(session()));

  test('a report rests on fixtures and data, but not on notes, other languages or its own log', async () => {
    const { workbench, path } = session();
    await startExplaining(workbench, 'test_fees.py', 11);
    expect(await workbench.side.finished()).toMatch(/^test_fee: Failed/);
    write('NOTES.md', 'More notes\n');
    write('other.ts', 'export {};\n');
    await workbench.open(path('ledger/conftest.py'));
    await workbench.rewrite(conftest.replace('["rate"]', '["rate"] + 1'));
    await stale().toContain('conftest.py');
    await workbench.revert();
    await stale().toBe('');
    write('config.json', '{"rate": 3}\n');
    await stale().toBe('Out of date: config.json changed after this run began.');
  });

  test('a report rests on a file that git ignores, once its run has read it', async () => {
    const { workbench, path } = session();
    write('.gitignore', 'page.md\n');
    write('page.md', 'price\n');
    write('test_page.py', readsPage(''));
    await startExplaining(workbench, 'test_page.py', 5);
    expect(await workbench.side.finished()).toBe('test_page: Passed');
    write('page.md', 'cost\n');
    await stale().toBe('Out of date: page.md changed after this run began.');
    await click('Run again');
    await says(/^test_page: Failed/);
    await stale().toBe('');
    rmSync(path('ledger/page.md'));
  });

  test('data that another program writes during the run is not taken for its output', async () => {
    const { workbench, path } = session();
    const waiting = 'while not (here / "go").exists(): (here / "waits").touch(); time.sleep(0.05)';
    write('page.md', 'price\n');
    write('test_page.py', readsPage(waiting));
    await startExplaining(workbench, 'test_page.py', 5);
    await expect.poll(() => existsSync(path('ledger/waits'))).toBe(true);
    write('page.md', 'price and tax\n');
    write('go', '');
    expect(await workbench.side.finished()).toBe('test_page: Passed');
    await stale().toBe('Out of date: page.md changed after this run began.');
  });

  test('a file that each run rewrites through a child process is its output', async () => {
    const { workbench } = session();
    write('tally.md', 'price\n');
    write('test_page.py', readsPage('import os; os.system(f"echo price >> {here}/tally.md")', 'tally.md'));
    await startExplaining(workbench, 'test_page.py', 5);
    expect(await workbench.side.finished()).toBe('test_page: Passed');
    await stale().toContain('tally.md');
    const tally = () => readFileSync(session().path('ledger/tally.md'), 'utf8');
    const before = tally();
    await click('Run again');
    await expect.poll(tally).not.toBe(before);
    expect(await workbench.side.finished()).toBe('test_page: Passed');
    await stale().toBe('');
  });

  test('an unsaved data file is read, and named with a way to save it', async () => {
    const { workbench, path } = session();
    await workbench.open(path('ledger/config.json'));
    await workbench.rewrite('{"rate": 2}');
    await startExplaining(workbench, 'test_fees.py', 11);
    expect(await workbench.side.finished()).toBe('test_fee: Passed');
    await shows(/Unsaved: config.json/);
    await follow('Save and run again');
    await workbench.view.getByText('Unsaved:').waitFor({ state: 'detached' });
    expect(readFileSync(path('ledger/config.json'), 'utf8')).toBe('{"rate": 2}');
    await says('test_fee: Passed');
  });

  test('a parametrized test keeps its name in the header, and is run again wherever it has moved', async () => {
    const { workbench } = session();
    await startExplaining(workbench, 'test_fees.py', 7);
    expect(await workbench.side.finished()).toBe('test_nothing_is_free, 2 cases: Passed');
    await shows('Its file has 2 other tests, which did not run.');
    await workbench.rewrite(
      `${testFees.replace(sized, 'def test_new():\n    pass\n')}\n\n${sized.replace('0.0]', '0.0, False]')}`,
    );
    await stale().toContain('test_fees.py');
    await click('Run again');
    await says('test_nothing_is_free, 3 cases: Passed');
    await follow('Explain the whole file');
    await says(/: Failed/);
  });

  test('a violation leaves the lens when a helper in another file is mended', async () => {
    const { workbench } = session();
    await showAssertions(workbench, 'credit.py');
    await click('Check by running');
    await expect.poll(() => workbench.lenses()).toEqual(['1 suggested assertion, 1 violated']);
    write('helper.py', helper.replace('-1', '0'));
    await expect.poll(() => workbench.lenses()).toEqual(['1 suggested assertion']);
    await expect.poll(() => workbench.marks.warnedLines()).toEqual([]);
    await stale().toContain('helper.py');
    await click('Run again');
    await assertion(workbench, 'Holds').waitFor();
  });

  test('one click accepts a change, which lapses when the file is put back', async () => {
    const { workbench } = session();
    await clear(workbench);
    await workbench.open('caps.py');
    write('caps.py', limits.replace('10', '20'));
    await verdictIs('Behaviour changed');
    await workbench.acceptItem.click();
    await verdictIs('Change accepted');
    await workbench.command('Inquest: Undo Last Decision');
    await verdictIs('Behaviour changed');
    await workbench.acceptItem.click();
    await verdictIs('Change accepted');
    resetLedger(session());
    await verdictIs('Unchanged');
    write('caps.py', limits.replace('count, 10', '10, count'));
    await verdictIs('Likely preserved');
  });
}
