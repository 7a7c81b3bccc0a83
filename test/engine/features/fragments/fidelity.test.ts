import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { dedent, makeProject, pythons, pythonVersions, snapshot } from '../../../support/project';
import { invented, lines, missed, warmRunning } from './running';

const { run, runFile } = warmRunning();

const completeCode = {
  'fallbacks for what is missing': `
    try:
        import no_such_json as json
    except ImportError:
        import json
    print(json.dumps({"a": 1}))`,
  'sleeps and timeouts in asyncio': `
    import asyncio
    async def after(name, delay):
        await asyncio.sleep(delay)
        print(name)
    async def main():
        await asyncio.gather(after("slow", 0.6), after("fast", 0.1))
        try:
            await asyncio.wait_for(asyncio.sleep(60), 0.1)
        except asyncio.TimeoutError:
            print("timed out")
    asyncio.run(main())`,
  'folders, renames and copies': `
    import os, shutil, tempfile
    from pathlib import Path
    os.makedirs("out/sub")
    Path("out/a.txt").write_text("hi")
    print(os.path.isdir("out/sub"), Path("out/a.txt").exists(), sorted(os.listdir("out")), os.path.getsize("out/a.txt"))
    os.rename("out/a.txt", "out/b.txt")
    print(open("out/b.txt").read(), Path("out/a.txt").is_file())
    with tempfile.TemporaryDirectory() as folder:
        print(open(shutil.copy("out/b.txt", folder)).read())`,
  'exec, and text that looks like an address': `
    import sys
    sys.stdout.reconfigure(encoding="utf-8")
    exec("size = 5")
    print(size, "found at 0x7f3a12345678")`,
};

describe.each(pythonVersions)('on the %s Python, the first run prints what Python does', (version) => {
  test.each(Object.entries(completeCode))('for %s', async (_, code) => {
    const root = makeProject({ 'code.py': code });
    const { runs } = await runFile(join(root, 'code.py'), { cwd: root, python: pythons[version] });
    expect(runs[0]?.output).toBe(execFileSync(pythons[version], ['code.py'], { cwd: root, encoding: 'utf8' }));
  });
});

const surrounded = dedent(`
  COUNT = 0
  LIMIT = int("ten")
  def bump():
      global COUNT
      COUNT += 5
  class Base:
      def area(self):
          return 42
  class Box(Base):
      __RATE = 10
      def area(self, items):
          global COUNT
          names, rate = ["a", "b"], -2 * 50
          COUNT = 7
          bump()
          print(COUNT, super().area(), self.__RATE, names, rate)
          print(LIMIT)
          if items:
              print("some")
          else:
              print("none")
          try:
              load()
          except ValueError:
              print("bad")
              raise`);

test("a selection keeps its module's globals, its parent class, its private names and the constants above it", async () => {
  expect((await run(surrounded, { selection: lines(14, 16) })).runs[0]?.output).toBe("12 42 10 ['a', 'b'] -100\n");
});

test('a definition that fails is reported', async () => {
  expect((await run(surrounded, { selection: lines(17, 17) })).notices).toEqual([
    expect.stringMatching(/LIMIT.*line 2.*ValueError/),
  ]);
});

test('a selection that crosses into another branch never runs both at once', async () => {
  const report = await run(surrounded, { selection: lines(19, 21) });
  expect(report.runs.map(({ output }) => output).sort()).toEqual(['none\n', 'some\n']);
  expect(report.notices).toEqual([expect.stringContaining('line 18')]);
});

test('the body of a handler has an exception to raise again', async () => {
  expect(missed(await run(surrounded, { selection: lines(25, 26) }))).toEqual([]);
});

test('a name that a standard module lacks is an error', async () => {
  expect((await run('from os import pth\n')).runs[0]?.exception?.type).toBe('ImportError');
});

test('calls whose long arguments differ at the end get values of their own', async () => {
  const report = await run(
    'a = db.find([1] * 200 + [2])\nb = db.find([1] * 200 + [3])\na.go(), b.go()\nprint(a is b)\n',
  );
  expect(report.runs[0]?.output).toBe('False\n');
});

test('a missing HTTP client is not taken for a mapping, and a status is a likely one', async () => {
  const report = await run(
    'import no_such_http as requests\nreply = requests.get("https://example.invalid")\nprint(reply.status_code + 0)\n',
  );
  expect(JSON.stringify(invented(report))).not.toContain('has');
  expect(report.runs[0]?.output).toBe('200\n');
});

test('a command-line parser gets the arguments that it requires', async () => {
  const code =
    'import argparse\np = argparse.ArgumentParser()\np.add_argument("path")\n' +
    'p.add_argument("--size", type=int, required=True)\nargs = p.parse_args()\nprint(args.size + 1)\n';
  expect(missed(await run(code))).toEqual([]);
});

test.each([
  'import sqlite3\nsqlite3.connect(":memory:").execute("attach \'made.db\' as other").execute("create table other.t (a)")\n',
  'import os\nos.mknod("made")\n',
  'import multiprocessing\nmultiprocessing.get_context("spawn").Process(target=print).start()\n',
])('a roundabout effect is recorded and not performed: %s', async (code) => {
  const root = makeProject({ 'code.py': code });
  const before = snapshot(root);
  const { runs } = await runFile(join(root, 'code.py'), { cwd: root });
  expect(runs[0]?.effects.map(({ text }) => text).join()).toMatch(/made|start/);
  expect(snapshot(root)).toEqual(before);
});
