import { cpSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import * as z from 'zod';
import { openWorkspace } from '../../engine/features/clones/open-workspace';
import { isSourceFile } from '../../engine/features/clones/readers';
import { runProgram } from '../../engine/process/run-program';
import { shippedPath } from '../../engine/workspace/paths';

const jscpdVersion = '5.4.3';

export interface Corpus {
  folder: string;
  files: string[];
  lines: number;
}

/** Copies the code, since updates edit it, and makes a second corpus of a tenth of its lines. */
export async function copyCorpus(
  given: string | undefined,
  scratch: string,
): Promise<Record<'whole' | 'tenth', Corpus>> {
  const workspace = openWorkspace({ cwd: given ?? (await standardLibrary()) });
  const corpusAt = (name: string): Corpus => ({ folder: join(scratch, name), files: [], lines: 0 });
  const [whole, tenth] = [corpusAt('whole'), corpusAt('tenth')];
  for (const path of workspace.listFiles(workspace.cwd, isSourceFile)) {
    const file = relative(workspace.cwd, path);
    if (given === undefined && /^test[/\\]/.test(file)) continue;
    const lines = readFileSync(path, 'latin1').split('\n').length - 1;
    for (const corpus of 10 * (tenth.lines + lines / 2) <= whole.lines ? [whole, tenth] : [whole]) {
      cpSync(path, join(corpus.folder, file));
      corpus.files.push(file);
      corpus.lines += lines;
    }
  }
  if (tenth.files.length === 0) throw new Error(`${workspace.cwd} holds too little code. Give another --corpus.`);
  return { whole, tenth };
}

const standardLibrary = async (): Promise<string> =>
  (await run('python3', ['-c', 'import sysconfig; print(sysconfig.get_path("stdlib"))'])).trim();

export async function installJscpd(): Promise<string> {
  const folder = shippedPath('.cache', `jscpd-${jscpdVersion}`);
  const program = join(folder, 'node_modules', '.bin', 'jscpd');
  mkdirSync(folder, { recursive: true });
  if (!existsSync(program))
    await run('npm', ['install', '--prefix', folder, '--ignore-scripts', `jscpd@${jscpdVersion}`]);
  return program;
}

const usageSchema = z.object({ wall: z.number(), cpu: z.number(), megabytes: z.number() });
export type Usage = z.infer<typeof usageSchema>;

/** Node cannot ask what a child process used, and Python can. */
const timer = `
import json, resource, subprocess, sys, time
start = time.monotonic()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
wall, used = time.monotonic() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
megabytes = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
print(json.dumps({"wall": wall, "cpu": used.ru_utime + used.ru_stime, "megabytes": megabytes}))
`;

export const usageOf = async (commandLine: string[], cwd: string): Promise<Usage> =>
  usageSchema.parse(JSON.parse(await run('python3', ['-I', '-c', timer, ...commandLine], cwd)));

export async function run(command: string, args: string[], cwd = shippedPath()): Promise<string> {
  const { status, stdout, stderr } = await runProgram({ command, args, cwd, env: process.env, seconds: 900 });
  if (status !== 0) throw new Error(`${command} failed. Check that it is installed.\n${stderr}`);
  return stdout.toString();
}
