import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Command, Option } from 'commander';
import * as z from 'zod';
import { checkChanges } from '../../engine/features/changes/check-changes';
import { languageOf } from '../../engine/languages/languages';
import { typescript } from '../../engine/languages/typescript/typescript';
import { findSandbox } from '../../engine/process/sandbox';
import { makeScratch, removeScratch } from '../../engine/process/scratch';
import type { TriedInput, Verdict } from '../../engine/reports/check';
import { Workspace } from '../../engine/workspace/workspace';
import { medianSeconds, share } from '../changes/scores';
import { commitAll } from '../changes/witness-tests';
import { readJsonLines, writeJsonLines } from '../common/json-lines';
import { printTable } from '../common/table';
import { type BadModel, badModels } from '../model/bad-models';
import { javaCaseSchema, textsOf } from './java/java-cases';
import { layOut as layOutJava } from './java/releases';
import { npmCaseSchema } from './npm/npm-cases';
import { layOut, releaseOf } from './npm/releases';
import { revert } from './npm/reverting';
import { subjectNamed } from './npm/subjects';
import { cacheFolder, casesFolder, prepareCases } from './prepared-cases';

interface Options {
  data?: string;
  language?: string;
  only?: string;
  answers?: string;
  badModel?: BadModel;
}

/** A copy of the fixed release, and the edit that puts the fault back. */
interface Edit {
  file: string;
  faulty: string | Buffer;
  /** The folder of the release before the fix. */
  earlier: string;
  python?: string;
}

interface Answer {
  id: string;
  package: string;
  verdict: Verdict;
  reason?: string;
  source?: string;
  inputs?: TriedInput[];
  notices: string[];
  milliseconds: number;
}

const rowSchema = z.looseObject({
  id: z.string(),
  language: z.string(),
  package: z.string().optional(),
  oldVersion: z.string(),
  newVersion: z.string(),
});
type Row = z.infer<typeof rowSchema>;

const layers: Record<string, (row: Row, root: string, manifest: string) => Promise<Edit>> = {
  python: pythonEdit,
  typescript: npmEdit,
  java: javaEdit,
};

export const regressionEditsCommand = new Command('regression-edits')
  .description('Check each mined regression as an edit, with the tests as they were before its fix.')
  .option('--data <manifest>', "a manifest of one language's cases (default: those that ship)")
  .addOption(new Option('--language <name>', "only this language's cases").choices(Object.keys(layers)))
  .option('--only <pattern>', 'only the cases whose id matches')
  .addOption(new Option('--bad-model <kind>', 'ask a scripted model that is no good').choices(Object.keys(badModels)))
  .option('--answers <file>', "write each case's verdict and reason")
  .action(async ({ data, language, only = '', answers, badModel }: Options) => {
    if (!(await findSandbox()))
      throw new Error('This runs code that nobody has read, so it needs an OS sandbox. Install bubblewrap.');
    const all: Answer[] = [];
    for (const manifest of data ? [data] : Object.keys(layers).map((name) => join(casesFolder, `${name}.jsonl`))) {
      for await (const row of readJsonLines(manifest, rowSchema)) {
        if ((language ?? row.language) !== row.language || !new RegExp(only).test(row.id)) continue;
        const answer = await measure(row, manifest, badModel).catch(
          (error: Error) => void console.error(`${row.id} was left out: ${error.message}`),
        );
        if (!answer) continue;
        all.push(answer);
        console.error(
          `${row.id}: ${answer.verdict}${answer.source ? ` (${answer.source})` : ''}, ${answer.reason?.slice(0, 120)}`,
        );
        if (answers) writeJsonLines(answers, all);
      }
    }
    const cells = (name: string, some: Answer[]) => [
      name,
      ...['changed', 'inconclusive', 'preserved'].map((kind) =>
        share(some.filter(({ verdict }) => verdict === kind).length, some.length),
      ),
      medianSeconds(some.map(({ milliseconds }) => milliseconds)),
    ];
    const packages = [...new Set(all.map((each) => each.package))];
    printTable(
      ['Regressions as edits', 'Changed', 'Inconclusive', 'Preserved', 'Median time'],
      [
        ...packages.map((name) =>
          cells(
            name,
            all.filter((each) => each.package === name),
          ),
        ),
        cells('All', all),
      ],
    );
  });

async function measure(row: Row, manifest: string, badModel?: BadModel): Promise<Answer> {
  const layer = layers[row.language];
  if (!layer) throw new Error(`Edits in ${row.language} cannot be checked.`);
  const scratch = makeScratch();
  try {
    const cwd = join(scratch, 'project');
    const { file, faulty, earlier, python } = await layer(row, cwd, manifest);
    putBackTests(cwd, earlier, file);
    commitAll(cwd);
    writeFileSync(join(cwd, file), faulty);
    const started = performance.now();
    const model = badModel && badModels[badModel](() => undefined);
    const report = await checkChanges(
      { cwd, paths: [file], overrides: { python: { interpreter: python } } },
      { model },
    );
    const { verdict, notices } = report;
    const worst = report.functions.find((each) => each.verdict === verdict);
    const reason = worst?.reason ?? report.problem?.cause ?? report.files[0]?.reason;
    return {
      id: row.id,
      package: row.package ?? row.id.replace(/-\d.*/, ''),
      verdict,
      reason,
      source: worst?.witness?.source,
      inputs: worst?.inputs,
      notices,
      milliseconds: performance.now() - started,
    };
  } finally {
    await removeScratch(scratch);
  }
}

/** The test that came with the fix would give the answer away. */
function putBackTests(root: string, earlier: string, file: string): void {
  const testsIn = (folder: string) => {
    const workspace = new Workspace({ cwd: folder }, folder);
    const testing = languageOf(file)?.testing;
    const isForTests = (path: string) => Boolean(testing?.supportsTests(workspace.relative(path)));
    return workspace.listFiles(folder, isForTests).map((path) => workspace.relative(path));
  };
  const before = testsIn(earlier);
  if (before.length === 0) throw new Error('the release before the fix holds no tests');
  for (const name of testsIn(root)) rmSync(join(root, name));
  // A project may have gained a `src` folder since.
  const homeOf = (name: string) =>
    existsSync(join(root, 'src', dirname(name))) && !existsSync(join(root, dirname(name))) ? join('src', name) : name;
  for (const name of before) cpSync(join(earlier, name), join(root, homeOf(name)));
}

async function pythonEdit(row: Row, root: string, manifest: string): Promise<Edit> {
  const [prepared] = prepareCases(manifest, [row.id]);
  if (!prepared) throw new Error('it could not be laid out');
  const { file } = prepared;
  const release = (version: string) => join(cacheFolder, 'releases', `${row.package}-${version}`);
  cpSync(prepared.root, root, { recursive: true, verbatimSymlinks: true });
  writeFileSync(join(root, '.venv', '.gitignore'), '*\n');
  // The editable install has to lead to the copy.
  for (const version of readdirSync(join(root, '.venv', 'lib'))) {
    const paths = join(root, '.venv', 'lib', version, 'site-packages', 'project.pth');
    writeFileSync(paths, readFileSync(paths, 'utf8').replace(prepared.root, root));
  }
  const faulty = readFileSync(join(root, file), 'utf8');
  cpSync(join(release(row.newVersion), file), join(root, file));
  return { file, faulty, earlier: release(row.oldVersion), python: join(root, '.venv', 'bin', 'python') };
}

async function npmEdit(given: Row, root: string): Promise<Edit> {
  const row = npmCaseSchema.parse(given);
  const subject = subjectNamed(row.package);
  const textIn = (version: string) => readFileSync(join(releaseOf(subject.name, version), row.file), 'utf8');
  const { text } = revert(await typescript.loadSyntax(), textIn(row.oldVersion), textIn(row.newVersion), row.function);
  layOut(root, subject, row.newVersion, row.requirements);
  return { file: row.file, faulty: text, earlier: releaseOf(subject.name, row.oldVersion) };
}

async function javaEdit(given: Row, root: string): Promise<Edit> {
  const row = javaCaseSchema.parse(given);
  const { artifact, file } = row;
  cpSync(await layOutJava({ artifact, version: row.newVersion }), root, { recursive: true });
  const { faulty } = await textsOf(row);
  return {
    file,
    faulty: Buffer.from(faulty, 'latin1'),
    earlier: await layOutJava({ artifact, version: row.oldVersion }),
  };
}
