import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { afterEach, beforeAll, expect, onTestFinished, test } from 'vitest';
import type { Session } from '../harness/session';
import { clear, staleness, startExplaining } from './explain-steps';
import { resetLedger, stepsIn } from './ledger-steps';

export function adviceScenarios(session: () => Session): void {
  const { button, click, says, shows } = stepsIn(session);
  const write = (file: string, value: object) =>
    writeFileSync(session().path(`ledger/${file}`), JSON.stringify(value, null, 2));
  const lead = () => session().workbench.view.locator('.lead').first().innerText();
  beforeAll(() => resetLedger(session()));
  afterEach(() => resetLedger(session()));

  test('a wrong interpreter is traced to the folder’s setting, in a report and in Doctor, and mending that works', async () => {
    const { workbench, path } = session();
    await startExplaining(workbench, 'test_fees.py', 7);
    await workbench.side.finished();
    mkdirSync(path('ledger/.vscode'));
    const wrong = { 'inquest.node.runtime': '/no/node', 'inquest.java.home': '/no/jdk' };
    write('.vscode/settings.json', { ...wrong, 'inquest.python.interpreter': '/no/python' });
    await expect.poll(() => staleness(workbench)).toContain('the settings');
    await workbench.command('Inquest: Doctor');
    for (const name of ['python.interpreter', 'node.runtime', 'java.home'])
      await button(`Open inquest.${name}`).waitFor();
    expect(await workbench.view.locator('main').innerText()).not.toMatch(/in inquest\.json|--python/);

    await startExplaining(workbench, 'test_fees.py', 7);
    await says('Nothing ran');
    expect(await lead()).toContain('What to do: Set the editor’s inquest.python.interpreter.');
    await click('Open inquest.python.interpreter');
    await expect.poll(() => workbench.position()).toBe('settings.json:4');
    await workbench.rewrite('{}');
    await workbench.save();
    await expect.poll(() => staleness(workbench)).toContain('the settings');
    await click('Run again');
    await says('2 cases: Passed');
    await workbench.command('View: Close All Editors');
  });

  test('a wrong value in inquest.json leads to its line, and a mistake there to the file', async () => {
    const { workbench } = session();
    write('inquest.json', { python: { interpreter: '/no/python' } });
    await startExplaining(workbench, 'test_fees.py', 7);
    await click('Open inquest.json');
    expect(await lead()).toContain('What to do: Set python.interpreter in inquest.json.');
    await expect.poll(() => workbench.position()).toBe('inquest.json:3');
    await workbench.rewrite('{ "pyton": {} }');
    await click('Run again');
    await shows(/has a mistake/);
    expect(await lead()).not.toContain('docs/');
    await button('Open inquest.json').waitFor();
  });

  test('an audit with no labels names a command of the editor', async () => {
    const { workbench } = session();
    await clear(workbench);
    await workbench.open(session().path('ledger/fees.py'));
    await workbench.command('Inquest: Audit Clone Detectors');
    await workbench.pick('This project’s labels');
    await button('Compare This Function With…').waitFor();
    expect(await lead()).not.toContain('inquest clones');
    await click('Compare This Function With…');
    await workbench.quickInput.getByText('Compare fee With').waitFor();
    await workbench.page.keyboard.press('Escape');
  });

  test('spaces in an observed string are kept, and a long title wraps', async () => {
    const { workbench, path } = session();
    const name = 'test_padded_with_a_name_that_is_too_long_for_one_line';
    const file = path('ledger/test_fees.py');
    writeFileSync(file, readFileSync(file, 'utf8').replace('test_padded', name));
    onTestFinished(() => workbench.command('View: Close All Editors'));
    await startExplaining(workbench, 'test_fees.py', 15);
    expect(await workbench.side.finished()).toContain(name);
    expect(await workbench.view.locator('.hypothesis .body > p').first().innerText()).toContain("'a   |'");
    expect(await workbench.side.cutOff('h1')).toEqual([]);
  });
}
