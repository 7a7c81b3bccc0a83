import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Command, Option } from 'commander';
import type { Syntax } from '../../../engine/languages/language';
import { typescript } from '../../../engine/languages/typescript/typescript';
import { readJsonLines, writeJsonLines } from '../../common/json-lines';
import { casesFolder } from '../prepared-cases';
import { type NpmCase, npmCaseSchema } from './npm-cases';
import { type Outcome, outcomesOf } from './plain-runs';
import { layOut, npmFolder, pinRequirements, plainName, releaseOf, shortHash, versionsOf } from './releases';
import { changedFunctions, revert } from './reverting';
import { type Subject, subjectNamed, subjectSets } from './subjects';

const caps = { perPackage: 10, perRelease: 4, trialsPerRelease: 10, testFilesPerTrial: 3 };
/** A crash usually names the faulty function in its stack, so crashes must not make up most cases. */
const maxExceptions = 4;
/** Where more of a file's tests fail in the release itself, it lacks something that they need. */
const leastPassing = 0.9;

export const mineNpmCommand = new Command('mine-npm')
  .description('Mine regressions from npm releases into the manifest that `regressions` measures.')
  .argument('[packages...]', "mine these again and keep the other packages' cases")
  .addOption(new Option('--set <name>', 'the manifest to fill').choices(Object.keys(subjectSets)).default('typescript'))
  .action(async (names: string[], { set }: { set: keyof typeof subjectSets }) => {
    const subjects = subjectSets[set];
    const syntax = await typescript.loadSyntax();
    for (const subject of names.length > 0 ? names.map((name) => subjectNamed(name, subjects)) : subjects) {
      const mined: NpmCase[] = [];
      const versions = versionsOf(subject);
      const requirements = pinRequirements(subject);
      for (const [index, oldVersion] of versions.slice(1).entries()) {
        if (mined.length === caps.perPackage) break;
        const newVersion = versions[index] ?? '';
        await mineRelease(syntax, subject, { oldVersion, newVersion, requirements }, mined);
        await save(join(casesFolder, `${set}.jsonl`), subject, mined);
      }
    }
  });

async function save(manifest: string, subject: Subject, mined: NpmCase[]): Promise<void> {
  const rows = [...mined];
  for await (const row of existsSync(manifest) ? readJsonLines(manifest, npmCaseSchema) : []) {
    if (row.package !== subject.name) rows.push(row);
  }
  rows.sort((a, b) => a.id.localeCompare(b.id));
  writeJsonLines(manifest, rows);
}

async function mineRelease(
  syntax: Syntax,
  subject: Subject,
  pair: Pick<NpmCase, 'oldVersion' | 'newVersion' | 'requirements'>,
  mined: NpmCase[],
): Promise<void> {
  const [older, newer] = [releaseOf(subject.name, pair.oldVersion), releaseOf(subject.name, pair.newVersion)];
  const read = (folder: string, file: string) =>
    existsSync(join(folder, file)) ? readFileSync(join(folder, file), 'utf8') : '';
  const changed = readdirSync(newer, { recursive: true, encoding: 'utf8' }).filter(
    (file) => /\.[jt]sx?$/.test(file) && read(older, file) !== read(newer, file),
  );
  // A fix comes with its test, so only the test files that grew are tried.
  const growth = (file: string) => read(newer, file).length - read(older, file).length;
  const tests = changed.filter((file) => file.includes('.test.') && growth(file) > 0);
  const testsFor = (file: string) => {
    const namesake = (test: string) => basename(test).split('.')[0] === basename(file).split('.')[0];
    return tests
      .filter((test) => subject.runner === 'node' || namesake(test))
      .sort((a, b) => Number(namesake(b)) - Number(namesake(a)) || growth(b) - growth(a))
      .slice(0, caps.testFilesPerTrial);
  };
  const trials = changed
    .filter((file) => subject.source.test(file) && !file.includes('.test.') && testsFor(file).length > 0)
    .flatMap((file) => changedFunctions(syntax, read(older, file), read(newer, file)).map((name) => ({ file, name })))
    .filter(({ file, name }) => !mined.some((row) => row.file === file && row.function === name))
    .map((trial) => ({ ...trial, hash: shortHash(trial.file + trial.name) }))
    .sort((a, b) => a.hash.localeCompare(b.hash))
    .slice(0, caps.trialsPerRelease);
  console.error(`${subject.name} ${pair.newVersion}: ${trials.length} functions to try`);
  if (trials.length === 0) return;

  const root = join(npmFolder, 'mining', plainName(subject.name));
  layOut(root, subject, pair.newVersion, pair.requirements);
  const baselines = new Map<string, Set<string>>();
  const passing = async (testFile: string) => {
    const outcomes = await outcomesOf(subject.runner, root, testFile);
    const passed = outcomes.filter(({ status }) => status === 'passed');
    return new Set(passed.length < leastPassing * outcomes.length ? [] : passed.map(({ test }) => test));
  };
  const limit = Math.min(caps.perPackage, mined.length + caps.perRelease);
  for (const { file, name, hash } of trials) {
    for (const testFile of mined.length < limit ? testsFor(file) : []) {
      const baseline = baselines.get(testFile) ?? (await passing(testFile));
      baselines.set(testFile, baseline);
      if (baseline.size === 0) continue;
      writeFileSync(join(root, file), revert(syntax, read(older, file), read(newer, file), name).text);
      const broken = await brokenTest(() => outcomesOf(subject.runner, root, testFile), baseline);
      writeFileSync(join(root, file), read(newer, file));
      if (!broken) continue;
      if (!broken.assertion && mined.filter(({ failure }) => failure === 'exception').length === maxExceptions) break;
      const id = `${plainName(subject.name)}-${pair.newVersion}-${hash}`;
      const failure = broken.assertion ? 'assertion' : 'exception';
      mined.push({
        formatVersion: 1,
        id,
        language: 'typescript',
        package: subject.name,
        file,
        function: name,
        testFile,
        test: broken.test,
        failure,
        ...pair,
      } as const);
      console.error(`  ${id} ${name} ${failure}`);
      break;
    }
  }
}

/** The first test that passed before, and that now fails twice. */
async function brokenTest(run: () => Promise<Outcome[]>, passed: Set<string>): Promise<Outcome | undefined> {
  const failures = async () => (await run()).filter(({ test, status }) => status === 'failed' && passed.has(test));
  const [first] = await failures();
  return first && (await failures()).find(({ test }) => test === first.test);
}
