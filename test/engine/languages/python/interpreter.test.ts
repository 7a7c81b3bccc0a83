import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { findInterpreter } from '../../../../engine/languages/python/interpreter';
import { Workspace } from '../../../../engine/workspace/workspace';
import type { WorkspaceRequest } from '../../../../engine/workspace/workspace-request';
import { type Files, makeProject, writeFiles } from '../../../support/project';

/** A folder with empty programs where environments keep their Python, and a PATH that holds only its `bin`. */
function machine(environments: string[], files: Files = {}): string {
  const root = makeProject({ 'bin/.keep': '', 'app/.keep': '', ...files });
  for (const folder of environments) writeFiles(root, { [`${folder}/pyvenv.cfg`]: '', [`${folder}/bin/python`]: '' });
  for (const path of [
    ...environments.map((folder) => `${folder}/bin/python`),
    ...Object.keys(files).filter((name) => name.startsWith('bin/')),
  ]) {
    chmodSync(join(root, path), 0o755);
  }
  vi.stubEnv('PATH', join(root, 'bin'));
  vi.stubEnv('HOME', root);
  return root;
}

async function found(root: string, request: Partial<WorkspaceRequest> = {}): Promise<string> {
  const cwd = join(root, 'app');
  return (await findInterpreter(new Workspace({ cwd, ...request }, cwd))).path.slice(root.length + 1);
}

describe.runIf(process.platform !== 'win32')('finding the interpreter', () => {
  beforeEach(() => {
    for (const name of ['VIRTUAL_ENV', 'CONDA_PREFIX', 'UV_PROJECT_ENVIRONMENT']) vi.stubEnv(name, '');
  });
  afterEach(() => void vi.unstubAllEnvs());

  test("a flag wins over the settings file, that over the editor's choice, and that over a venv", async () => {
    const root = machine(['flag', 'file', 'editor', 'app/.venv'], { 'bin/python3': '' });
    const fallbacks = { python: { interpreter: join(root, 'editor/bin/python') } };
    expect(await found(root)).toBe('app/.venv/bin/python');
    expect(await found(root, { fallbacks })).toBe('editor/bin/python');
    writeFiles(root, { 'app/inquest.json': '{ "python": { "interpreter": "../file" } }' });
    expect(await found(root, { fallbacks })).toBe('file/bin/python');
    expect(await found(root, { fallbacks, overrides: { python: { interpreter: '../flag/bin/python' } } })).toBe(
      'flag/bin/python',
    );
  });

  test('a venv of any name is found', async () => {
    expect(await found(machine(['app/py312']))).toBe('app/py312/bin/python');
  });

  test('Poetry is asked for its environment', async () => {
    const root = machine(['cache/app-py3'], {
      'app/poetry.lock': '',
      'bin/python3': '',
      'bin/poetry': '#!/bin/sh\necho "$HOME/cache/app-py3"\n',
    });
    expect(await found(root)).toBe('cache/app-py3/bin/python');
  });

  test("uv's environment may lie elsewhere", async () => {
    const root = machine(['elsewhere', 'app/.venv'], { 'app/uv.lock': '' });
    vi.stubEnv('UV_PROJECT_ENVIRONMENT', '../elsewhere');
    expect(await found(root)).toBe('elsewhere/bin/python');
  });

  test('the conda environment that the project names wins over the active one', async () => {
    const root = machine(['conda', 'conda/envs/shop']);
    vi.stubEnv('CONDA_PREFIX', join(root, 'conda'));
    expect(await found(root)).toBe('conda/bin/python');
    writeFiles(root, {
      'app/environment.yml': 'name: shop\n',
      '.conda/environments.txt': `${join(root, 'conda/envs/shop')}\n`,
    });
    expect(await found(root)).toBe('conda/envs/shop/bin/python');
  });

  test('with none, the message says where it looked', async () => {
    await expect(found(machine([]))).rejects.toThrow(
      /No Python interpreter was found.*Poetry.*PATH.*python\.interpreter/,
    );
  });
});
