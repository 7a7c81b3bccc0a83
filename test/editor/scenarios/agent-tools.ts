import { expect, test } from 'vitest';
import type { Session } from '../harness/session';
import type { Workbench } from '../harness/workbench';

/** Calls one of the tools as a coding agent would, and gives what the agent would read. */
export async function callTool(workbench: Workbench, name: string, input: object): Promise<string> {
  await workbench.command('Fixture: Call Tool');
  await workbench.answer('The call', JSON.stringify({ name, input }));
  const answer = await workbench.prefilled('The answer');
  await workbench.page.keyboard.press('Escape');
  return answer;
}

export function agentToolScenarios(session: () => Session): void {
  test('a path finds its own root among several, and one outside them all is refused', async () => {
    const { workbench } = session();
    const suggest = (path: string) => callTool(workbench, 'inquest_suggest_assertions', { paths: [path] });
    await workbench.open('prices.py');
    expect(await suggest('padding.ts')).toMatch(/^Paths count from .*documented.*width < 0/);
    expect(await suggest('../demo.code-workspace')).toMatch(/^Refused: .*leads out of the workspace/);
  });
}
