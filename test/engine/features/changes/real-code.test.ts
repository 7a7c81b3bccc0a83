import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commitAll, makeProject, pythons, writeFiles } from '../../../support/project';
import { check, compare } from './checking';

test('a witness holds what the code did to the environment, and none of the user’s variables', async () => {
  const version = (pager: string) =>
    `import os, subprocess\ndef f():\n subprocess.run('less', env={**os.environ, 'LESS': '${pager}'})`;
  const [found] = (await compare(version('-R'), version('-r'))).functions;
  expect(found?.reason).toMatch(/LESS.* was '-R', and is now '-r'/);
  expect(JSON.stringify(found)).not.toMatch(/'(PATH|HOME)'/);
});

test('the standard streams go by their names', async () => {
  const version = (stream: string) => `import sys\ndef f():\n return [sys.${stream}]`;
  const { functions } = await compare(version('stdout'), version('stderr'));
  expect(functions[0]?.reason).toBe('result[0] was <stdout>, and is now <stderr>');
});

test('a class with its own __getattr__ has the fields that its constructor sets', async () => {
  const version = (body: string) => `
    class Lazy:
      __slots__ = ('_file',)
      def __init__(self): self._file = None
      def __getattr__(self, name): return getattr(self._file, name)
      def close(self): ${body}`;
  expect((await compare(version('self._file.close()'), version('self._file.flush()'))).verdict).toBe('changed');
});

test('overloads, and names for type checkers alone, are not what runs', async () => {
  const head = 'import typing as t\nif t.TYPE_CHECKING:\n from absent import fail\nelse:\n fail = int\n';
  const old = `${head}def f(n: int):\n return fail(n)`;
  const now = `${head}@t.overload\ndef f(n: int) -> int: ...\ndef f(n: int):\n return n`;
  expect(await compare(old, now)).toMatchObject({ verdict: 'preserved', functions: [{ name: 'f' }] });
});

test('a method that only another module calls on an invented object can be called', async () => {
  const user = (result: string) => `from runner import run\ndef f(job):\n job.name\n run(job)\n return ${result}\n`;
  const cwd = makeProject({
    'a.py': user('1 + 1'),
    'runner.py': 'def run(job):\n job.a(); job.b(); job.c(); job.d()\n',
  });
  commitAll(cwd);
  writeFiles(cwd, { 'a.py': user('3') });
  expect((await check({ cwd, paths: [] })).functions).toMatchObject([{ verdict: 'changed', runs: 1 }]);
});

test('a call that is there to raise counts as reached', async () => {
  const version = (message: string) =>
    `def fail(text):\n raise ValueError(text)\ndef f(n: int):\n if n < 0:\n  fail(${message})\n return n`;
  expect((await compare(version("'%d is low' % n"), version("f'{n} is low'"))).verdict).toBe('preserved');
});

test('two long calls are told apart by the argument that differs', async () => {
  const version = (last: number) => `def f(db):\n return db.find('${'a long query '.repeat(9)}', limit=${last})`;
  const { functions } = await compare(version(1), version(2));
  expect(functions[0]?.reason).toBe('call 1, db.find: arguments[limit] was 1, and is now 2');
});

test('the project’s own modules come before an installed copy', async () => {
  const user = (result: string) => `from .sizes import SIZE\ndef f():\n return ${result}\n`;
  const cwd = makeProject({ 'src/p/__init__.py': '', 'src/p/sizes.py': 'SIZE = 2', 'src/p/a.py': user('SIZE') });
  commitAll(cwd);
  const venv = makeProject({});
  execFileSync(pythons.bare, ['-m', 'venv', '--without-pip', venv]);
  const interpreter = join(venv, process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python');
  const packages = execFileSync(interpreter, ['-c', 'import sysconfig; print(sysconfig.get_path("purelib"))']);
  writeFiles(String(packages).trim(), { 'p/__init__.py': '', 'p/sizes.py': 'SIZE = 1' });
  writeFiles(cwd, { 'src/p/a.py': user('2') });
  expect((await check({ cwd, paths: [], overrides: { python: { interpreter } } })).verdict).toBe('preserved');
});
