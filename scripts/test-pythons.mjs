// The interpreters that the tests use: the usual one with common plugins, the oldest supported, and the newest.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ensureVenv } from './setup.mjs';

const plugins = ['pytest-xdist', 'pytest-cov', 'pytest-asyncio', 'pytest-django', 'django'];

export function ensureTestPythons() {
  ensureVenv('python-plugins', ['pytest', ...plugins]);
  ensureVenv('python-applications', ['pytest', 'pandas', 'pyarrow', 'psycopg2-binary', 'pydantic', 'sqlalchemy']);
  ensureVenv('python-flask', ['flask', 'flask-sqlalchemy']);
  ensureVenv('python-hypothesis', ['pytest', 'hypothesis']);
  ensureVenv('python-bare', []);
  const found = otherPythons();
  const [oldest, newest] = [found.find(({ minor }) => minor === 9), found.findLast(({ minor }) => minor >= 13)];
  if (oldest) ensureVenv('python-old', ['pytest==7.0.1', 'django'], oldest.path);
  if (newest) ensureVenv('python-new', ['pytest', 'django'], newest.path);
  if (oldest && newest) return;
  const missing = [oldest ? [] : 'Python 3.9', newest ? [] : 'Python 3.13 or later'].flat().join(' and ');
  console.error(
    `\nTHE TESTS ON ${missing.toUpperCase()} WILL NOT RUN: none is on PATH, in pyenv or in INQUEST_TEST_PYTHONS.\n`,
  );
  if (process.env.INQUEST_REQUIRE_PYTHONS === '1') process.exit(1);
}

function otherPythons() {
  const pyenv = join(process.env.PYENV_ROOT ?? join(homedir(), '.pyenv'), 'versions');
  const paths = [
    ...(process.env.INQUEST_TEST_PYTHONS?.split(',') ?? []),
    ...(existsSync(pyenv) ? readdirSync(pyenv).map((version) => join(pyenv, version, 'bin', 'python')) : []),
    ...[9, 13, 14, 15].map((minor) => `python3.${minor}`),
  ];
  return paths
    .map((path) => ({
      path,
      minor: Number(/^Python 3\.(\d+)/.exec(spawnSync(path, ['--version'], { encoding: 'utf8' }).stdout ?? '')?.[1]),
    }))
    .filter(({ minor }) => minor >= 9)
    .sort((a, b) => a.minor - b.minor);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) ensureTestPythons();
