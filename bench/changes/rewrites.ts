import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { runProgram } from '../../engine/process/run-program';
import type { FunctionVerdict } from '../../engine/reports/check';
import { portablePath, shippedPath } from '../../engine/workspace/paths';
import { readText } from '../../engine/workspace/workspace';
import { printTable } from '../common/table';
import { digestOf } from './cases';
import type { Checker } from './measure';
import { medianSeconds, share } from './scores';

export interface Rewritten {
  id: string;
  method: string;
  result: FunctionVerdict;
  milliseconds: number;
}

const releases = [
  ...['boltons==24.0.0', 'cachetools==5.5.0', 'click==8.1.7', 'docutils==0.21.2', 'inflection==0.5.1'],
  ...['markdown==3.7', 'pycodestyle==2.12.1', 'sqlparse==0.5.1', 'toolz==0.12.1', 'xmltodict==0.13.0'],
];
/** The rules that rewrite code, as opposed to its layout. */
const ruffRules = 'C4,E7,FURB,PIE,PLR,PLW,RET,RSE,RUF,SIM,UP';
const mostFunctionsInFile = 12;
const tool = (name: string) => shippedPath('.cache', 'tools', 'bin', name);

/** Checks rewrites that keep behaviour, file by file in a fixed order, until each method has had its share of functions. */
export async function measureRewrites(checker: Checker, count: number, wanted: RegExp): Promise<Rewritten[]> {
  const folder = await installReleases();
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.py') && !/test/.test(name))
    .map((name) => portablePath(folder, join(folder, name)))
    .sort((a, b) => digestOf(a) - digestOf(b));
  const methods = {
    "ruff's safe fixes": [
      tool('ruff'),
      'check',
      '--isolated',
      '--no-cache',
      '--fix-only',
      '-q',
      `--select=${ruffRules}`,
      '-',
    ],
    'renamed locals': [tool('python'), shippedPath('bench', 'changes', 'rename_locals.py'), '5'],
  };
  const all: Rewritten[] = [];
  for (const [method, [command = '', ...args]] of Object.entries(methods)) {
    const goal = all.length + count / 2;
    for (const name of files) {
      if (all.length >= goal) break;
      if (!wanted.test(`${method} ${name}`)) continue;
      const old = readText(join(folder, name)) ?? '';
      // A long file would fill the sample with one author's habits.
      if ((old.match(/^\s*def /gm)?.length ?? 0) > 5 * mostFunctionsInFile) continue;
      const { status, stdout, stderr } = await runProgram({ command, args, cwd: folder, input: old });
      if (status !== 0) throw new Error(`${name} could not be rewritten by ${method}:\n${stderr}`);
      const { report, milliseconds } = await checker.check(join(folder, name), old, stdout.toString());
      for (const [index, result] of report.functions.filter(({ runs }) => runs > 0).entries()) {
        all.push({ id: `${name}:${result.name}`, method, result, milliseconds: milliseconds[index] ?? 0 });
        console.error(
          `${result.verdict}, ${medianSeconds([milliseconds[index] ?? 0])}: ${name} ${result.name}: ${result.reason}`,
        );
      }
    }
  }
  return all;
}

export function printRewrites(all: Rewritten[]): void {
  const cells = (name: string, some: Rewritten[]) => [
    name,
    ...['changed', 'inconclusive'].map((kind) =>
      share(some.filter(({ result }) => result.verdict === kind).length, some.length),
    ),
    medianSeconds(some.map(({ milliseconds }) => milliseconds)),
  ];
  const methods = [...new Set(all.map(({ method }) => method))];
  printTable(
    ['Rewrites', 'Alarms', 'Inconclusive', 'Median time'],
    [
      cells('All', all),
      ...methods.map((method) =>
        cells(
          method,
          all.filter((each) => each.method === method),
        ),
      ),
    ],
  );
}

async function installReleases(): Promise<string> {
  const folder = shippedPath('.cache', `changes-releases-${digestOf(releases.join()).toString(16)}`);
  if (!existsSync(tool('ruff'))) throw new Error('The rewrites need ruff. Run `node scripts/setup.mjs` first.');
  if (existsSync(folder)) return folder;
  const args = ['-m', 'pip', 'install', '-q', '--no-deps', '--only-binary=:all:', '--target', folder, ...releases];
  const { status, stderr } = await runProgram({ command: tool('python'), args, cwd: shippedPath(), seconds: 300 });
  if (status !== 0) throw new Error(`The releases could not be installed. Pass --rewrites 0 to do without.\n${stderr}`);
  return folder;
}
