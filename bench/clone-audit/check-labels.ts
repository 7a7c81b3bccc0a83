import { writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import {
  type LabelledPair,
  labelledPair,
  type PairRow,
  pairRowSchema,
  type ValuedSpan,
} from '../../engine/features/clones/labelled-pairs';
import { importLabels } from '../../engine/features/clones/labels/import-labels';
import { LabelBook } from '../../engine/features/clones/labels/label-book';
import { mergeLabels, verdictOf } from '../../engine/features/clones/labels/merge-labels';
import { openWorkspace } from '../../engine/features/clones/open-workspace';
import { makeScratch, removeScratch } from '../../engine/process/scratch';
import { readJsonLines } from '../common/json-lines';

/** Merges each pair's annotators, and compares that with the data's own merge. */
export async function checkMerge(data: string): Promise<void> {
  const agreement = new Agreement();
  for (const pair of (await readRows(data)).map(labelledPair))
    agreement.add(pair, mergeLabels(pair, pair.people.flat()));
  console.log(`Merging the annotators gives the data's value on ${agreement}.`);
}

/** Imports the raw labels into a project made of the pairs, and compares what it then holds with the data. */
export async function checkImport(data: string): Promise<void> {
  const cwd = makeScratch();
  try {
    const rows = new Map((await readRows(data)).map((row) => [`${basename(row.id)}.java`, row]));
    for (const [name, { source }] of rows) writeFileSync(join(cwd, name), source);
    const { summary, problem, warnings } = await importLabels({ cwd, paths: [join(data, 'raw-labels')] });
    for (const { cause } of [...warnings, ...(problem ? [problem] : [])]) console.log(cause);
    const agreement = new Agreement();
    const verdicts = { same: 0, other: 0, tied: 0 };
    for (const imported of await new LabelBook(openWorkspace({ cwd })).pairs()) {
      const row = rows.get(basename(imported.a.path));
      if (!row) continue;
      agreement.add(labelledPair(row), mergeLabels(imported, imported.labels));
      const verdict = verdictOf(imported.votes);
      verdicts[verdict === undefined ? 'tied' : verdict === row.clone ? 'same' : 'other']++;
    }
    console.log(`${summary} They give the data's value on ${agreement}.`);
    console.log(
      `Verdicts: ${verdicts.same} as in the data, ${verdicts.other} not, ${verdicts.tied} waiting for a third vote.`,
    );
  } finally {
    await removeScratch(cwd);
  }
}

async function readRows(data: string): Promise<PairRow[]> {
  const rows: PairRow[] = [];
  for await (const row of readJsonLines(join(data, 'pairs.jsonl'), pairRowSchema)) rows.push(row);
  return rows;
}

/** Over the visible characters that either side labels. */
class Agreement {
  private labelled = 0;
  private equal = 0;

  add(pair: LabelledPair, merged: ValuedSpan[]): void {
    for (const side of ['a', 'b'] as const) {
      for (const { index } of pair[side].source.matchAll(/\S/g)) {
        const [own, theirs] = [merged, pair.segments].map((spans) =>
          spans.find((span) => span.side === side && span.start <= index && index < span.end)?.value.toFixed(3),
        );
        this.labelled += Number(own !== undefined || theirs !== undefined);
        this.equal += Number(own !== undefined && own === theirs);
      }
    }
  }

  toString(): string {
    return `${this.equal} of ${this.labelled} labelled characters`;
  }
}
