import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { expect } from 'vitest';
import type { Session } from '../harness/session';

const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];

export const git = (cwd: string, ...args: string[]) => execFileSync('git', [...identity, ...args], { cwd });

/** Puts the ledger back as it was committed, and commits it the first time. */
export function resetLedger({ path }: Session): void {
  const cwd = path('ledger');
  if (!existsSync(path('ledger/.git'))) {
    git(cwd, 'init', '--quiet');
    git(cwd, 'add', '.');
    git(cwd, 'commit', '--quiet', '--message', 'Start');
  }
  git(cwd, 'checkout', '--quiet', '.');
  git(cwd, 'clean', '--quiet', '--force', '-d');
}

/** The gestures that most scenarios need. */
export function stepsIn(session: () => Session) {
  const button = (name: string | RegExp) => session().workbench.view.getByRole('button', { name }).first();
  return {
    button,
    click: (name: string | RegExp) => button(name).click(),
    follow: (name: string) => session().workbench.view.getByRole('link', { name, exact: true }).first().click(),
    says: (headline: string | RegExp) => expect.poll(() => session().workbench.side.headline()).toMatch(headline),
    verdictIs: (text: string) =>
      expect.poll(async () => (await session().workbench.verdict.innerText()).trim()).toBe(text),
    shows: (text: string | RegExp) => session().workbench.view.getByText(text).first().waitFor({ timeout: 180_000 }),
  };
}
