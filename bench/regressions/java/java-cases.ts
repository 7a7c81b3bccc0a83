import { writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as z from 'zod';
import { java } from '../../../engine/languages/java/java';
import { runProgram } from '../../../engine/process/run-program';
import { Workspace } from '../../../engine/workspace/workspace';
import { readJsonLines } from '../../common/json-lines';
import { type CaseSource, linesInPlaceOf, type RegressionCase } from '../prepared-cases';
import { changedMethods, revert } from './methods';
import { layOut, mainFilesOf, nameOf } from './releases';

export const javaCaseSchema = z.object({
  formatVersion: z.literal(1),
  id: z.string(),
  language: z.literal('java'),
  artifact: z.string(),
  oldVersion: z.string(),
  newVersion: z.string(),
  file: z.string(),
  function: z.string(),
  testFile: z.string(),
  test: z.string(),
  exception: z.string(),
  failure: z.string(),
});
export type JavaCase = z.infer<typeof javaCaseSchema>;

/** Maven at its quickest: only the goals that a test needs, and only stale files compiled. */
const maven = ['mvn', '--batch-mode', '--quiet', '-Dmaven.compiler.useIncrementalCompilation=false'];
/** Old releases name levels that a current JDK refuses. */
const levels = ['source', 'target'].map((name) => `-Dmaven.compiler.${name}=8`);
const compileGoals = ['resources:resources', 'compiler:compile', 'resources:testResources', 'compiler:testCompile'];

export const javaCases: CaseSource = async (manifest, wanted) => {
  const cases: RegressionCase[] = [];
  for await (const row of readJsonLines(manifest, javaCaseSchema)) if (wanted(row.id)) cases.push(await prepare(row));
  return cases;
};

const built = new Set<string>();

/** The fixed file, and the same with its method as it was before. */
export async function textsOf(row: JavaCase) {
  const { id, artifact, file } = row;
  // Latin-1 keeps every byte as it is, whatever the file's encoding.
  const textIn = async (version: string) => (await mainFilesOf({ artifact, version })).get(file)?.toString('latin1');
  const [oldText = '', text = ''] = [await textIn(row.oldVersion), await textIn(row.newVersion)];
  const change = changedMethods(await java.loadSyntax(), oldText, text).find(
    ({ signature }) => signature === row.function,
  );
  if (!change) throw new Error(`${id}: ${row.function} is the same in both releases.`);
  return { text, change, faulty: revert(text, [change]) };
}

/** The cases of a release share its folder, as the edits of a developer would. */
async function prepare(row: JavaCase): Promise<RegressionCase> {
  const { id, artifact, file, testFile } = row;
  const root = await layOut({ artifact, version: row.newVersion });
  const { text, faulty, change } = await textsOf(row);
  const write = (content: string) => writeFileSync(join(root, file), content, 'latin1');
  const plainRun = [...maven, ...levels, ...compileGoals, 'surefire:test', `-Dtest=${basename(testFile, '.java')}`];
  const { startLine } = change.now;
  const endLine = startLine + change.old.endLine - change.old.startLine;
  return {
    id,
    package: nameOf(artifact),
    root,
    file,
    startLine,
    plainRun,
    endLine,
    fixedLines: linesInPlaceOf(faulty, text, { startLine, endLine }),
    explainArgs: [testFile, '--test', row.test],
    async enter(timePlainRun) {
      write(text);
      if (!built.has(root)) await buildOnce(root, testFile, timePlainRun ? plainRun : []);
      built.add(root);
      // The comment keeps Inquest from finding this very text compiled by an earlier run.
      write(`${faulty}\n// ${Date.now()}\n`);
      return () => write(text);
    },
  };
}

/** Both sides start from a project that they have compiled before, and compile the faulty file on the clock. */
async function buildOnce(root: string, testFile: string, [command, ...args]: string[]): Promise<void> {
  const workspace = new Workspace({ cwd: root }, root);
  const runner = await java.testing?.createRunner(workspace, join(root, testFile), new AbortController().signal);
  await runner?.close?.();
  if (!command) return;
  const { stdout } = await runProgram({ command, args, cwd: root, seconds: 900 });
  if (/Failed to execute goal (?!.*surefire)/.test(stdout.toString())) throw new Error(`Maven failed:\n${stdout}`);
}
