import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import { Command } from 'commander';
import * as z from 'zod';
import type { CaseFile } from '../../engine/features/faults/case-file';
import type { Findings, Inquiry } from '../../engine/features/faults/investigation/inquiry';
import { investigate } from '../../engine/features/faults/investigation/investigate';
import { defaultSettings } from '../../engine/workspace/settings-schema';
import { readJsonLines, writeJsonLines } from '../common/json-lines';
import { printTable } from '../common/table';
import { type Bug, defaultDataPath, readBugs } from '../faults/read-bugs';
import { type Dialog, dialogSchema, replayModel } from './replay-model';

export const dialogsCommand = new Command('dialogs')
  .description("Replay recorded models' messy replies through the investigator.")
  .option('--data <path>', 'a folder of dialogs and their bugs, or the dialog file in it', defaultDataPath)
  .option('--answers <file>', 'write the findings of each dialog as a line of JSON')
  .action(async ({ data, answers }: { data: string; answers?: string }) => {
    const replays = await replayAll(data);
    report(replays);
    if (answers)
      writeJsonLines(
        answers,
        replays.map(({ dialog, findings }) => ({ id: dialog.id, ...findings })),
      );
  });

interface Replay {
  dialog: Dialog;
  findings: Findings;
  /** Whether a line of the recorded answer is, letter for letter, a candidate's signature. */
  verbatim: boolean;
  blamesFault: boolean;
}

/** Bugs lie in the same folder as the dialogs. */
const rowSchema = z.preprocess(
  (row) => (typeof row === 'object' && row !== null && 'candidates' in row ? undefined : row),
  dialogSchema.optional(),
);

async function replayAll(path: string): Promise<Replay[]> {
  const dialogs: Dialog[] = [];
  for await (const dialog of readJsonLines(path, rowSchema)) if (dialog) dialogs.push(dialog);
  if (dialogs.length === 0) throw new Error(`${path} holds no dialogs. Give another path as --data.`);
  const folder = statSync(path).isDirectory() ? path : dirname(path);
  const replays: Replay[] = [];
  for await (const bug of readBugs(folder)) {
    for (const dialog of dialogs.filter(({ id }) => id === bug.id)) replays.push(await replay(dialog, bug));
  }
  const orphan = dialogs.find((dialog) => !replays.some((done) => done.dialog === dialog));
  if (orphan) throw new Error(`The bug ${orphan.id} is not in ${folder}. Put the bugs beside the dialogs.`);
  return replays;
}

async function replay(dialog: Dialog, { caseFile, buggy }: Bug): Promise<Replay> {
  const findings = await investigate(recordedInquiry(caseFile, dialog), {
    model: replayModel(dialog),
    runs: 1,
    maxTokens: defaultSettings.budgets.modelTokens,
    signal: new AbortController().signal,
    onUpdate: () => {},
  });
  const lines = dialog.answer?.split('\n') ?? [];
  return {
    dialog,
    findings,
    verbatim: caseFile.candidates.some(({ signature }) => lines.includes(signature)),
    blamesFault: findings.culpritsByRun.flat().some((id) => buggy.has(id)),
  };
}

/** A recorded bug has no lines, values or changes, and cannot be run. */
function recordedInquiry({ failingTests, candidates }: CaseFile, dialog: Dialog): Inquiry {
  // The data does not say which failing test the model was shown, so take the one that it speaks of.
  const said = JSON.stringify(dialog.turns);
  const test = failingTests.find(({ name }) => said.includes(/(\w+)\W*$/.exec(name)?.[1] ?? name)) ?? failingTests[0];
  if (!test) throw new Error(`The bug ${dialog.id} has no failing test. Correct the data.`);
  return {
    test,
    candidates: candidates.toSorted((a, b) => b.ochiai - a.ochiai),
    sources: { files: () => [], read: () => undefined, screen: async (text) => text },
    linesReached: () => [],
    recordedCalls: async () => [],
    recentDiff: async () => '',
    tryPatch: async () => ({ status: 'not-tried', detail: 'A recorded bug cannot be run.' }),
    evaluate: async () => ({ ok: false, text: 'A recorded bug cannot be run.' }),
    tryEdit: async () => ({ status: 'not-tried', detail: 'A recorded bug cannot be run.' }),
  };
}

function report(replays: Replay[]): void {
  const row = (title: string, group: Replay[]) => {
    const count = (test: (replay: Replay) => boolean) => group.filter(test).length;
    const trail = group.flatMap(({ findings }) => findings.investigation.trail);
    const figures = [
      group.length,
      count(({ dialog }) => Boolean(dialog.answer)),
      count(({ verbatim }) => verbatim),
      count(({ findings }) => findings.investigation.status === 'done'),
      count(({ blamesFault }) => blamesFault),
      group.flatMap(({ dialog }) => dialog.turns).filter((turn) => 'tool' in turn).length,
      trail.length,
      trail.filter(({ ok }) => ok).length,
    ];
    return [title, ...figures.map(String)];
  };
  const tagsOf = ({ dialog }: Replay) => (dialog.tags.length > 0 ? dialog.tags : ['(clean)']);
  const tags = [...new Set(replays.flatMap(tagsOf))].sort();
  printTable(
    ['Kind', 'Dialogs', 'Answered', 'Verbatim', 'Usable', 'Right', 'Calls', 'Replayed', 'Resolved'],
    [
      ...tags.map((tag) =>
        row(
          tag,
          replays.filter((one) => tagsOf(one).includes(tag)),
        ),
      ),
      row('all', replays),
    ],
  );
  console.log('Answered: the recording has an answer. Verbatim: it holds the exact signature of a function that ran.');
  console.log('Usable: Inquest found such a function in it. Right: one of those is faulty.');
  console.log('Resolved: the call got what it asked for. The others got suggestions or a correction.\n');

  const claims = replays.flatMap(({ findings }) =>
    findings.explanations.flatMap(({ explanation }) => explanation.claims),
  );
  const statuses = ['holds', 'unsupported', 'contradicted'];
  printTable(
    ['Citations', ...statuses],
    ['name', 'line'].map((kind) => [
      kind,
      ...statuses.map((status) =>
        String(claims.filter((claim) => claim.kind === kind && claim.status === status).length),
      ),
    ]),
  );
}
