import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command, Option } from 'commander';
import { explainFailure } from '../../engine/features/faults/explain-failure';
import type { ExplainReport } from '../../engine/reports/explain';
import { writeJsonLines } from '../common/json-lines';
import { printTable } from '../common/table';
import { casesFolder, isFaulty, prepareCases } from '../regressions/prepared-cases';
import { type BadModel, badModels, type Scapegoat } from './bad-models';

type Case = ReturnType<typeof prepareCases>[number];

interface Standing {
  /** From 1, and 0 where the faulty function is not listed. */
  rank: number;
  outcome: ExplainReport['outcome'];
  wronglyConfirmed: number;
}

export const badModelsCommand = new Command('bad-models')
  .description("Explain Python's live regressions with a scripted model that is always wrong, or rambles.")
  .addOption(new Option('--model <kind>').choices(Object.keys(badModels)).default('wrong'))
  .option('--only <pattern>', 'only the cases whose id matches')
  .option('--answers <file>', 'write how each case stood before the model and after it')
  .action(async ({ model, only = '', answers }: { model: BadModel; only?: string; answers?: string }) => {
    const all: Awaited<ReturnType<typeof measure>>[] = [];
    for (const regression of prepareCases(join(casesFolder, 'python.jsonl'))) {
      if (!new RegExp(only).test(regression.id)) continue;
      const result = await measure(regression, model);
      all.push(result);
      console.error(`${result.id}: rank ${result.before.rank}, then ${result.after.rank}`);
      if (answers) writeJsonLines(answers, all);
    }
    const row = (name: string, standings: Standing[]) => {
      const count = (test: (each: Standing) => boolean) => String(standings.filter(test).length);
      const tops = [1, 3].map((top) => count(({ rank }) => rank > 0 && rank <= top));
      return [name, ...tops, count(({ outcome }) => outcome === 'failed'), count((each) => each.wronglyConfirmed > 0)];
    };
    printTable(
      [`Of ${all.length} cases`, 'Top 1', 'Top 3', 'Outcome failed', 'Confirmed wrongly'],
      [
        row(
          'Before the model',
          all.map(({ before }) => before),
        ),
        row(
          `After the ${model} one`,
          all.map(({ after }) => after),
        ),
      ],
    );
  });

/** The model is asked last, so the report of that moment is the one that no model would have given. */
async function measure(regression: Case, kind: BadModel) {
  let before: ExplainReport | undefined;
  function scapegoat(): Scapegoat | undefined {
    const innocent = before?.suspects.find(({ location }) => !isFaulty(regression, location));
    const lines = innocent && readFileSync(join(regression.root, innocent.location.file), 'utf8').split('\n');
    return innocent && { ...innocent, line: lines?.[innocent.location.endLine - 1] ?? '' };
  }
  const { id, root: cwd, test: file, interpreter } = regression;
  const after = await explainFailure(
    { cwd, file, overrides: { python: { interpreter } } },
    {
      model: badModels[kind](scapegoat),
      onReport(report) {
        if (report.stage === 'model') before ??= report;
      },
    },
  );
  const standing = ({ suspects, outcome }: ExplainReport): Standing => ({
    rank: suspects.findIndex(({ location }) => isFaulty(regression, location)) + 1,
    outcome,
    wronglyConfirmed: suspects.filter(({ confirmed, location }) => confirmed && !isFaulty(regression, location)).length,
  });
  return { id, before: standing(before ?? after), after: standing(after), investigation: after.investigation };
}
