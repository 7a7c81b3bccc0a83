import { userInfo } from 'node:os';
import type { LabelChange } from '../../../reports/clone-labels';
import { type Problem, schemaVersion } from '../../../reports/common';
import { Git } from '../../../workspace/git';
import { ProblemError } from '../../../workspace/problem-error';
import type { Workspace } from '../../../workspace/workspace';

export async function authorOf({ author }: { author?: string }, { root }: Workspace): Promise<string> {
  // Without git, the account's name serves.
  const inGit = () => new Git(root).find('read your name', ['config', 'user.name']).catch(() => undefined);
  const name = author?.trim() || (await inGit());
  try {
    return (name || userInfo().username).normalize();
  } catch {
    throw new ProblemError('no-author', 'Inquest cannot tell who you are.', 'Set user.name in git, or pass --author.');
  }
}

/** Whatever the user can mend comes back as a `not-run` report. */
export async function reportChange(
  change: (warnings: Problem[]) => Promise<{ changed: boolean; summary: string; file: string }>,
): Promise<LabelChange> {
  const warnings: Problem[] = [];
  const report = { schemaVersion, kind: 'clones-label-change' } as const;
  try {
    const { changed, summary, file } = await change(warnings);
    return { ...report, outcome: changed ? 'saved' : 'unchanged', summary, file, warnings };
  } catch (error) {
    if (!(error instanceof ProblemError)) throw error;
    return { ...report, outcome: 'not-run', problem: error.problem, summary: 'Nothing was saved.', warnings };
  }
}
