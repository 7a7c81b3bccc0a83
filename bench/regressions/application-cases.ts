import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { applyPatch } from 'diff';
import * as z from 'zod';
import { interpreterWith } from '../common/interpreter';
import { readJsonLines } from '../common/json-lines';
import { install } from './npm/releases';
import { type CaseSource, cacheFolder, linesInPlaceOf, type RegressionCase } from './prepared-cases';

const applicationSchema = z.object({
  name: z.string().regex(/^\w+$/),
  language: z.enum(['python', 'typescript', 'java']),
  files: z.record(z.string(), z.string()),
  bugs: z.array(
    z.object({ testFile: z.string(), file: z.string(), lines: z.tuple([z.int(), z.int()]), patch: z.string() }),
  ),
});
type Application = z.infer<typeof applicationSchema>;

const pythonPackages =
  'fastapi==0.170.8 Flask==3.1.3 httpx==0.29.0 pandas==3.1.2 pytest==9.2.0 SQLAlchemy==2.1.10'.split(' ');
const nodePackages = `
  @testing-library/dom@10 @testing-library/jest-dom@6.6 @testing-library/react@16 @testing-library/user-event@14
  @types/express@4 @types/jest@29 @types/node@20 @types/react@18 @types/supertest@6 express@4 jest@29
  jest-environment-jsdom@29 react@18 react-dom@18 supertest@7 ts-jest@29 typescript@5.6 vitest@2 zod@3`
  .trim()
  .split(/\s+/);

/** Small applications, each laid out once for each of its bugs. */
export const applicationCases: CaseSource = async (manifest, wanted) => {
  const cases: RegressionCase[] = [];
  for await (const application of readJsonLines(manifest, applicationSchema)) {
    for (const [index, { testFile, file, lines, patch }] of application.bugs.entries()) {
      const id = `${application.name}-${index + 1}`;
      if (!wanted(id)) continue;
      const root = join(cacheFolder, 'applications', id);
      const fixed = application.files[file] ?? '';
      const faulty = applyPatch(fixed, patch);
      if (faulty === false) throw new Error(`The bug of ${id} does not apply. Correct its patch in ${manifest}.`);
      rmSync(root, { recursive: true, force: true });
      for (const [name, text] of Object.entries({ ...application.files, [file]: faulty })) {
        mkdirSync(dirname(join(root, name)), { recursive: true });
        writeFileSync(join(root, name), text);
      }
      const [startLine, endLine] = lines;
      cases.push({
        id,
        package: application.name,
        root,
        file,
        startLine,
        endLine,
        isOnlyTheLines: true,
        fixedLines: linesInPlaceOf(faulty, fixed, { startLine, endLine }),
        explainArgs: [testFile],
        plainRun: await linkPackages(application, root, testFile),
      });
    }
  }
  return cases;
};

/** Gives the command that then runs a test file. */
async function linkPackages({ language, files }: Application, root: string, testFile: string): Promise<string[]> {
  if (language === 'java') return ['mvn', '-q', 'test', `-Dtest=${basename(testFile, '.java')}`];
  if (language === 'python') {
    const python = await interpreterWith('python-trial-applications', pythonPackages);
    symlinkSync(dirname(dirname(python)), join(root, '.venv'));
    return [python, '-m', 'pytest', '-q', '-p', 'no:cacheprovider', testFile];
  }
  symlinkSync(join(install(nodePackages), 'node_modules'), join(root, 'node_modules'));
  const programs = join(root, 'node_modules', '.bin');
  const usesVitest = Object.keys(files).some((name) => name.startsWith('vitest.config'));
  return usesVitest ? [join(programs, 'vitest'), 'run', testFile] : [join(programs, 'jest'), testFile];
}
