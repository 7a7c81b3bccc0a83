import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { testShares } from '../documented-project';
import type { Session } from '../harness/session';
import { assertion } from './assertions';
import { clear } from './explain-steps';

export function observedScenarios(session: () => Session): void {
  test('the lens on any function observes it, says what the tests miss, and adds tests as one edit', async () => {
    const { workbench, configure, path } = session();
    configure({ 'inquest.assertions.observeLens': true });
    onTestFinished(() => configure({ 'inquest.assertions.observeLens': false }));
    await clear(workbench);
    await workbench.open('shares.py');
    await expect
      .poll(() => workbench.lenses())
      .toEqual(['3 suggested assertions', 'Observe assertions', 'Observe assertions']);
    await workbench.lens('Observe assertions').click();
    expect(await workbench.side.finished()).toMatch(/^shares.py: \d assertions observed$/);
    expect(await assertion(workbench, 'Raises ValueError').innerText()).toMatch(
      /observed[\s\S]+share\(\d+, -\d+\)\s+Catches .+ at shares.py:1[45], which your tests miss/,
    );
    expect(await workbench.side.overflowWhenNarrow()).toBe(0);

    await workbench.view.getByRole('button', { name: 'Add as tests' }).click();
    await workbench.view.getByText('Tests were added to test_shares.py').waitFor({ timeout: 300_000 });
    await workbench.line('with pytest.raises(ValueError) as raised:').waitFor();
    expect(readFileSync(path('documented/test_shares.py'), 'utf8')).toBe(testShares);
    await workbench.view.getByRole('button', { name: 'Add as tests' }).click();
    await workbench.view.getByText('These tests are already in test_shares.py').waitFor();
    await workbench.editor.click();
    await workbench.page.keyboard.press('ControlOrMeta+z');
    await workbench.saved();
  });
}
