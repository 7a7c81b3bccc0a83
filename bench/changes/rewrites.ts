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
  result: Pick<FunctionVerdict, 'verdict' | 'reason'>;
  milliseconds: number;
}

/** Real code, and ways to rewrite a file of it that keep its behaviour. */
export interface Corpus {
  folder: string;
  files: string[];
  /** A long file would fill the sample with one author's habits. */
  isTooLong(text: string): boolean;
  methods: Record<string, (text: string, file: string) => Promise<string>>;
}

const releases = [
  'boltons==24.0.0',
  'cachetools==5.5.0',
  'click==8.1.7',
  'docutils==0.21.2',
  'inflection==0.5.1',
  'markdown==3.7',
  'pycodestyle==2.12.1',
  'sqlparse==0.5.1',
  'toolz==0.12.1',
  'xmltodict==0.13.0',
];
/** The rules that rewrite code, as opposed to its layout. */
const ruffRules = 'C4,E7,FURB,PIE,PLR,PLW,RET,RSE,RUF,SIM,UP';
const mostFunctionsInFile = 60;
const tool = (name: string) => shippedPath('.cache', 'tools', 'bin', name);

export async function pythonCorpus(): Promise<Corpus> {
  const folder = await installReleases();
  const rewriteWith =
    (command: string, ...args: string[]) =>
    async (input: string, name: string) => {
      const { status, stdout, stderr } = await runProgram({ command, args, cwd: folder, input });
      if (status !== 0) throw new Error(`${name} could not be rewritten by ${command}:\n${stderr}`);
      return stdout.toString();
    };
  const ruffArgs = ['check', '--isolated', '--no-cache', '--fix-only', '-q', `--select=${ruffRules}`, '-'];
  return {
    folder,
    files: readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((name) => name.endsWith('.py') && !/test/.test(name))
      .map((name) => portablePath(folder, join(folder, name))),
    isTooLong: (text) => (text.match(/^\s*def /gm)?.length ?? 0) > mostFunctionsInFile,
    methods: {
      "ruff's safe fixes": rewriteWith(tool('ruff'), ...ruffArgs),
      'renamed locals': rewriteWith(tool('python'), shippedPath('bench', 'changes', 'rename_locals.py'), '5'),
    },
  };
}

/** Checks rewrites that keep behaviour, file by file in a fixed order, until each method has had its share of functions. */
export async function measureRewrites(
  checker: Checker,
  { folder, files, methods, isTooLong }: Corpus,
  count: number,
  isWanted: (method: string, file: string) => boolean,
): Promise<Rewritten[]> {
  const all: Rewritten[] = [];
  for (const [method, rewrite] of Object.entries(methods)) {
    const goal = all.length + count / 2;
    for (const name of files.toSorted((a, b) => digestOf(a) - digestOf(b))) {
      if (all.length >= goal) break;
      const old = readText(join(folder, name)) ?? '';
      if (!isWanted(method, name) || isTooLong(old)) continue;
      const { report, milliseconds } = await checker.check(join(folder, name), old, await rewrite(old, name));
      if (report.problem) console.error(`not run: ${name}: ${report.problem.cause}`);
      const judged = report.functions.filter(({ runs, reason }) => runs > 0 || reason.includes('could not be loaded'));
      for (const [index, result] of judged.entries()) {
        all.push(logged({ id: `${name}:${result.name}`, method, result, milliseconds: milliseconds[index] ?? 0 }));
      }
    }
  }
  return all;
}

export function logged(each: Rewritten): Rewritten {
  const { id, result, milliseconds } = each;
  console.error(`${result.verdict}, ${medianSeconds([milliseconds])}: ${id}: ${result.reason}`);
  return each;
}

export function printRewrites(all: Rewritten[], titles = ['Rewrites', 'Alarms']): void {
  const cells = (name: string, some: Rewritten[]) => [
    name,
    ...['changed', 'inconclusive'].map((kind) =>
      share(some.filter(({ result }) => result.verdict === kind).length, some.length),
    ),
    medianSeconds(some.map(({ milliseconds }) => milliseconds)),
  ];
  const methods = [...new Set(all.map(({ method }) => method))];
  printTable(
    [...titles, 'Inconclusive', 'Median time'],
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
