import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { ProblemError } from '../../../engine/workspace/problem-error';
import { readJsonLines, writeJsonLines } from '../../common/json-lines';
import { casesFolder } from '../prepared-cases';
import { type JavaCase, javaCaseSchema } from './java-cases';
import { minePair } from './release-pair';
import { nameOf } from './releases';

/** Consecutive releases, the newest first. */
const subjects: Record<string, string[]> = {
  'org.apache.commons:commons-lang3': ['3.20.0', '3.19.0', '3.18.0', '3.17.0', '3.16.0'],
  'org.apache.commons:commons-csv': ['1.14.1', '1.14.0', '1.13.0', '1.12.0', '1.11.0', '1.10.0', '1.9.0', '1.8'],
  'commons-codec:commons-codec': ['1.22.0', '1.21.0', '1.20.0', '1.19.0', '1.18.0', '1.17.2', '1.17.1', '1.17.0'],
  'org.apache.commons:commons-text': ['1.15.0', '1.14.0', '1.13.1', '1.13.0', '1.12.0', '1.11.0', '1.10.0', '1.9'],
};
const perPackage = 10;
const perRelease = 8;
/** A crash usually names the faulty method in its stack, so crashes must not make up most cases. */
const mostErrors = 5;

export const mineJavaCommand = new Command('mine-java')
  .description("Mine the manifest of Java's regressions from Maven Central's sources and test-sources jars.")
  .argument('[names...]', "mine these artifacts again, and keep the others' cases")
  .action(async (names: string[]) => {
    const manifest = join(casesFolder, 'java.jsonl');
    const again = (artifact: string) => names.length === 0 || names.includes(nameOf(artifact));
    const cases: JavaCase[] = [];
    for await (const row of existsSync(manifest) ? readJsonLines(manifest, javaCaseSchema) : []) {
      if (!again(row.artifact)) cases.push(row);
    }
    for (const [artifact, versions] of Object.entries(subjects).filter(([each]) => again(each))) {
      for await (const mined of mineArtifact(artifact, versions)) {
        console.error(`${mined.id} ${mined.function} ${mined.exception}`);
        writeJsonLines(
          manifest,
          cases.concat(mined).toSorted((a, b) => a.id.localeCompare(b.id)),
        );
        cases.push(mined);
      }
    }
  });

async function* mineArtifact(artifact: string, versions: string[]): AsyncGenerator<JavaCase> {
  const kept: JavaCase[] = [];
  const count = (test: (each: JavaCase) => boolean) => kept.filter(test).length;
  const methodOf = (each: JavaCase) => each.function.split('(')[0];
  for (const [index, oldVersion] of versions.slice(1).entries()) {
    const newVersion = versions[index] ?? '';
    console.error(`${artifact} ${newVersion}`);
    try {
      for await (const found of minePair(artifact, oldVersion, newVersion)) {
        if (count((each) => methodOf(each) === methodOf(found)) > 0) continue;
        if (found.failure !== 'assertion' && count(({ failure }) => failure !== 'assertion') >= mostErrors) continue;
        kept.push(found);
        yield found;
        if (kept.length === perPackage) return;
        if (count((each) => each.newVersion === newVersion) === perRelease) break;
      }
    } catch (error) {
      if (!(error instanceof ProblemError)) throw error;
      console.error(`${artifact} ${newVersion} is left out: ${error.problem.cause}`);
    }
  }
}
