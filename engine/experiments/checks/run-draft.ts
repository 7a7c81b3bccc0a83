import { existsSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { TestDraft } from '../../languages/test-writer';
import type { Testing, TestResult, TestRunner } from '../../languages/testing';
import { containmentForTests } from '../../process/sandbox';
import { makeScratch, removeScratch } from '../../process/scratch';
import type { Workspace } from '../../workspace/workspace';
import { patience } from '../thresholds';

export type Draft = Extract<TestDraft, { outcome: 'drafted' }>;

export interface DraftRun {
  workspace: Workspace;
  testing: Testing;
  /** Text to run in place of other files. */
  overlay?: ReadonlyMap<string, string>;
  /** The tests to run. Default: the draft's own. */
  names?: string[];
  signal?: AbortSignal;
}

const { testSeconds } = patience;

/** Runs a test that is not on disk, contained. If its file does not load, the results say why. */
export async function runDraft(
  draft: Draft,
  { workspace, testing, overlay = new Map(), names = [draft.name], signal = new AbortController().signal }: DraftRun,
): Promise<{ results: TestResult[]; wasFound: boolean; loaded: ReadonlySet<string> }> {
  const scratch = makeScratch();
  let runner: TestRunner | undefined;
  try {
    // Most runners can only put a text in the place of a file that exists.
    const copied = existsSync(draft.file) ? undefined : draft.portableText;
    const file = copied ? (draft.carrier ?? join(scratch, basename(draft.file))) : draft.file;
    if (copied && !draft.carrier) writeFileSync(file, copied);
    if (copied && !draft.carrier && draft.packages)
      symlinkSync(draft.packages, join(scratch, basename(draft.packages)), 'junction');
    runner = await testing.createRunner(workspace.withUnsaved(file, copied ?? draft.text), file, signal, {
      passesOverBroken: true,
    });
    const containment = await containmentForTests(false);
    const session = await runner.open({ files: [file], seed: 0, overlay, containment });
    try {
      const ids = session.tests
        .filter(({ titles }) => names.includes(titles.at(-1)?.replace(/(?<=\w)\[.*\]$/s, '') ?? ''))
        .map(({ id }) => id);
      const results = ids.length > 0 ? await session.run(ids, { record: 'nothing', testSeconds }) : session.loadResults;
      return { results, wasFound: ids.length > 0, loaded: session.loaded };
    } finally {
      await session.close();
    }
  } finally {
    await runner?.close?.();
    await removeScratch(scratch);
  }
}
