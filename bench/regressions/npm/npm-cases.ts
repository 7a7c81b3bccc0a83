import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { typescript } from '../../../engine/languages/typescript/typescript';
import { readJsonLines } from '../../common/json-lines';
import { type CaseSource, linesInPlaceOf, type RegressionCase } from '../prepared-cases';
import { plainRun } from './plain-runs';
import { layOut, npmFolder, releaseOf } from './releases';
import { revert } from './reverting';
import { subjectNamed } from './subjects';

export const npmCaseSchema = z.object({
  formatVersion: z.literal(1),
  id: z.string().regex(/^\w[\w.-]*$/),
  language: z.literal('typescript'),
  package: z.string(),
  oldVersion: z.string(),
  newVersion: z.string(),
  file: z.string(),
  function: z.string(),
  testFile: z.string(),
  test: z.string(),
  failure: z.enum(['assertion', 'exception']),
  requirements: z.array(z.string()),
});
export type NpmCase = z.infer<typeof npmCaseSchema>;

export const npmCases: CaseSource = async (manifest, wanted) => {
  const syntax = await typescript.loadSyntax();
  const cases: RegressionCase[] = [];
  for await (const row of readJsonLines(manifest, npmCaseSchema)) {
    if (!wanted(row.id)) continue;
    const { id, file, testFile } = row;
    const subject = subjectNamed(row.package);
    const root = join(npmFolder, 'cases', id);
    const textIn = (version: string) => readFileSync(join(releaseOf(subject.name, version), file), 'utf8');
    const { text, ...span } = revert(syntax, textIn(row.oldVersion), textIn(row.newVersion), row.function);
    layOut(root, subject, row.newVersion, row.requirements);
    writeFileSync(join(root, file), text);
    cases.push({
      id,
      package: row.package,
      root,
      file,
      ...span,
      fixedLines: linesInPlaceOf(text, Buffer.from(textIn(row.newVersion)).toString('latin1'), span),
      explainArgs: [testFile, `--test=${row.test}`],
      plainRun: plainRun(subject.runner, testFile),
      // It goes with the rest of the folder, so every measurement starts cold.
      env: { INQUEST_CACHE_DIR: join(root, '.inquest-cache') },
    });
  }
  return cases;
};
