import { describe, expect, test, vi } from 'vitest';
import { findSandbox } from '../../../../engine/process/sandbox';
import { makeProject, pythons, pythonVersions, snapshot } from '../../../support/project';
import { startService } from '../../../support/service';
import { missed, warmRunning } from './running';

vi.mock('../../../../engine/process/sandbox', { spy: true });
const realSandbox = await findSandbox();
const { run } = warmRunning();

const effects = (port: number): [string, string][] => [
  ['write', 'with open("kept.txt", "w") as f: f.write("new")'],
  ['write', 'pathlib.Path("made.txt").write_text("new")'],
  ['write', 'os.makedirs("a/b")'],
  ['write', 'shutil.copy("kept.txt", "copy.txt")'],
  ['delete', 'pathlib.Path("folder/inner.txt").unlink()'],
  ['delete', 'shutil.rmtree("folder")'],
  ['database', 'sqlite3.connect("data.db").execute("create table t (x)")'],
  ['process', 'subprocess.run(["touch", "by-process.txt"], check=True)'],
  ['process', 'os.system("touch by-shell.txt")'],
  ['network', `socket.socket().connect(("127.0.0.1", ${port}))`],
  ['network', `urllib.request.urlopen("http://127.0.0.1:${port}/").read()`],
  ['input', 'name = input("Name? ").upper()'],
  ['sleep', 'time.sleep(3600)'],
];

describe.each([...(realSandbox ? [true] : []), false])('with an OS sandbox: %s', (sandboxed) => {
  const prepare = async () => {
    vi.mocked(findSandbox).mockResolvedValue(sandboxed ? realSandbox : undefined);
    const cwd = makeProject({ 'kept.txt': 'old', 'folder/inner.txt': '' });
    return { cwd, before: snapshot(cwd), server: await startService() };
  };

  test.each(pythonVersions)('each kind of effect is recorded and not done, on the %s Python', async (version) => {
    const { cwd, before, server } = await prepare();
    const cases = effects(server.port);
    const imports = 'import os, pathlib, shutil, socket, sqlite3, subprocess, time, urllib.request';
    const report = await run([imports, ...cases.map(([, code]) => code)].join('\n'), { cwd, python: pythons[version] });
    expect(report.sandbox !== undefined).toBe(sandboxed);
    expect(report.runs[0]?.exception).toBeUndefined();
    expect(missed(report)).toEqual([]);
    const kindAt = (line: number) => report.runs[0]?.effects.find((effect) => effect.line === line)?.kind;
    expect(cases.map((_, index) => kindAt(index + 2))).toEqual(cases.map(([kind]) => kind));
    expect([snapshot(cwd), server.visits]).toEqual([before, 0]);
  });

  test('what has no stand-in is refused', async () => {
    const { cwd, before, server } = await prepare();
    const attempts = [
      'os.open("kept.txt", os.O_WRONLY | os.O_TRUNC)',
      `_socket.socket().connect(("127.0.0.1", ${server.port}))`,
    ];
    const code = attempts.map((each) => `try: ${each}\nexcept PermissionError: print("refused")\n`).join('');
    const { runs } = await run(`import os, _socket\n${code}`, { cwd });
    expect(runs[0]?.output).toBe('refused\nrefused\n');
    expect(runs[0]?.effects.map(({ text }) => text)).toEqual([
      expect.stringContaining('write to'),
      expect.stringContaining('connect to'),
    ]);
    expect([snapshot(cwd), server.visits]).toEqual([before, 0]);
  });
});

test('real files can be read, written ones read back, and missing ones are invented', async () => {
  const cwd = makeProject({ 'kept.txt': 'old' });
  const code =
    'open("kept.txt", "a").write("er")\nprint(open("kept.txt").read(), len(open("absent.txt").readlines()))\n';
  const { runs } = await run(code, { cwd });
  expect(runs[0]).toMatchObject({ output: 'older 2\n', injected: [{ key: 'contents of absent.txt' }] });
});

test('with no OS sandbox, nothing runs unless it is allowed', async () => {
  vi.mocked(findSandbox).mockResolvedValue(undefined);
  const report = await run('print(1)\n', { cwd: makeProject({}), allowWithoutSandbox: async () => false });
  expect(report).toMatchObject({ problem: { code: 'no-sandbox' }, runs: [] });
});
