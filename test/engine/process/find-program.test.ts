import { chmodSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { findInterpreter } from '../../../engine/languages/python/interpreter';
import { commandLine } from '../../../engine/process/command-line';
import { findProgram } from '../../../engine/process/find-program';
import { runProgram } from '../../../engine/process/run-program';
import { Workspace } from '../../../engine/workspace/workspace';
import { makeProject } from '../../support/project';

const PATHEXT = '.COM;.EXE;.BAT;.CMD;.VBS;.JS;.PY';

function onWindows(files: string[], path: (root: string) => string) {
  const root = makeProject(Object.fromEntries(files.map((file) => [file, ''])));
  return { root, search: { platform: 'win32' as const, cwd: root, variables: { Path: path(root), PATHEXT } } };
}

test('on Windows, a program in the working directory is neither found nor started by its bare name', () => {
  const { root, search } = onWindows(['git.exe', 'uv.exe', 'tools/git.exe'], (root) => `;.;${join(root, 'tools')}`);
  expect(findProgram('git', search)).toBe(join(root, 'tools', 'git.exe'));
  expect(commandLine('git', [], search).command).toBe(join(root, 'tools', 'git.exe'));
  expect(findProgram('uv', search)).toBeUndefined();
  expect(commandLine('uv', [], search).command).toMatch(/System32\\uv$/);
  expect(findProgram('./uv', search)).toBe(join(root, 'uv.exe'));
});

test('on Windows, a script is no program, whatever PATHEXT says', () => {
  const files = ['a/node.js', 'a/node.vbs', 'a/node', 'a/node.exe/inside', 'b/node.exe', 'b/python3.12.exe'];
  const { root, search } = onWindows(files, (root) => `${join(root, 'a')};${join(root, 'b')}`);
  expect(findProgram('node', search)).toBe(join(root, 'b', 'node.exe'));
  expect(findProgram('node.exe', search)).toBe(join(root, 'b', 'node.exe'));
  expect(findProgram('node.js', search)).toBeUndefined();
  expect(findProgram('python3.12', search)).toBe(join(root, 'b', 'python3.12.exe'));
});

test('on Windows, a batch file in a quoted folder is found by its bare name, and started through cmd', () => {
  const { root, search } = onWindows(['a;b/mvn.cmd'], (root) => `"${join(root, 'a;b')}"`);
  const { command, variables } = commandLine('mvn', [], search);
  expect(command).toMatch(/cmd\.exe$/);
  expect(Object.values(variables)).toEqual([`"${join(root, 'a;b', 'mvn.cmd')}"`]);
});

test('on Windows, the alias of a Store app is found, and a link to nothing is not', () => {
  const { root, search } = onWindows([], (root) => root);
  // Like an alias, a link to itself has an entry on which stat fails.
  symlinkSync('python.exe', join(root, 'python.exe'));
  symlinkSync('gone.exe', join(root, 'node.exe'));
  expect(findProgram('python', search)).toBe(join(root, 'python.exe'));
  expect(findProgram('node', search)).toBeUndefined();
});

test('elsewhere, only a file that may be run counts', () => {
  const root = makeProject({ 'a/tool': '', 'b/tool/inside': '', 'c/tool': '' });
  chmodSync(join(root, 'c', 'tool'), 0o755);
  const variables = { PATH: ['a', 'b', 'c'].map((name) => join(root, name)).join(':') };
  expect(findProgram('tool', { variables, platform: 'linux' })).toBe(join(root, 'c', 'tool'));
});

test('a program that is missing ends with an error that names it', async () => {
  const { error } = await runProgram({ command: 'no-such-program', args: [], cwd: makeProject({}) });
  expect(error?.message).toMatch(/no-such-program ENOENT/);
});

test('a name on PATH that only offers to install Python gives way to one that starts', async () => {
  const root = makeProject({ 'bin/python3': '#!/bin/sh\nexit 49\n', 'bin/python': '#!/bin/sh\necho Python 3.12.0\n' });
  for (const name of ['python3', 'python']) chmodSync(join(root, 'bin', name), 0o755);
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('PATH', join(root, 'bin'));
  for (const name of ['VIRTUAL_ENV', 'CONDA_PREFIX']) vi.stubEnv(name, '');
  expect((await findInterpreter(new Workspace({ cwd: root }, root))).path).toBe(join(root, 'bin', 'python'));
});
