import { existsSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import type { Session } from '../harness/session';
import { clear, staleness } from './explain-steps';

export function runSelectionScenarios(session: () => Session): void {
  const press = async (...keys: string[]) => {
    for (const key of keys) await session().workbench.page.keyboard.press(key);
  };
  const runByKeys = () => press('ControlOrMeta+;', 's');
  const notes = async () => (await session().workbench.marks.inlineNotes()).join('\n');
  const gutter = () => session().workbench.marks.inGutter();

  test('with no selection, the menu runs the function at the cursor and touches nothing', async () => {
    const { workbench, path } = session();
    writeFileSync(path('pasted/resit.txt'), '');
    await clear(workbench);
    await workbench.open('grade.py');
    await workbench.contextMenu(workbench.line('student.points'), 'Run Selection');
    expect(await workbench.side.finished()).toBe('grade.py, lines 6–15: 8 of 9 lines reached');
    await expect.poll(gutter).toMatchObject({ 7: 'reached', 9: 'reached', 12: 'reached-elsewhere', 14: 'unreached' });
    expect(await notes()).toMatch(/^invented: .*student\.points = \d/m);
    expect(await notes()).toMatch(/^points = \d/m);
    expect(await workbench.side.section('Output').innerText()).toContain('passed');
    expect(await workbench.side.section('Recorded, not done').innerText()).toContain("os.remove('resit.txt')");
    expect(existsSync(path('pasted/resit.txt'))).toBe(true);
    expect(await workbench.side.overflowWhenNarrow()).toBe(0);
  });

  test('by keyboard, steps among the runs, pins a value and unpins it', async () => {
    const { workbench } = session();
    await clear(workbench);
    await workbench.open('grade.py', 7);
    await press('ControlOrMeta+Shift+End');
    await runByKeys();
    expect(await workbench.side.finished()).toBe('grade.py, lines 7–15: 7 of 8 lines reached');
    await workbench.side.focus();
    await workbench.side.tabTo(/^Next run$/);
    await press('Enter');
    await expect.poll(gutter).toMatchObject({ 9: 'reached-elsewhere', 12: 'reached' });
    expect(await workbench.side.section('Output').innerText()).toContain('failed');

    await workbench.side.tabTo(/^Pin a value for student.points$/);
    await press('Enter');
    await workbench.answer('An expression for student.points', '0');
    await expect.poll(gutter).toMatchObject({ 9: 'unreached', 15: 'stopped' });
    expect(await notes()).toMatch(/pinned: student.points = 0/);
    expect(await notes()).toContain('ZeroDivisionError');
    expect(await workbench.view.locator('.failure').innerText()).toContain('ZeroDivisionError');

    await workbench.view.getByRole('button', { name: 'Change student.points' }).click();
    await workbench.answer('An expression for student.points', 'two');
    await workbench.view.getByText('could not be worked out').waitFor();
    await workbench.view.getByRole('button', { name: 'Unpin student.points' }).click();
    await expect.poll(() => workbench.side.headline()).toContain('7 of 8 lines reached');
  });

  test("a tested function shows the test's values, with what it computed first", async () => {
    const { workbench } = session();
    await clear(workbench);
    await workbench.open('quota.py', 2);
    await press('Shift+End');
    await runByKeys();
    expect(await workbench.side.finished()).toBe('quota.py, line 2: 1 of 1 line reached');
    await expect.poll(notes).toMatch(/^returned True\ngiven: .*used = 5/);
    expect(await workbench.side.section('Given values').innerText()).toContain('test_quota.py::test_some');
  });

  test('the marks go when the text changes, and Run again follows the selection', async () => {
    const { workbench } = session();
    await clear(workbench);
    await workbench.open('grade.py', 7);
    await press('Shift+End');
    await runByKeys();
    await expect.poll(gutter).toEqual({ 7: 'reached' });
    await press('ControlOrMeta+Home', 'Enter');
    await expect.poll(gutter).toEqual({});
    expect(await notes()).toBe('');
    await expect.poll(() => staleness(workbench)).toContain('grade.py');
    await workbench.view.getByRole('button', { name: 'Run again' }).click();
    await expect.poll(gutter).toEqual({ 8: 'reached' });
    await workbench.revert();
  });

  test('in an untitled buffer, a syntax error points to its line, and the mended text runs', async () => {
    const { workbench } = session();
    await clear(workbench);
    await workbench.command('File: New Untitled Text File');
    await workbench.page.locator('.tab.active', { hasText: 'Untitled' }).waitFor();
    await workbench.command('Change Language Mode');
    await workbench.quickInput.getByPlaceholder('Select Language Mode').fill('Python');
    await workbench.pick('Python');
    await workbench.editor.click();
    await workbench.page.keyboard.insertText('size = len(names)\nsize *');
    await runByKeys();
    expect(await workbench.side.finished()).toBe('Untitled-1: Nothing ran');
    await expect.poll(gutter).toEqual({ 2: 'stopped' });
    await press('ControlOrMeta+Home');
    await workbench.view.getByRole('link', { name: 'Untitled-1:2' }).click();
    await expect.poll(() => workbench.position()).toMatch(/:2$/);

    await press('End', '0');
    await expect.poll(gutter).toEqual({});
    await runByKeys();
    await expect.poll(gutter).toEqual({ 1: 'reached', 2: 'reached' });
    expect(await notes()).toMatch(/invented: names = /);
    await workbench.command('View: Revert and Close Editor');
  });
}
