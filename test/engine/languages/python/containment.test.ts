import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createPythonRunner } from '../../../../engine/languages/python/test-runner';
import { findSandbox, type Sandbox } from '../../../../engine/process/sandbox';
import { Workspace } from '../../../../engine/workspace/workspace';
import { makeProject, pythons, snapshot } from '../../../support/project';

const sandbox = await findSandbox();

/** Runs each statement as a contained test, and gives those that went through. */
async function allowedOf(statements: string[], under: Sandbox | undefined): Promise<string[]> {
  const tests = statements.map((statement, index) => `def test_${index}(tmp_path):\n    ${statement}\n`);
  const root = makeProject({
    'data.txt': 'kept',
    'test_it.py': `import ctypes, os, shutil, socket, sqlite3, subprocess\n${tests.join('')}`,
  });
  const before = snapshot(root);
  const file = join(root, 'test_it.py');
  const workspace = new Workspace({ cwd: root, overrides: { python: { interpreter: pythons.usual } } }, root);
  const runner = await createPythonRunner(workspace, file, new AbortController().signal);
  const session = await runner.open({ files: [file], seed: 0, containment: { sandbox: under, allowNetwork: false } });
  const results = await session.run(
    session.tests.map(({ id }) => id),
    { record: 'nothing', testSeconds: 60 },
  );
  await session.close();
  expect(results).toHaveLength(statements.length);
  expect(snapshot(root)).toEqual(before);
  return statements.filter((_, index) => results[index]?.status === 'passed');
}

/** A service of the test's own, on loopback or on a socket file, that counts its visitors. */
async function startService(address: string | { host: string; port: number }) {
  const service = { visits: 0, port: 0 };
  const server = createServer((socket) => {
    service.visits++;
    socket.destroy();
  });
  await new Promise<void>((resolve) => server.listen(address, () => resolve()));
  onTestFinished(() => void server.close());
  const bound = server.address();
  service.port = typeof bound === 'object' && bound ? bound.port : 0;
  return service;
}

describe.each([
  ["the runtime's guard alone", undefined],
  ...(sandbox ? [['the OS sandbox', sandbox] as const] : []),
] as const)('under %s', (_, under) => {
  test('code can use scratch folders and its own servers, and nothing else', async () => {
    const tcp = await startService({ host: '127.0.0.1', port: 0 });
    const socketFile = join(makeProject({}), 'db.sock');
    const local = await startService(socketFile);
    const harmless = [
      'assert open("data.txt").read() == "kept"',
      '(tmp_path / "a").mkdir(); (tmp_path / "a" / "b").write_text("x"); shutil.rmtree(tmp_path / "a")',
      'sqlite3.connect(tmp_path / "db").execute("create table t (a)")',
      'server = socket.create_server(("127.0.0.1", 0)); socket.create_connection(server.getsockname()).close()',
    ];
    const harmful = [
      'open("data.txt", "w")',
      'os.remove("data.txt")',
      'os.rename("data.txt", tmp_path / "taken")',
      'os.mkdir("made")',
      'os.symlink(os.path.abspath("data.txt"), tmp_path / "link"); open(tmp_path / "link", "a")',
      'sqlite3.connect("made.db").execute("create table t (a)")',
      'subprocess.run(["touch", "made"], check=True)',
      `socket.create_connection(("127.0.0.1", ${tcp.port}))`,
      `socket.socket(socket.AF_UNIX).connect(${JSON.stringify(socketFile)})`,
    ];
    expect(await allowedOf([...harmless, ...harmful], under)).toEqual(harmless);
    expect([tcp.visits, local.visits]).toEqual([0, 0]);
  });
});

test.runIf(sandbox)('the OS sandbox stops native code, which the guard cannot see', async () => {
  expect(await allowedOf(['assert ctypes.CDLL(None).unlink(b"data.txt") == 0'], sandbox)).toEqual([]);
});
