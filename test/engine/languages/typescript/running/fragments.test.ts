import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runPlan } from '../../../../../engine/experiments/plans';
import { findNode } from '../../../../../engine/languages/typescript/find-node';
import { nodeRunner } from '../../../../../engine/languages/typescript/running/typescript-running';
import { Workspace } from '../../../../../engine/workspace/workspace';
import { projectWith } from '../../../../support/node-projects';
import { dedent, makeProject, snapshot } from '../../../../support/project';
import { type Asking, invented, lines, missed, warmRunning } from '../../../features/fragments/running';

const { runFile } = warmRunning();
const run = (code: string, language = 'javascript', asking: Asking = {}) =>
  runFile('Untitled-1', { untitled: { text: dedent(code), language }, ...asking });

test.each([
  [
    'branches on missing names',
    "if (user.age >= 18 && roles.includes('admin')) {\n grant(user);\n} else {\n deny();\n}",
  ],
  ['a loop cut from its function', 'if (!item) continue;\ntotal += item.price;\nif (total > 50) break;\nreturn total;'],
  ['work in other threads', "const sum = await crypto.subtle.digest('SHA-256', Buffer.from(text));\nsend(sum);"],
  ['await and yield', 'for await (const row of rows()) {\n yield row.id;\n}\nawait this.close();'],
  ['a method with no class', 'get size() {\n return this.#items.length + super.size;\n}'],
  [
    'a handler',
    "try {\n data = load(path);\n} catch (error) {\n if (error.code !== 'ENOENT') throw error;\n data = {};\n}",
  ],
  [
    'a class that nothing uses',
    'class A extends Base {\n #n = 1;\n static of(x) {\n return new A(x);\n }\n up() {\n return ++this.#n;\n }\n}',
  ],
  [
    'missing modules',
    "import lib, { parse } from 'nowhere';\nconst x = require('./none');\nlib.go(parse(x.text).length);",
  ],
])('every line of %s runs', async (_, code) => {
  expect(missed(await run(code))).toEqual([]);
});

test("a selection has the file's real values, its declared types and the user's pins", async () => {
  const code = `
    const rate = 2;
    function cost(order: { kind: 'a' | 'b'; count: number }, bonus: number) {
      const price = order.count * rate + bonus;
      return <b>{price}</b>;
    }`;
  const report = await run(code, 'typescriptreact', { selection: lines(3, 4), pins: { bonus: '100' } });
  expect(invented(report)).toEqual({ order: "{ kind: 'a', count: 2 }", bonus: '100' });
  expect(report.runs[0]?.computed.map(({ value }) => value)).toEqual(['104', '<b>104</b>']);
});

test('effects are recorded and not performed, and time is virtual', async () => {
  const cwd = makeProject({ 'kept.txt': 'text' });
  const code = `
    import { writeFileSync, readFileSync } from 'node:fs';
    import { execSync } from 'child_process';
    writeFileSync(${JSON.stringify(join(cwd, 'new.txt'))}, 'written');
    await require('fs/promises').rm(${JSON.stringify(join(cwd, 'kept.txt'))});
    execSync('true');
    await fetch('http://service.invalid/');
    require('net').connect(1, 'service.invalid');
    const start = Date.now();
    await new Promise((done) => setTimeout(done, 3_600_000));
    console.log(readFileSync(${JSON.stringify(join(cwd, 'new.txt'))}, 'utf8'), Date.now() - start >= 3_600_000);
    process.exit(3);`;
  const before = snapshot(cwd);
  const [first] = (await run(code)).runs;
  expect(first).toMatchObject({ outcome: 'exited', detail: '3', output: 'written true\n' });
  expect(first?.effects.map(({ kind }) => kind)).toEqual(['write', 'delete', 'process', 'network', 'network', 'sleep']);
  expect(snapshot(cwd)).toEqual(before);
});

test('chance follows the seed, and no run sees what another left behind', async () => {
  const code = 'console.log(Math.random(), crypto.randomUUID(), [].extra);\nArray.prototype.extra = 1;';
  const outputs: (string | undefined)[] = [];
  for (const seed of [1, 1, 2]) outputs.push((await run(code, 'javascript', { seed })).runs[0]?.output);
  expect(outputs[0]).toMatch(/undefined\n$/);
  expect([outputs[1] === outputs[0], outputs[2] === outputs[0]]).toEqual([true, false]);
});

test.each([
  ['an endless loop that catches everything', 'while (true) { try { for (;;) {} } catch {} }', 'timed-out'],
  ['endless recursion', 'const f = () => [f()];\nf();', 'recursion'],
  ['a text that outgrows memory', "let s = 'x';\nfor (;;) s += s;", 'out-of-memory'],
  ['a promise that never settles', 'await new Promise(() => {});', 'timed-out'],
  ['an unhandled rejection', "Promise.reject(new Error('lost'));", 'raised'],
  ["a timer's error", "setTimeout(() => { throw new Error('late'); }, 5);", 'raised'],
])('%s is an outcome, and the next run works', async (_, code, outcome) => {
  expect((await run(code)).runs[0]?.outcome).toBe(outcome);
  expect((await run('console.log(1 + 1)')).runs[0]?.output).toBe('2\n');
});

test('a syntax error points to its line', async () => {
  expect((await run('let a = 1;\nlet b = ;')).problemLocation?.startLine).toBe(2);
});

test('with no OS sandbox, Node itself refuses a write, and what takes no steps is still ended', async () => {
  const cwd = makeProject({});
  const workspace = new Workspace({ cwd }, cwd);
  const runner = nodeRunner(await findNode(workspace), undefined);
  const observe = async (text: string) => {
    await runner.load(workspace, [{ path: join(cwd, 'a.js'), text }]);
    await runner.offer({});
    return (await runner.run([runPlan({ seconds: 0.25 })]))[0];
  };
  try {
    const written = await observe("require('v8').writeHeapSnapshot('made.txt');");
    expect(written?.exception?.message).toMatch(/restricted/);
    expect(existsSync(join(cwd, 'made.txt'))).toBe(false);
    expect(await observe("/(a+)+$/.test('a'.repeat(60) + 'b');")).toMatchObject({ outOfTime: true });
  } finally {
    await runner.close();
  }
});

test("a selection that calls hooks runs inside a render of the project's React", async () => {
  const code = `import { useMemo, useState } from 'react';
export function Total() {
  const [count] = useState(3);
  const double = useMemo(() => 2 * count, [count]);
  return <b>{double}</b>;
}`;
  const cwd = projectWith(['react', 'react-dom'], { 'total.jsx': code });
  const report = await runFile('total.jsx', { cwd, selection: lines(3, 5) });
  expect(report.runs[0]?.computed.map(({ value }) => value)).toEqual(expect.arrayContaining(['3', '6', '<b>6</b>']));
});

test("a selection's objects come from their constructors and public methods", async () => {
  const code = `
    class Line {
      constructor(readonly price: number) {}
      gross() { return 2 * this.price; }
    }
    class Cart {
      private readonly lines: Line[] = [];
      add(line: Line) { this.lines.push(line); }
      costWith(extra: Line) {
        const all = [...this.lines, extra];
        return all.reduce((sum, line) => sum + line.gross(), 0);
      }
    }`;
  const report = await run(code, 'typescript', { selection: lines(9, 10) });
  expect(report.runs[0]?.source).toBe('constructed');
  expect(invented(report)).toEqual({ this: expect.stringMatching(/^new Cart\(\)/), extra: 'new Line(2)' });
});
