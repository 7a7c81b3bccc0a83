import { createHash } from 'node:crypto';
import { basename, join } from 'node:path';
import { java } from '../../../engine/languages/java/java';
import { createJavaRunner, type JavaRunner } from '../../../engine/languages/java/testing/test-runner';
import type { Syntax } from '../../../engine/languages/language';
import type { SessionOptions, TestResult, TestSession } from '../../../engine/languages/testing';
import { containmentForTests } from '../../../engine/process/sandbox';
import { decodeText } from '../../../engine/workspace/decode';
import { Workspace } from '../../../engine/workspace/workspace';
import type { JavaCase } from './java-cases';
import { type Change, changedMethods, methodsOf, revert } from './methods';
import { layOut, mainFilesOf, nameOf } from './releases';

const testFilesTried = 2;
const filesAtOnce = 12;
const mostTests = 40;

const hashOf = (text: string) => createHash('sha256').update(`regressions-1:${text}`).digest('hex');
const shuffled = <T>(items: T[], key: (item: T) => string): T[] =>
  items
    .map((item) => ({ item, hash: hashOf(key(item)) }))
    .sort((a, b) => a.hash.localeCompare(b.hash))
    .map(({ item }) => item);

interface ChangedFile {
  path: string;
  text: string;
  changes: Change[];
  testFiles: string[];
}

/** Finds the methods of a release that make a test fail when put back as the release before had them. */
export async function* minePair(artifact: string, oldVersion: string, newVersion: string): AsyncGenerator<JavaCase> {
  const root = await layOut({ artifact, version: newVersion });
  const [workspace, syntax] = [new Workspace({ cwd: root }, root), await java.loadSyntax()];
  const files = changedFiles(workspace, syntax, await mainFilesOf({ artifact, version: oldVersion }));
  if (!files[0]) return;
  const runner = await createJavaRunner(workspace, files[0].path, new AbortController().signal);
  const containment = await containmentForTests(false);
  try {
    for (let start = 0; start < files.length; start += filesAtOnce) {
      const batch = await thatCompile(runner, syntax, files.slice(start, start + filesAtOnce));
      for await (const { path, signature, testFile, result } of search(runner, syntax, batch, containment)) {
        const file = workspace.relative(path);
        yield {
          formatVersion: 1,
          id: `${nameOf(artifact)}-${newVersion}-${hashOf(file + signature).slice(0, 6)}`,
          language: 'java',
          artifact,
          oldVersion,
          newVersion,
          file,
          function: signature,
          testFile: workspace.relative(testFile),
          test: result.id,
          exception: result.failure?.type ?? '',
          failure: result.failure?.kind ?? '',
        };
      }
    }
  } finally {
    await runner.close();
  }
}

/** In seeded order, each with a few test files that name its class: its namesakes first. */
function changedFiles(workspace: Workspace, syntax: Syntax, earlier: Map<string, Buffer>): ChangedFile[] {
  const tests = workspace.listFiles(join(workspace.root, 'src/test'), (path) => /(?<!Perf\w*)Test\.java$/.test(path));
  return shuffled([...earlier], ([name]) => name).flatMap(([file, bytes]) => {
    const [path, className] = [join(workspace.root, file), basename(file, '.java')];
    const text = file.endsWith('.java') ? workspace.read(path) : undefined;
    const changes = text && text !== decodeText(bytes) ? changedMethods(syntax, decodeText(bytes), text) : [];
    if (!text || changes.length === 0) return [];
    const naming = tests.filter((each) => new RegExp(`\\b${className}\\b`).test(workspace.read(each) ?? ''));
    const likeness = (each: string) => ['', 'Test.'].filter((end) => basename(each).startsWith(className + end)).length;
    const ordered = shuffled(naming, (each) => workspace.relative(each)).sort((a, b) => likeness(b) - likeness(a));
    return ordered.length > 0 ? [{ path, text, changes, testFiles: ordered.slice(0, testFilesTried) }] : [];
  });
}

const allReverted = (files: ChangedFile[]) =>
  new Map(files.map((each) => [each.path, revert(each.text, each.changes)]));

/** Which change a line lies in, once all of a file's are put back. */
function locator(syntax: Syntax, { text, changes }: ChangedFile): (line: number) => Change | undefined {
  const methods = methodsOf(syntax, revert(text, changes));
  return (line) =>
    changes.find(({ signature }) => {
      const method = methods.get(signature);
      return method && method.startLine <= line && line <= method.endLine;
    });
}

/** Drops the changes whose old text no longer compiles. An error elsewhere drops its whole file. */
async function thatCompile(runner: JavaRunner, syntax: Syntax, files: ChangedFile[]): Promise<ChangedFile[]> {
  const { errors } = await runner.layers.of(allReverted(files));
  if (errors.length === 0) return files;
  const kept = files.flatMap((each) => {
    const own = errors.filter(({ file }) => file === each.path);
    const changeAt = own.length > 0 ? locator(syntax, each) : () => undefined;
    const broken = own.map(({ line }) => changeAt(line));
    const changes = broken.includes(undefined) ? [] : each.changes.filter((change) => !broken.includes(change));
    return changes.length > 0 ? [{ ...each, changes }] : [];
  });
  const elsewhere = !errors.some(({ file }) => files.some(({ path }) => path === file));
  if (!elsewhere) return thatCompile(runner, syntax, kept);
  // A method's old header has broken its callers, so the files are tried apart.
  const apart = files.length > 1 ? await Promise.all(files.map((each) => thatCompile(runner, syntax, [each]))) : [];
  return apart.flat();
}

/** Most changes break no test, so all are put back at once. Only those that a failing test then reaches go on. */
async function* search(
  runner: JavaRunner,
  syntax: Syntax,
  files: ChangedFile[],
  containment: SessionOptions['containment'],
) {
  const options = { files: [...new Set(files.flatMap(({ testFiles }) => testFiles))], seed: 0, containment };
  const together = await runner.open({ ...options, overlay: allReverted(files) });
  const ids = together.tests.filter(({ leftOut }) => !leftOut).map(({ id }) => id);
  const results = await together.run(ids, { record: 'coverage', testSeconds: 2, budgetSeconds: 150 });
  await together.close();
  const failed = results.filter(
    ({ failure }) => failure && failure.kind !== 'timeout' && failure.type !== 'SecurityException',
  );
  const fileOf = (testId: string) => together.tests.find(({ id }) => id === testId)?.file ?? '';
  if (failed.length === 0) return;
  const session = await runner.open({ ...options, files: [...new Set(failed.map(({ testId }) => fileOf(testId)))] });
  try {
    for (const file of files) {
      const changeAt = locator(syntax, file);
      const reaching = (changes: (Change | undefined)[]) =>
        failed.filter(({ reached }) =>
          reached?.some((each) => each.file === file.path && changes.includes(changeAt(each.line))),
        );
      for await (const found of halve(session, file, reaching))
        yield { ...found, testFile: fileOf(found.result.testId) };
    }
  } finally {
    await session.close();
  }
}

/** Halves each group of changes that makes a test fail, until one is left. That test must pass without it. */
async function* halve(session: TestSession, file: ChangedFile, reaching: (changes: Change[]) => TestResult[]) {
  const { path, text, changes } = file;
  const reached = changes.filter((change) => reaching([change]).length > 0);
  const groups = [shuffled(reached, ({ signature }) => signature)];
  for (let group = groups.pop(); group?.[0]; group = groups.pop()) {
    const tests = shuffled([...new Set(reaching(group).map(({ testId }) => testId))], String).slice(0, mostTests);
    const trial = await session.trial(tests, new Map([[path, revert(text, group)]]), 30);
    const result = trial.status === 'ran' ? trial.results.find(({ failure }) => failure) : undefined;
    if (trial.status === 'ran' && !result) continue;
    const half = group.length >> 1;
    if (half > 0) groups.push(group.slice(half), group.slice(0, half));
    if (half > 0 || !result) continue;
    const unedited = await session.trial([result.testId], new Map(), 30);
    const passes = unedited.status === 'ran' && unedited.results.every(({ status }) => status === 'passed');
    if (passes) yield { path, signature: group[0].signature, result };
  }
}
