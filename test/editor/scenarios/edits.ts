import { readFileSync, writeFileSync } from 'node:fs';
import { beforeEach, expect, test } from 'vitest';
import type { Session } from '../harness/session';
import { prices } from '../projects';
import { showReport, staleness } from './explain-steps';

export function editScenarios(session: () => Session): void {
  const apply = () => session().workbench.view.getByRole('button', { name: 'Apply the edit to bulk_rate' }).click();
  const press = (keys: string) => session().workbench.page.keyboard.press(keys);
  const onDisk = () => readFileSync(session().path('shop/prices.py'), 'utf8');
  beforeEach(() => showReport(session().workbench));

  test('Apply changes the buffer alone, and one Undo makes the report current again', async () => {
    const { workbench } = session();
    await apply();
    await workbench.line('if quantity >= 10:').waitFor();
    await expect.poll(() => staleness(workbench)).toContain('Out of date: prices.py');
    await expect.poll(() => workbench.marks.inlineNotes()).toEqual([]);
    expect(onDisk()).toBe(prices);

    await press('ControlOrMeta+z');
    await workbench.line('if quantity > 10:').waitFor();
    await expect.poll(() => staleness(workbench)).toBe('');
    await expect.poll(() => workbench.marks.inlineNotes()).toContain('quantity = 10');
  });

  test('a pass that rested on an edit is struck out once that is undone', async () => {
    const { workbench } = session();
    await apply();
    await workbench.line('if quantity >= 10:').waitFor();
    await workbench.view.getByRole('button', { name: 'Run again' }).click();
    await expect.poll(() => workbench.side.headline()).toBe('test_order_of_ten: Passed');
    await workbench.line('if quantity >= 10:').click();
    await press('ControlOrMeta+z');
    await expect.poll(() => staleness(workbench)).toContain('Out of date: prices.py');
    const passed = workbench.view.getByRole('status').getByText('Passed');
    expect(await passed.evaluate((words) => getComputedStyle(words).textDecorationLine)).toBe('line-through');
  });

  test('Apply is refused once its lines have changed', async () => {
    const { workbench } = session();
    await workbench.open('prices.py', 3);
    await press('End');
    await press('#');
    await expect.poll(() => staleness(workbench)).toContain('prices.py');
    await apply();
    await workbench.notification('line 3 of prices.py has changed').waitFor();
    await workbench.line('if quantity > 10:#').waitFor();
    await workbench.revert();
    await expect.poll(() => staleness(workbench)).toBe('');
  });

  test('a change on disk to a file that is not open makes the report stale', async () => {
    const { workbench, path } = session();
    await workbench.command('View: Close All Editors');
    writeFileSync(path('shop/prices.py'), `${prices}# More.\r\n`);
    await expect.poll(() => staleness(workbench)).toContain('Out of date: prices.py');
    writeFileSync(path('shop/prices.py'), prices);
  });

  test('an unsaved buffer is what runs, and saving it keeps CRLF', async () => {
    const { workbench } = session();
    await apply();
    await workbench.line('if quantity >= 10:').waitFor();
    await workbench.view.getByRole('button', { name: 'Run again' }).click();
    await expect.poll(() => workbench.side.headline()).toBe('test_order_of_ten: Passed');
    expect(onDisk()).toBe(prices);

    await workbench.open('prices.py');
    await press('ControlOrMeta+s');
    await expect.poll(onDisk).toBe(prices.replace('> 10', '>= 10'));
    await press('ControlOrMeta+z');
    await press('ControlOrMeta+s');
    await expect.poll(onDisk).toBe(prices);
  });
}
