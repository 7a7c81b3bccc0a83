import { readFileSync, writeFileSync } from 'node:fs';
import { afterEach, beforeEach, expect, test } from 'vitest';
import type { Session } from '../harness/session';
import { bounds } from '../projects';
import { staleness, startExplaining } from './explain-steps';

export function movedEditScenarios(session: () => Session): void {
  const apply = () => session().workbench.view.getByRole('button', { name: 'Apply the edit to clamp' }).click();
  const file = () => session().path('twins/bounds.py');
  const shorter = bounds.split('\n').slice(2).join('\n');

  beforeEach(async () => {
    const { workbench } = session();
    await workbench.command('View: Close All Editors');
    await startExplaining(workbench, 'test_bounds.py', 5);
    await workbench.side.finished();
  });
  afterEach(() => writeFileSync(file(), bounds));

  async function expectFirstMended(): Promise<void> {
    const { workbench } = session();
    await expect.poll(() => staleness(workbench)).toContain('bounds.py');
    await apply();
    await workbench.line('return low').waitFor();
    await workbench.save();
    await expect.poll(() => readFileSync(file(), 'utf8')).toBe(shorter.replace('return high', 'return low'));
  }

  test('Apply follows its line when two are deleted above, and leaves the twin that took its number', async () => {
    const { workbench } = session();
    await workbench.open('twins/bounds.py', 1);
    for (let count = 0; count < 2; count++) await workbench.page.keyboard.press('ControlOrMeta+Shift+k');
    await expectFirstMended();
  });

  test('Apply follows its line in a file that was never open and has changed on disk', async () => {
    writeFileSync(file(), shorter);
    await expectFirstMended();
  });

  test('Apply is refused once only the twin is left', async () => {
    const { workbench } = session();
    writeFileSync(file(), bounds.replace(/ +if value < low:\n.*\n/, ''));
    await expect.poll(() => staleness(workbench)).toContain('bounds.py');
    await apply();
    await workbench.notification('Not applied: line 11 of bounds.py has changed. Run again.').waitFor();
    expect(await workbench.line('return low').count()).toBe(0);
  });
}
