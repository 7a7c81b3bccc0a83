// What the npm scripts need on a fresh clone. Each step is skipped while its inputs are unchanged.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));
export const cache = join(root, '.cache');
const windows = process.platform === 'win32';

/** Runs a program in the checkout, and ends this script if it fails. */
export function run(program, args, options = {}) {
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: 'inherit', ...options });
  if (error) console.error(`Could not start ${program}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/** Runs the command of an installed npm package through Node, which needs no shell on Windows. */
export function runTool(packageName, command, args, options) {
  const folder = join(root, 'node_modules', packageName);
  const { bin } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  run(process.execPath, [join(folder, typeof bin === 'string' ? bin : bin[command]), ...args], options);
}

export function ensureNodeModules() {
  const { devDependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const installed = ([name, version]) => {
    const manifest = join(root, 'node_modules', name, 'package.json');
    return existsSync(manifest) && JSON.parse(readFileSync(manifest, 'utf8')).version === version;
  };
  if (Object.entries(devDependencies).every(installed)) return;
  runNpm(['ci', '--ignore-scripts', '--include=dev']);
}

export function runNpm(args, cwd = root) {
  const toStderr = { cwd, stdio: ['ignore', 2, 2] };
  if (process.env.npm_execpath) run(process.execPath, [process.env.npm_execpath, ...args], toStderr);
  else run('npm', args, { ...toStderr, shell: windows });
}

export function systemPython() {
  const found = ['python3', 'python', 'py'].find(
    (name) => spawnSync(name, ['-c', 'import sys; sys.exit(sys.version_info < (3, 9))']).status === 0,
  );
  if (found) return found;
  console.error('No Python 3.9 or later is on PATH (tried python3, python and py). Install one and try again.');
  process.exit(1);
}

/** Makes the virtual environment .cache/NAME with these packages, and returns its interpreter. */
export function ensureVenv(name, requirements, base = systemPython()) {
  const folder = join(cache, name);
  const python = join(folder, windows ? 'Scripts/python.exe' : 'bin/python');
  const stamp = join(folder, 'requirements.json');
  const wanted = JSON.stringify([base, requirements]);
  if (existsSync(python) && existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return python;
  run(base, ['-m', 'venv', '--clear', folder]);
  if (requirements.length > 0)
    run(python, ['-m', 'pip', 'install', '-q', '--disable-pip-version-check', ...requirements]);
  writeFileSync(stamp, wanted);
  return python;
}

/** The interpreter that holds the Python linter and type checker. */
export const ensurePythonTools = () => ensureVenv('tools', ['ruff==0.17.8', 'mypy==2.5.0', 'pytest==9.2.0']);

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  ensureNodeModules();
  ensurePythonTools();
}
