import type { Workbench } from '../harness/workbench';

export const explain = 'Explain Failing Test';
export const confirmed = 'test_order_of_ten: Failed; cause confirmed';

/** Empties the view, so that what it shows next can only come from the next step. */
export async function clear(workbench: Workbench): Promise<void> {
  await workbench.showInquest();
  const button = workbench.page.locator('.part.sidebar').getByRole('button', { name: 'Clear Report' });
  await workbench.view.locator('header, .empty').waitFor();
  if (await workbench.view.locator('header').isVisible()) await button.click();
  await workbench.view.locator('.empty').waitFor();
}

export async function startExplaining(workbench: Workbench, file = 'test_prices.py', line = 15): Promise<void> {
  await clear(workbench);
  await workbench.open(file, line);
  await workbench.command(`Inquest: ${explain}`);
}

/** Leaves the current report on the shop's failing test in the view, and runs it only if it is not there yet. */
export async function showReport(workbench: Workbench): Promise<void> {
  await workbench.showInquest();
  await workbench.view.locator('header, .empty').waitFor();
  const current = (await workbench.view.locator('header').isVisible()) && (await staleness(workbench)) === '';
  if (current && (await workbench.side.headline()) === confirmed) return;
  await startExplaining(workbench);
  await workbench.side.finished();
}

export const staleness = async (workbench: Workbench) => (await workbench.view.getByRole('alert').innerText()).trim();
