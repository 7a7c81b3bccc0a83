import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { typescript } from '../../engine/languages/typescript/typescript';
import { readJsonLines } from '../common/json-lines';
import { npmCaseSchema } from '../regressions/npm/npm-cases';
import { layOut, npmFolder, plainName, releaseOf } from '../regressions/npm/releases';
import { revert } from '../regressions/npm/reverting';
import { subjectNamed } from '../regressions/npm/subjects';
import { casesFolder } from '../regressions/prepared-cases';
import type { Checker } from './measure';
import { logged, type Rewritten } from './rewrites';

/** Checks each faulty function of the npm regressions against its fix, in the fixed release. */
export async function measureRegressions(checker: Checker, wanted: RegExp): Promise<Rewritten[]> {
  const syntax = await typescript.loadSyntax();
  const all: Rewritten[] = [];
  for await (const row of readJsonLines(join(casesFolder, 'typescript.jsonl'), npmCaseSchema)) {
    if (!wanted.test(row.id)) continue;
    const subject = subjectNamed(row.package);
    const root = join(npmFolder, 'fixed', `${plainName(subject.name)}-${row.newVersion}`);
    if (!existsSync(join(root, 'node_modules'))) layOut(root, subject, row.newVersion, row.requirements);
    const textIn = (version: string) => readFileSync(join(releaseOf(subject.name, version), row.file), 'utf8');
    const fixed = textIn(row.newVersion);
    const { text: faulty } = revert(syntax, textIn(row.oldVersion), fixed, row.function);
    const { report, milliseconds } = await checker.check(join(root, row.file), faulty, fixed);
    const { verdict, functions, problem, files } = report;
    const reason =
      functions.find((each) => each.verdict === verdict)?.reason ?? problem?.cause ?? files[0]?.reason ?? '';
    const result = { ...functions.find((each) => each.verdict === verdict), verdict, reason };
    all.push(logged({ id: row.id, method: row.package, result, milliseconds: milliseconds[0] ?? 0 }));
  }
  return all;
}
