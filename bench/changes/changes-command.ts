import { join, resolve } from 'node:path';
import { Command, Option } from 'commander';
import { findSandbox } from '../../engine/process/sandbox';
import { makeScratch, removeScratch } from '../../engine/process/scratch';
import { shippedPath } from '../../engine/workspace/paths';
import { numpyInterpreter } from '../common/interpreter';
import { writeJsonLines } from '../common/json-lines';
import { digestOf, halves, readCases } from './cases';
import { measureClasses } from './classes';
import { askCrossHair } from './crosshair';
import { javascriptCorpus } from './javascript-rewrites';
import { Checker } from './measure';
import { measureRegressions } from './regression-pairs';
import { measureRewrites, printRewrites, pythonCorpus } from './rewrites';
import { measureSaves } from './saves';
import { type Answer, printBugs, printCommits } from './scores';
import { measureWitnessTests, readEdits } from './witness-tests';

interface Options {
  data?: string;
  code?: string;
  answers?: string;
  half?: string;
  match?: string;
  language?: string;
  rewrites?: string;
  regressions?: boolean;
  classes?: string;
  packages?: string;
  tests?: string | true;
  saves?: string | true;
  modules?: string;
  crosshair?: string;
  sample: string;
  seed: string;
  python?: string;
}

const corpora = { python: pythonCorpus, javascript: javascriptCorpus };

export const changesCommand = new Command('changes')
  .description('Measure refactoring verdicts, with no language model.')
  .option('--data <path>', 'a folder, or one JSON Lines file (plain or gzip), of labelled commits or bug pairs')
  .option('--code <folder>', "the commits' functions, as ID/old.py and ID/new.py (default: .cache/changes)")
  .option('--answers <file>', "write each case's verdict, reason and witness")
  .addOption(new Option('--half <name>', 'take one fixed half of the data').choices(halves))
  .addOption(
    new Option('--language <name>', 'take one language (default: all)').choices([...Object.keys(corpora), 'java']),
  )
  .option('--match <pattern>', 'take only the cases whose id matches, and the rewrites whose method or file does')
  .option('--rewrites <number>', 'how many mechanical rewrites to check (default: 200 without --data, else none)')
  .option('--classes <number>', 'check this many harmless edits of each kind to real stateful classes, and no rewrites')
  .option('--packages <folder>', 'take those classes from these installed packages (default: ten from PyPI)')
  .option('--regressions', "also check the npm regressions' faulty functions against their fixes")
  .option(
    '--tests [file]',
    "instead, count the witnesses that become tests, in these edits to small projects (default: Inquest's own)",
  )
  .option('--saves [file]', "instead, time the check on a save, for such edits (default: Inquest's own)")
  .option('--modules <folder>', 'a node_modules for those projects, which holds Vitest and what else they need')
  .option('--crosshair <program>', 'also run this CrossHair on a sample of the bug pairs')
  .option('--sample <number>', 'the size of that sample', '20')
  .option('--seed <number>', 'the seed of the search for inputs', '0')
  .option('--python <path>', 'the interpreter to run the code in (default: a new environment with numpy alone)')
  .action(async (options: Options) => {
    const sandbox = await findSandbox();
    if (!sandbox)
      throw new Error('This runs code that nobody has read, so it needs an OS sandbox. Install bubblewrap.');
    if (options.tests || options.saves) return measureEdits(options);
    const rewrites = Number(options.rewrites ?? (options.data || options.classes ? 0 : 200));
    if (
      ![rewrites, Number(options.sample), Number(options.seed)].every((each) => Number.isInteger(each) && each >= 0)
    ) {
      throw new Error('Give --rewrites, --sample and --seed whole numbers.');
    }
    const all = options.data ? await readCases(options.data, options.code ?? shippedPath('.cache', 'changes')) : [];
    const wanted = new RegExp(options.match ?? '');
    const isChosen = (language: string) =>
      !options.language || options.language === language.replace('typescript', 'javascript');
    const isInHalf = (half: string | undefined) => (options.half ?? half) === half;
    const cases = all.filter(({ id, half, language }) => isInHalf(half) && isChosen(language) && wanted.test(id));
    const checker = new Checker(
      options.python ? resolve(options.python) : isChosen('python') ? await numpyInterpreter() : undefined,
      Number(options.seed),
    );
    const folder = makeScratch();
    try {
      if (isChosen('python'))
        await checker.check(join(folder, 'module.py'), 'def f(a): return a + 1', 'def f(a): return a + 2');
      const answers: Answer[] = [];
      const rows: object[] = [];
      for (const row of cases) {
        const measured = await checker
          .check(join(folder, `module${row.extension}`), row.old, row.new)
          .catch((cause) => {
            throw new Error(`The check of ${row.id} failed: ${cause}`, { cause });
          });
        const { verdict, functions, problem } = measured.report;
        const milliseconds = measured.milliseconds.reduce((sum, each) => sum + each, 0);
        answers.push({ row, verdict, milliseconds });
        rows.push({ id: row.id, verdict, label: row.label, functions, problem, milliseconds });
      }
      const bugs = cases
        .filter(({ kind, language }) => kind === 'bug' && language === 'python')
        .sort((a, b) => digestOf(a.id) - digestOf(b.id));
      const peer: Answer[] = [];
      for (const row of bugs.slice(0, Number(options.sample))) {
        if (options.crosshair) peer.push(await askCrossHair(row, options.crosshair, sandbox, folder));
      }
      printCommits(answers);
      for (const language of new Set(cases.map((row) => row.language))) printBugs(answers, peer, language);
      const isWanted = (method: string, file: string) =>
        wanted.test(`${method} ${file}`) && isInHalf(halves[digestOf(file) % 2]);
      for (const [language, corpus] of Object.entries(corpora)) {
        if (rewrites === 0 || !isChosen(language)) continue;
        const rewritten = await measureRewrites(checker, await corpus(), rewrites, isWanted);
        if (rewritten.length > 0) printRewrites(rewritten);
        rows.push(
          ...rewritten.map(({ result, ...rest }) => ({ ...rest, verdict: result.verdict, functions: [result] })),
        );
      }
      if (options.classes) {
        const packages = options.packages ?? (await pythonCorpus()).folder;
        const reworked = await measureClasses(checker, packages, folder, Number(options.classes), isWanted);
        printRewrites(reworked, ['Edits to classes', 'Changed']);
        rows.push(...reworked);
      }
      const regressions = options.regressions ? await measureRegressions(checker, wanted) : [];
      if (regressions.length > 0) printRewrites(regressions, ['Regressions', 'Changed']);
      rows.push(...regressions);
      if (options.answers) writeJsonLines(options.answers, rows);
    } finally {
      await checker.close();
      await removeScratch(folder);
    }
  });

async function measureEdits({ tests, saves, match = '', python, modules, answers }: Options): Promise<void> {
  const [given, own, measure] = tests
    ? [tests, 'witness-edits.jsonl', measureWitnessTests]
    : [saves, 'saved-edits.jsonl', measureSaves];
  const file = typeof given === 'string' ? given : shippedPath('bench', 'changes', own);
  const setting = { folder: makeScratch(), python: python && resolve(python), modules };
  try {
    const rows = await measure(await readEdits(file, new RegExp(match)), setting);
    if (answers) writeJsonLines(answers, rows);
  } finally {
    await removeScratch(setting.folder);
  }
}
