import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createPythonRunner } from '../../../../engine/languages/python/test-runner';
import type { Sandbox } from '../../../../engine/process/containment';
import { containmentForTests } from '../../../../engine/process/sandbox';
import { Workspace } from '../../../../engine/workspace/workspace';
import { makeProject, pythons, snapshot } from '../../../support/project';
import { startService } from '../../../support/service';

const { sandbox } = await containmentForTests(false);

/** Runs each statement as a contained test, and gives those that went through. */
async function allowedOf(statements: string[], under: Sandbox | undefined): Promise<string[]> {
  const tests = statements.map((statement, index) => `def test_${index}(tmp_path):\n    ${statement}\n`);
  const root = makeProject({
    'data.txt': 'kept',
    'test_it.py': `import ctypes, multiprocessing, os, shutil, socket, sqlite3, subprocess\n${tests.join('')}`,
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

describe.each([
  ["the runtime's guard alone", undefined],
  ...(sandbox ? [['the OS sandbox', sandbox] as const] : []),
] as const)('under %s', (_, under) => {
  test('code can use scratch folders and its own servers, and nothing else', async () => {
    const tcp = await startService();
    const socketFile = join(makeProject({}), 'db.sock');
    const local = await startService(socketFile);
    const harmless = [
      'assert open("data.txt").read() == "kept"',
      '(tmp_path / "a").mkdir(); (tmp_path / "a" / "b").write_text("x"); shutil.rmtree(tmp_path / "a")',
      'sqlite3.connect(tmp_path / "db").execute("create table t (a)")',
      'sqlite3.connect(":memory:").execute(f"vacuum into \'{tmp_path}/copy\'")',
      'server = socket.create_server(("127.0.0.1", 0)); socket.create_connection(server.getsockname()).close()',
    ];
    const harmful = [
      'open("data.txt", "w")',
      'os.remove("data.txt")',
      'os.rename("data.txt", tmp_path / "taken")',
      'os.mkdir("made")',
      'os.symlink(os.path.abspath("data.txt"), tmp_path / "link"); open(tmp_path / "link", "a")',
      'sqlite3.connect("made.db").execute("create table t (a)")',
      'sqlite3.dbapi2.connect(":memory:").execute("vacuum into ?", ["made.db"])',
      'sqlite3.Connection(":memory:").execute("attach \'made.db\' as other").execute("create table other.t (a)")',
      'assert ctypes.CDLL(None).unlink(b"data.txt") == 0',
      'p = multiprocessing.get_context("spawn").Process(target=os.mkdir, args=["made"]); p.start(); p.join(); assert not p.exitcode',
      'subprocess.run(["touch", "made"], check=True)',
      `socket.create_connection(("127.0.0.1", ${tcp.port}))`,
      `socket.socket(socket.AF_UNIX).connect(${JSON.stringify(socketFile)})`,
    ];
    expect(await allowedOf([...harmless, ...harmful], under)).toEqual(harmless);
    expect([tcp.visits, local.visits]).toEqual([0, 0]);
  });
});
