import { createHash } from 'node:crypto';
import { basename, join } from 'node:path';
import { java } from '../../../engine/languages/java/java';
import { createJavaRunner } from '../../../engine/languages/java/testing/test-runner';
import type { SessionOptions, TestResult, TestRunner, TestSession } from '../../../engine/languages/testing';
import { findSandbox } from '../../../engine/process/sandbox';
import { decodeText } from '../../../engine/workspace/decode';
import { Workspace } from '../../../engine/workspace/workspace';
import type { JavaCase } from './java-cases';
import { type Change, changedMethods, revert } from './methods';
import { layOut, mainFilesOf, nameOf } from './releases';

const testFilesTried = 3;
const mostTests = 150;

const hashOf = (text: string) => createHash('sha256').update(`regressions-1:${text}`).digest('hex');
const shuffled = <T>(items: T[], key: (item: T) => string): T[] =>
  items
    .map((item) => ({ item, hash: hashOf(key(item)) }))
    .sort((a, b) => a.hash.localeCompare(b.hash))
    .map(({ item }) => item);

/** Finds the methods of a release that make a test fail when put back as the release before had them. */
export async function* minePair(artifact: string, oldVersion: string, newVersion: string): AsyncGenerator<JavaCase> {
  const root = await layOut({ artifact, version: newVersion }, 'mining');
  const earlier = await mainFilesOf({ artifact, version: oldVersion });
  const [workspace, syntax] = [new Workspace({ cwd: root }, root), await java.loadSyntax()];
  const testFiles = workspace.listFiles(join(root, 'src/test'), (path) => /(?<!Perf\w*)Test\.java$/.test(path));
  const runner = await createJavaRunner(workspace, testFiles[0] ?? root, new AbortController().signal);
  const containment = { sandbox: await findSandbox(), allowNetwork: false };
  try {
    for (const [file, bytes] of shuffled([...earlier], ([name]) => newVersion + name)) {
      const [path, className] = [join(root, file), basename(file, '.java')];
      const text = file.endsWith('.java') ? workspace.read(path) : undefined;
      const changes = text && text !== decodeText(bytes) ? changedMethods(syntax, decodeText(bytes), text) : [];
      if (!text || changes.length === 0) continue;
      const naming = testFiles.filter((each) => new RegExp(`\\b${className}\\b`).test(workspace.read(each) ?? ''));
      const isNamesake = (each: string) => Number(basename(each).startsWith(className));
      const files = shuffled(naming, (each) => workspace.relative(each))
        .sort((a, b) => isNamesake(b) - isNamesake(a))
        .slice(0, testFilesTried);
      if (files.length === 0) continue;
      for await (const found of searchFile(runner, { files, seed: 0, containment }, path, text, changes)) {
        const { signature, testFile, result } = found;
        yield {
          ...{ formatVersion: 1, id: `${nameOf(artifact)}-${newVersion}-${hashOf(file + signature).slice(0, 6)}` },
          ...{ language: 'java', artifact, oldVersion, newVersion, file, function: signature },
          ...{ testFile: workspace.relative(testFile), test: result.id },
          ...{ exception: result.failure?.type ?? '', failure: result.failure?.kind ?? '' },
        };
      }
    }
  } finally {
    await runner.close?.();
  }
}

/** Most changes break no test, so they are put back in groups, and a group that breaks one is halved. */
async function* searchFile(runner: TestRunner, options: SessionOptions, path: string, text: string, all: Change[]) {
  const session = await runner.open(options);
  try {
    const ids = session.tests.filter(({ leftOut }) => !leftOut).map(({ id }) => id);
    const results = await session.run(ids, { record: 'coverage', testSeconds: 4, budgetSeconds: 20 });
    const spoilt = new Set(results.filter(({ failure, seconds }) => failure || seconds > 2).map((each) => each.testId));
    const reaching = (changes: Change[]) => {
      const inChange = (line: number) => changes.some(({ now }) => now.startLine <= line && line <= now.endLine);
      const reach = results.filter(({ reached }) => reached?.some(({ file, line }) => file === path && inChange(line)));
      return [...new Set(reach.map(({ testId }) => testId))].filter((id) => !spoilt.has(id));
    };
    const reached = all.filter((change) => reaching([change]).length > 0);
    const groups = reached.length > 0 ? [shuffled(reached, ({ signature }) => signature)] : [];
    for (let group = groups.pop(); group?.[0]; group = groups.pop()) {
      const overlay = new Map([[path, revert(text, group)]]);
      const tests = group.length > 1 ? reaching(group) : shuffled(reaching(group), String).slice(0, mostTests);
      const trial = await session.trial(tests, overlay, 20);
      const failed = trial.status === 'ran' ? trial.results.find(({ failure }) => failure) : undefined;
      if (trial.status === 'ran' && !failed) continue;
      const half = group.length >> 1;
      if (half > 0) groups.push(group.slice(half), group.slice(0, half));
      const testFile = half === 0 && session.tests.find(({ id }) => id === failed?.testId)?.file;
      if (!failed || !testFile) continue;
      const alone = (given?: typeof overlay) =>
        runAlone(runner.open({ ...options, files: [testFile], overlay: given }), failed);
      const result = await alone(overlay);
      if (result?.failure && (await alone())?.status === 'passed') yield { ...group[0], testFile, result };
      else spoilt.add(failed.testId);
    }
  } finally {
    await session.close();
  }
}

async function runAlone(opening: Promise<TestSession>, { id, testId }: TestResult): Promise<TestResult | undefined> {
  const session = await opening;
  const results = await session.run([testId], { record: 'nothing', testSeconds: 20 }).finally(() => session.close());
  return results.find((result) => result.id === id);
}
