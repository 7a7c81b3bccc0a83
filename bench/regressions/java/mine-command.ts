import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { readJsonLines, writeJsonLines } from '../../common/json-lines';
import { casesFolder } from '../prepared-cases';
import { type JavaCase, javaCaseSchema } from './java-cases';
import { minePair } from './release-pair';

const perRelease = 8;
/** A crash usually names the faulty method in its stack, so crashes must not make up most cases. */
const errorsPerRelease = 4;

export const mineJavaCommand = new Command('mine-java')
  .description("Add to the manifest of Java's regressions, from Maven Central's sources and test-sources jars.")
  .argument('<pairs...>', 'consecutive releases, each as GROUP:NAME:OLD:NEW')
  .action(async (pairs: string[]) => {
    const manifest = join(casesFolder, 'java.jsonl');
    const cases: JavaCase[] = [];
    for await (const row of existsSync(manifest) ? readJsonLines(manifest, javaCaseSchema) : []) cases.push(row);
    for (const pair of pairs) {
      const [group, name, oldVersion, newVersion] = pair.split(':');
      if (!oldVersion || !newVersion) throw new Error(`${pair} is not of the form GROUP:NAME:OLD:NEW.`);
      console.error(pair);
      for await (const found of minePair(`${group}:${name}`, oldVersion, newVersion)) {
        const sameRelease = cases.filter((each) => each.artifact === found.artifact && each.newVersion === newVersion);
        const errors = [...sameRelease, found].filter(isError).length;
        if (cases.some((each) => methodOf(each) === methodOf(found)) || errors > errorsPerRelease) continue;
        console.error(`${found.id} ${found.function} ${found.exception}`);
        cases.push(found);
        cases.sort((a, b) => a.id.localeCompare(b.id));
        writeJsonLines(manifest, cases);
        if (sameRelease.length + 1 >= perRelease) break;
      }
    }
  });

const isError = ({ failure }: JavaCase) => failure !== 'assertion';
const methodOf = (each: JavaCase) => `${each.artifact} ${each.function.split('(')[0]}`;
