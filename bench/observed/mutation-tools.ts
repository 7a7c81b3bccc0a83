import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { runProgram } from '../../engine/process/run-program';
import { containmentForTests } from '../../engine/process/sandbox';
import { shippedPath } from '../../engine/workspace/paths';

const scoreSchema = z.object({ caught: z.int(), mutants: z.int() });
export type Score = z.infer<typeof scoreSchema>;

/** A module in a copy of its project, with the file of tests that is to be scored. */
interface Trial {
  cwd: string;
  module: string;
  tests: string;
  python: string;
}

const strykerReportSchema = z.object({
  files: z.record(z.string(), z.object({ mutants: z.array(z.object({ status: z.string() })) })),
});
const pit = `<plugin><groupId>org.pitest</groupId><artifactId>pitest-maven</artifactId><version>1.17.0</version>
<dependencies><dependency><groupId>org.pitest</groupId><artifactId>pitest-junit5-plugin</artifactId>
<version>1.2.1</version></dependency></dependencies></plugin>`;

/** With no network, and able to write only in the project's copy. */
async function contained(cwd: string, command: string, args: string[], more: NodeJS.ProcessEnv = {}): Promise<string> {
  const temporary = join(cwd, '.temporary');
  mkdirSync(temporary, { recursive: true });
  const env = { ...process.env, TMPDIR: temporary, JAVA_TOOL_OPTIONS: `-Djava.io.tmpdir=${temporary}`, ...more };
  const containment = await containmentForTests(false);
  const { status, stdout, stderr } = await runProgram({
    command,
    args,
    cwd,
    env,
    containment,
    writable: cwd,
    seconds: 1800,
  });
  if (status !== 0) throw new Error(`${command} ${args.join(' ')} failed.\n${stdout.toString().slice(-3000)}${stderr}`);
  return stdout.toString();
}

export async function scoreWithMutmut({ cwd, module, tests, python }: Trial): Promise<Score> {
  const script = shippedPath('bench', 'observed', 'kill_mutants.py');
  return scoreSchema.parse(JSON.parse(await contained(cwd, python, [script, module, tests])));
}

/** Gives the file that it wrote. Its search may take `seconds`, and its assertions take their own time. */
export async function writeWithPynguin(
  { cwd, module, python }: Omit<Trial, 'tests'>,
  seconds: number,
): Promise<string> {
  const name = module.replace(/(\/__init__)?\.py$/, '').replaceAll('/', '.');
  const args = ['--project-path', '.', '--output-path', 'pynguin-tests', '--module-name', name, '--seed', '0'];
  const limits = ['--maximum-search-time', String(seconds)];
  await contained(cwd, python, ['-m', 'pynguin', ...args, ...limits], {
    PYNGUIN_DANGER_AWARE: '1',
    PYTHONHASHSEED: '0',
    PYTHONDONTWRITEBYTECODE: '1',
  });
  return join('pynguin-tests', readdirSync(join(cwd, 'pynguin-tests')).find((each) => each.startsWith('test_')) ?? '');
}

export async function scoreWithStryker({ cwd, module }: Trial): Promise<Score> {
  const settings = { testRunner: 'vitest', mutate: [module], reporters: ['json'], concurrency: 1, inPlace: true };
  const plugins = [join(cwd, 'node_modules', '@stryker-mutator', 'vitest-runner', 'dist', 'src', 'index.js')];
  writeFileSync(join(cwd, 'stryker.conf.json'), JSON.stringify({ ...settings, plugins }));
  await contained(cwd, process.execPath, [
    join(cwd, 'node_modules', '@stryker-mutator', 'core', 'bin', 'stryker.js'),
    'run',
  ]);
  const { files } = strykerReportSchema.parse(
    JSON.parse(readFileSync(join(cwd, 'reports', 'mutation', 'mutation.json'), 'utf8')),
  );
  const statuses = Object.values(files).flatMap(({ mutants }) => mutants.map(({ status }) => status));
  const count = (pattern: RegExp) => statuses.filter((each) => pattern.test(each)).length;
  return { caught: count(/Killed|Timeout/), mutants: count(/Killed|Timeout|Survived|NoCoverage/) };
}

export async function scoreWithPit({ cwd, module }: Trial): Promise<Score> {
  const name = module.replace(/^src\/main\/java\/|\.java$/g, '').replaceAll('/', '.');
  writeFileSync(
    join(cwd, 'pom.xml'),
    readFileSync(join(cwd, 'pom.xml'), 'utf8').replace('<plugins>', `<plugins>${pit}`),
  );
  // This fetches what the contained run needs, and runs none of the project's code.
  await runProgram({
    command: 'mvn',
    args: ['-q', '-B', 'test-compile', 'pitest:mutationCoverage', '-DtargetClasses=none.*'],
    cwd,
    seconds: 600,
  });
  const chosen = [`-DtargetClasses=${name},${name}$*`, `-DtargetTests=${name}Test`, '-DoutputFormats=XML'];
  await contained(cwd, 'mvn', ['-o', '-q', '-B', 'pitest:mutationCoverage', ...chosen]);
  const report = readFileSync(join(cwd, 'target', 'pit-reports', 'mutations.xml'), 'utf8');
  return { caught: report.split("detected='true'").length - 1, mutants: report.split('<mutation ').length - 1 };
}
