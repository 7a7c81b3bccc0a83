import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { checkout, commitAll, copyExample, makeProject, pythons, writeFiles } from '../support/project';

const windows = process.platform === 'win32';
const npm = (cwd: string, ...args: string[]) =>
  execFileSync('npm', [...args, '--no-audit', '--no-fund', '--prefer-offline'], { cwd, shell: windows, stdio: 'pipe' });

/** The source as it stands, with nothing built or installed. */
function freshSource(): string {
  const source = makeProject({}, 'source');
  const listed = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: checkout,
  });
  for (const file of String(listed).split('\0')) {
    if (!file || !existsSync(join(checkout, file))) continue;
    mkdirSync(dirname(join(source, file)), { recursive: true });
    cpSync(join(checkout, file), join(source, file));
  }
  commitAll(source);
  return source;
}

// npm builds and packs a git URL as it does a checkout, so the tarball is made from the URL's own installation.
test('a git URL and a tarball each install elsewhere, and work there', { timeout: 600_000 }, () => {
  const [fromGit, fromTarball] = [1, 2].map(() => makeProject({ 'package.json': '{}' }, 'mon dépôt')) as [
    string,
    string,
  ];
  // Since npm 12, a git URL needs this.
  writeFiles(fromGit, { '.npmrc': 'allow-git=root\n' });
  npm(fromGit, 'install', `git+${pathToFileURL(freshSource())}`);
  const tarball = String(npm(fromTarball, 'pack', '--ignore-scripts', join(fromGit, 'node_modules', 'inquest'))).trim();
  npm(fromTarball, 'install', `./${tarball}`);

  for (const home of [fromGit, fromTarball]) {
    const inquest = (example: string, ...args: string[]) => {
      const command = join(home, 'node_modules', '.bin', 'inquest');
      const { stdout } = spawnSync(command, [...args, '--json'], { cwd: copyExample(example), shell: windows });
      return JSON.parse(String(stdout));
    };
    const python = ['--python', pythons.bare];
    const { suspects } = inquest('python-unittest', 'explain', 'tests/test_slots.py', ...python);
    expect(suspects[0]).toMatchObject({ name: 'merge', confirmed: true });
    const check = ['check', '--old', 'retries_before.py', '--new', 'retries.py', ...python];
    expect(inquest('python-refactoring', ...check).verdict).toBe('changed');
    const typed = inquest('typescript-refactoring', 'check', '--old', 'retries-before.ts', '--new', 'retries.ts');
    expect(typed.verdict).toBe('changed');
    expect(typed.notices.join()).not.toContain('types could not be read');
    expect(inquest('clones', 'clones').groups).not.toEqual([]);
    const notices = readFileSync(join(home, 'node_modules', 'inquest', 'dist', 'THIRD-PARTY-NOTICES.txt'), 'utf8');
    expect(notices).toMatch(/^commander [\d.]+ \(MIT\)\n\n.*Permission is hereby granted/ms);
  }
});
