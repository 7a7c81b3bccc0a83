import { mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import type { Session } from '../harness/session';
import { quota, retry } from '../projects';
import { clear, staleness } from './explain-steps';
import { git as gitIn } from './ledger-steps';

const lookUp = /n = default[\s\S]+\["retries"\]/;
const losesZero = retry.replace(lookUp, 'n = meta.get("retries") or default');
const keepsZero = retry.replace(lookUp, 'n = meta["retries"] if "retries" in meta else default');

export function verdictScenarios(session: () => Session): void {
  const git = (...args: string[]) => gitIn(session().path('versioned'), ...args);
  const says = (text: string) =>
    expect.poll(async () => (await session().workbench.verdict.innerText()).trim()).toBe(text);
  const click = (name: string) => session().workbench.view.getByRole('button', { name }).click();
  const saveAs = async (text: string) => {
    await session().workbench.rewrite(text);
    await session().workbench.save();
  };
  /** Puts the file back on disk, as a coding assistant would write it. */
  const restoreAfterwards = (file: string) => onTestFinished(() => writeFileSync(session().path(file), retry));

  beforeAll(() => {
    git('init', '--quiet');
    git('add', '.');
    git('commit', '--quiet', '--message', 'Start');
  });

  test('a save only informs, and a click shows the witness, which a later save leaves in place', async () => {
    const { workbench } = session();
    restoreAfterwards('versioned/retry.py');
    await workbench.command('Notifications: Clear All Notifications');
    await clear(workbench);
    await workbench.open('retry.py');
    await saveAs(losesZero);
    await says('Behaviour changed');
    expect(await workbench.view.locator('.empty').isVisible()).toBe(true);
    expect(await workbench.marks.warnedLines()).toEqual([]);

    await workbench.verdict.click();
    expect(await workbench.side.finished()).toBe('retry.py: Behaviour changed');
    const card = workbench.view.locator('.hypothesis');
    expect(await card.innerText()).toMatch(
      /retries[\s\S]+meta = \{'retries': .+\}[\s\S]+Old\s+New[\s\S]+First difference/,
    );
    expect(await card.locator('td').first().innerText()).toMatch(/^returns (0|''|None|False)$/);
    expect(await workbench.side.overflowWhenNarrow()).toBe(0);

    await workbench.rewrite('def retries(:\n');
    await says('Not checked');
    await workbench.save();
    await says('Waiting');
    await saveAs(keepsZero);
    await says('Likely preserved');
    expect(await workbench.side.headline()).toBe('retry.py: Behaviour changed');
    expect(await staleness(workbench)).toContain('retry.py');
    expect(await workbench.notification('').count()).toBe(0);
  });

  test("a witness from the project's own test names that test, and what was varied", async () => {
    const { workbench, path } = session();
    onTestFinished(() => writeFileSync(path('versioned/quota.py'), quota));
    await clear(workbench);
    await workbench.open('quota.py');
    await saveAs(quota.replace('<', '<='));
    await says('Behaviour changed');
    await workbench.verdict.click();
    expect(await workbench.side.finished()).toBe('quota.py: Behaviour changed');
    expect(await workbench.view.locator('.hypothesis').innerText()).toMatch(
      /Recorded inputs[\s\S]+From test_quota\.py::test_some, with used set to 48213[\s\S]+used = 48213/,
    );
    expect(await workbench.side.overflowWhenNarrow()).toBe(0);
  });

  test('by keyboard, opens the diff, saves the witness as a test, and accepts the change', async () => {
    const { workbench, path } = session();
    const { keyboard } = workbench.page;
    restoreAfterwards('versioned/retry.py');
    await clear(workbench);
    await workbench.open('retry.py');
    writeFileSync(path('versioned/retry.py'), losesZero.replace('count * 2', 'count + count'));
    await says('Behaviour changed');
    await workbench.command('Inquest: Check Changes');
    await workbench.side.finished();
    await workbench.side.focus();
    await workbench.side.tabTo(/^Open diff: retries/);
    await keyboard.press('Enter');
    await workbench.page
      .locator('.monaco-diff-editor .view-line', { hasText: /in\smeta/ })
      .first()
      .waitFor();
    await workbench.command('View: Close Editor');

    const files = readdirSync(path('versioned'), { recursive: true });
    await click('Save as test: retries');
    await workbench.view.getByText('A test was added to').waitFor();
    await workbench.line('def test_retries').waitFor();
    await keyboard.press('ControlOrMeta+z');
    await workbench.line('def test_retries').waitFor({ state: 'detached' });
    await workbench.command('View: Revert and Close Editor');
    expect(readdirSync(path('versioned'), { recursive: true })).toEqual(files);

    await workbench.open('retry.py');
    await click('Accept change: retries');
    await says('Likely preserved');
    await expect.poll(() => workbench.view.locator('.hypothesis h3').allInnerTexts()).toEqual(['doubled']);
  });

  test('follows a new commit, and compares with any ref', async () => {
    const { workbench, path } = session();
    await workbench.open('retry.py');
    // Choosing a baseline forgets what was accepted.
    await workbench.command('Inquest: Choose Baseline');
    await workbench.pick('HEAD');
    await says('Unchanged');
    writeFileSync(path('versioned/retry.py'), retry.replace('* 2', '* 3'));
    await says('Behaviour changed');
    await workbench.verdict.click();
    await workbench.view.locator('.hypothesis h3', { hasText: 'doubled' }).waitFor();
    git('commit', '--quiet', '--all', '--message', 'Triple');
    await says('Unchanged');
    await expect.poll(() => staleness(workbench)).toContain('the baseline');

    await workbench.command('Inquest: Choose Baseline');
    await workbench.pick('A branch, tag or commit');
    await workbench.answer('such as main', 'HEAD~1');
    await says('Behaviour changed');
    await workbench.command('Inquest: Choose Baseline');
    await workbench.pick('HEAD');
    await says('Unchanged');
  });

  test('passes over a test file, and is cancelled by a newer edit', async () => {
    const { workbench } = session();
    restoreAfterwards('versioned/retry.py');
    await workbench.open('test_other.py');
    await saveAs('def test_other():\n    assert 2\n');
    await workbench.verdict.waitFor({ state: 'hidden' });

    await workbench.open('retry.py');
    await saveAs(retry.replace('return count * 2', 'return sum(range(10**12))'));
    await says('Checking');
    await workbench.page.keyboard.type('#');
    await says('Not checked');
    await workbench.revert();
  });

  test('outside git, each save is compared with the one before', async () => {
    const { workbench } = session();
    restoreAfterwards('unversioned/limits.py');
    await workbench.open('limits.py');
    await saveAs(losesZero);
    await says('Behaviour changed');
    await saveAs(losesZero.replace('count * 2', '2 * count'));
    await says('Likely preserved');
  });

  test('with checks on save turned off, the command checks an unsaved buffer against the saved file', async () => {
    const { workbench } = session();
    await clear(workbench);
    await workbench.open('asked.py');
    await saveAs(losesZero);
    await workbench.command('Inquest: Doctor');
    await workbench.side.finished();
    await says('Not checked');
    await workbench.rewrite(losesZero.replace('count * 2', '2 * count'));
    await workbench.command('Inquest: Check Changes');
    await expect.poll(() => workbench.side.headline()).toBe('asked.py: Likely preserved');
    await workbench.revert();
  });

  test('during a refactoring, a change is a warning on its line, also in a file that was not open', async () => {
    const { workbench, path } = session();
    await workbench.open('limits.py');
    await workbench.command('Inquest: Start Refactoring');
    await says('Refactoring: unchanged');
    writeFileSync(path('unversioned/unopened.py'), losesZero);
    await workbench.open('unopened.py');
    await says('Refactoring: behaviour changed');
    expect(await workbench.verdict.getAttribute('class')).toContain('warning-kind');
    await expect.poll(() => workbench.marks.warnedLines()).toEqual([2]);

    await workbench.command('View: Show Explorer');
    await workbench.reload();
    await says('Refactoring: behaviour changed');
    await workbench.command('Inquest: Finish Refactoring');
    await click('Finish anyway');
    await says('Unchanged');
    await expect.poll(() => workbench.marks.warnedLines()).toEqual([]);
  });

  test('a refactoring is judged as a whole, also where the caller was open when it began', async () => {
    const { workbench, path } = session();
    const tax = (name: string, rate: string) =>
      `def ${name}(net: int):\n    return f"The tax on a net amount of {net} euros comes to {net * ${rate}} euros, due at once"\n`;
    const other = 'def other():\n    return 1\n';
    const caller = (module: string, name: string) =>
      `from ${module} import ${name}\n\n\ndef bill(net: int):\n    return ${name}(net)\n`;
    const write = (name: string, text: string) => writeFileSync(path(`versioned/${name}.py`), text);
    onTestFinished(() => {
      for (const name of ['pricing', 'billing', 'duties']) rmSync(path(`versioned/${name}.py`), { force: true });
    });
    write('pricing', `${other}\n\n${tax('vat', '2')}`);
    write('billing', caller('pricing', 'vat'));
    await clear(workbench);
    await workbench.open('billing.py');
    await workbench.command('Inquest: Start Refactoring');
    await says('Refactoring: unchanged');

    write('duties', tax('duty', '2'));
    write('pricing', other);
    await says('Refactoring: behaviour changed');
    await expect.poll(() => workbench.marks.warnedLines()).toEqual([1]);
    await saveAs(caller('duties', 'duty'));
    await says('Refactoring: likely preserved');

    write('duties', tax('duty', '3'));
    await workbench.open('pricing.py');
    await says('Refactoring: behaviour changed');
    await workbench.verdict.click();
    expect(await workbench.side.finished()).toBe('pricing.py: Behaviour changed');
    expect(await workbench.view.locator('.hypothesis').innerText()).toMatch(
      /duty\(\d+\)[\s\S]+It was called vat[\s\S]+It was in pricing\.py/,
    );
    expect(await workbench.view.locator('.diff mark').count()).toBe(2);
    expect(await workbench.side.overflowWhenNarrow()).toBe(0);
    await click('Accept change: duty');
    await says('Refactoring: likely preserved');
    await workbench.command('Inquest: Finish Refactoring');
    await expect.poll(() => workbench.side.headline()).toBe('The whole refactoring: Finished; nothing left to decide');
    await workbench.command('View: Close All Editors');
  });

  test('with no OS sandbox, a save runs nothing until the user agrees from the status item', async () => {
    const { workbench, path, installed } = session();
    const launcher = installed('dist/sandbox.js');
    renameSync(launcher, `${launcher}.away`);
    onTestFinished(() => renameSync(`${launcher}.away`, launcher));
    mkdirSync(path('bin'));
    onTestFinished(() => rmSync(path('bin'), { recursive: true }));
    for (const name of ['bwrap', 'sandbox-exec'])
      writeFileSync(path(`bin/${name}`), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
    await workbench.command('Inquest: Reset Permissions');
    await workbench.command('View: Show Explorer');
    await workbench.reload();
    await workbench.open('limits.py');
    await says('Not checked');
    await saveAs(retry.replace('* 2', '* 5'));
    await says('Allow checks?');
    // The suite answers the question that the click brings up.
    await workbench.verdict.click();
    await workbench.side.section('This check').getByText('none from the OS').waitFor();
    await says('Behaviour changed');
    await saveAs(retry.replace('count * 2', '5 * count'));
    await says('Likely preserved');
  });
}
