import { execFileSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

export const checkout = join(import.meta.dirname, '..', '..');

const venvPython = (name: string) =>
  join(checkout, '.cache', name, process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python');

/** Made by `npm test`. The old and the new one exist only where this machine has such a Python. */
export const pythons = {
  /** With pytest and its common plugins. */
  plugins: venvPython('python-plugins'),
  /** With the libraries of everyday applications. */
  applications: venvPython('python-applications'),
  flask: venvPython('python-flask'),
  /** Hypothesis slows every start of pytest, so it is kept apart. */
  hypothesis: venvPython('python-hypothesis'),
  /** With no packages at all. */
  bare: venvPython('python-bare'),
  old: venvPython('python-old'),
  new: venvPython('python-new'),
  /** With pytest alone, which starts the quickest. */
  usual: venvPython('tools'),
};

export const pythonVersions = (['old', 'usual', 'new'] as const).filter((name) => existsSync(pythons[name]));

export type Files = Record<string, string | Buffer>;

/** Writes a project into a folder that goes when the test ends. Text loses its common indentation. */
/** With `afterAll` as its `ending`, it serves a whole file of tests. */
export function makeProject(
  files: Files,
  name = 'project',
  ending: (remove: () => void) => void = onTestFinished,
): string {
  const parent = realpathSync(mkdtempSync(join(tmpdir(), 'test-')));
  ending(() => rmSync(parent, { recursive: true, force: true }));
  mkdirSync(join(parent, name));
  writeFiles(join(parent, name), files);
  return join(parent, name);
}

export function copyExample(example: string, name?: string): string {
  const root = makeProject({}, name);
  cpSync(join(checkout, 'examples', example), root, {
    recursive: true,
    filter: (path) => !/__pycache__|\.pytest_cache/.test(path),
  });
  return root;
}

export function writeFiles(root: string, files: Files): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), typeof content === 'string' ? dedent(content) : content);
  }
}

export function dedent(text: string): string {
  const indent = /^\n( +)/.exec(text)?.[1];
  return indent
    ? `${text
        .slice(1)
        .replace(new RegExp(`^${indent}`, 'gm'), '')
        .trimEnd()}\n`
    : text;
}

export function commitAll(cwd: string): void {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid', '-c', 'commit.gpgsign=false'];
  for (const args of [
    ['init', '-q'],
    ['add', '-A'],
    ['commit', '-qm', 'Start'],
  ])
    execFileSync('git', [...identity, ...args], { cwd });
}

/** Every file and folder under a root, with its content, for showing that nothing changed. */
export function snapshot(root: string): Record<string, string> {
  const entries = readdirSync(root, { recursive: true, withFileTypes: true });
  return Object.fromEntries(
    entries.map((entry) => {
      const path = join(entry.parentPath, entry.name);
      return [path, entry.isFile() ? readFileSync(path, 'base64') : ''];
    }),
  );
}

/** A process that has ended but has not been collected yet counts as ended. */
export function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
