import { Command } from 'commander';
import { builtInScorer } from '../../engine/features/oracles/scorers/built-in/built-in-scorer';
import { writeJsonLines } from '../common/json-lines';
import { answerRow } from './answers';
import { measureLeftOut, writeQuestions } from './left-out';
import { Judge } from './meaning';
import { measureLibraries } from './measure-libraries';
import { RowScopes } from './row-scopes';
import { readRows } from './rows';
import { printScores, type Scored, scoreRow } from './score-rows';

interface Options {
  data?: string;
  answers?: string;
  errors?: boolean;
  sample?: string;
  leftOut?: boolean;
  questions?: string;
}

export const oraclesCommand = new Command('oracles')
  .description('measure suggested assertions: against labelled Javadoc with --data, or else over whole libraries')
  .option('--data <path>', 'a JSON Lines file of methods and their tags, or a folder of such files')
  .option('--answers <file>', 'write an expression or "" for each tag; the labels may be blank')
  .option('--errors', 'list each tag that was not answered correctly')
  .option('--sample <file>', 'without --data: write 50 suggestions a language, to be read')
  .option('--left-out', 'measure on the libraries that training leaves out')
  .option('--questions <file>', 'write their sample without answers, to be labelled')
  .action((options: Options) => {
    if (options.answers && !options.data) throw new Error('--answers needs rows to answer. Give them as --data.');
    if (options.questions) return writeQuestions(options.questions);
    if (options.leftOut) return measureLeftOut();
    return options.data ? measureRows(options.data, options) : measureLibraries(options.sample);
  });

async function measureRows(data: string, options: Options): Promise<void> {
  const rows = await readRows(data);
  const [scopes, judge] = [new RowScopes(rows), await Judge.open()];
  const answers: { id: string; tags: string[] }[] = [];
  const scored: Scored[] = [];
  for (const row of rows) {
    const tags = await answerRow(row, await scopes.scopeOf(row), builtInScorer());
    answers.push({ id: row.id, tags });
    scored.push(...scoreRow(row, tags, judge));
  }
  if (options.answers) writeJsonLines(options.answers, answers);
  if (!scored.some(({ tag }) => tag.expected))
    return console.log(`Answered ${rows.length} rows. They have no labels to score.`);
  const errors = scored.filter(({ tag, answer, judgement }) => (tag.expected || answer) && judgement !== 'correct');
  const lines = errors.map(
    ({ row, tag, answer, judgement }) =>
      `${judgement}: ${row.name} @${tag.kind} ${tag.text}\n    ${answer || '-'}  for  ${tag.expected || '-'}`,
  );
  if (options.errors) console.log(`${[...new Set(lines)].join('\n')}\n`);
  printScores(scored);
}
