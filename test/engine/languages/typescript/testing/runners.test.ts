import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import type { TestResult } from '../../../../../engine/languages/testing';
import { nodeProject, openNodeTests } from '../../../../support/node-projects';
import { checkout, isRunning } from '../../../../support/project';
import { startService } from '../../../../support/service';

const runners = [
  { name: 'vitest', head: "import { describe, it, beforeAll as before, beforeEach } from 'vitest';" },
  { name: 'jest', head: 'const before = beforeAll;' },
  { name: 'mocha', head: '' },
  { name: 'node --test', head: "const { describe, it, before, beforeEach } = require('node:test');" },
];
const library = `
  async function later(value) {
    await new Promise((resolve) => setTimeout(resolve, 1));
    return value.missing.field;
  }
  function spin(limit) {
    for (let count = 0; count !== limit; count += 2) {}
  }
  const makeTable = () => [1, 2];`;
const coverage = { record: 'coverage', testSeconds: 60 } as const;
const summary = (results: TestResult[]) =>
  results
    .map(
      ({ id, status, failure }) => `${id.split('::')[1]}: ${failure ? `${failure.type} in ${failure.phase}` : status}`,
    )
    .sort();

describe.each(runners)('$name', ({ name, head }) => {
  const projectWith = (tests: string) => {
    const names = '{ later, spin, makeTable }';
    const [exports, imports] =
      name === 'vitest'
        ? [`export ${names}`, `import ${names} from './lib.js'`]
        : [`module.exports = ${names}`, `const ${names} = require('./lib.js')`];
    const files = { 'lib.js': `${library}\n  ${exports};`, 'a.test.js': `${head} ${imports};${tests}` };
    return nodeProject({ scripts: { test: `SHOP=open ${name}` } }, files);
  };

  it('runs exactly the tests that are asked for, and tells how each ended', async () => {
    const root = projectWith(`
      const table = makeTable();
      describe('one', () => { it('same', () => { if (process.env.SHOP !== 'open') throw new Error(); }); });
      describe('two', () => {
        it('same', () => { throw new RangeError('first'); });
        it('same', () => {});
        it('costs $5 (#1) [*]', () => later({}));
        it.skip('not yet', () => {});
      });
      describe('unready', () => { before(() => { throw new URIError(); }); it('waits', () => {}); });
      describe('each', () => { beforeEach(() => { throw new EvalError(); }); it('waits', () => {}); });`);
    const session = await openNodeTests(root, 'a.test.js');
    expect(session.tests.map(({ definition }) => definition?.line)).toEqual([3, 5, 6, 7, 8, 10, 11]);
    const ids = session.tests.map(({ id }) => id);
    const results = await session.run(ids, coverage);
    expect(summary(results)).toEqual([
      'each > waits: EvalError in setup',
      'one > same: passed',
      'two > costs $5 (#1) [*]: TypeError in call',
      'two > not yet: skipped',
      'two > same (2): passed',
      'two > same: RangeError in call',
      'unready > waits: URIError in setup',
    ]);
    const late = results.find(({ id }) => id.includes('costs'));
    expect(late?.failure?.stack.at(-1)).toMatchObject({ file: join(root, 'lib.js'), line: 3 });
    expect(late?.reached?.filter(({ file }) => file.endsWith('lib.js'))).toMatchObject([
      { line: 1, depth: 1, lines: [2, 3], testLines: [7] },
      { line: 2 },
      { line: 8, shared: true },
    ]);
    expect(summary(await session.run(['a.test.js::two > same (2)'], coverage))).toEqual(['two > same (2): passed']);
  });

  it('stops an endless loop where it is, survives an exit, and leaves no process', async () => {
    const root = projectWith(`
      it('spins', () => {
        const { spawn } = process.getBuiltinModule('child_process');
        const child = spawn(process.execPath, ['-e', 'setInterval(Date, 99)']);
        process.getBuiltinModule('fs').writeFileSync('pid', String(child.pid));
        spin(3);
      });
      it('exits', () => process.kill(process.pid, 'SIGKILL'));`);
    const session = await openNodeTests(root, 'a.test.js');
    const watch = [{ file: join(root, 'lib.js'), name: 'spin', startLine: 5, endLine: 7, calls: 1 }];
    const [spun] = await session.run(['a.test.js::spins'], { record: 'values', watch, testSeconds: 2 });
    expect(spun?.failure?.kind).toBe('timeout');
    expect(spun?.failure?.stack.at(-1)?.line).toBe(6);
    expect(spun?.calls?.[0]).toMatchObject([{ arguments: [{ value: '3' }], exit: { kind: 'running' } }]);
    await expect
      .poll(() => isRunning(Number(readFileSync(join(root, 'pid'), 'utf8'))), { timeout: 30_000 })
      .toBe(false);
    expect(await session.run(['a.test.js::exits'], coverage)).toMatchObject([{ failure: { kind: 'crash' } }]);
  });

  it('holds edited code in, with no OS sandbox, and knows that the edit was loaded', async () => {
    const service = await startService();
    const addon = join(checkout, 'dist', 'native', 'linux_x64.node');
    const root = projectWith(`
      const load = process.getBuiltinModule;
      it('writes', () => load('fs').writeFileSync('out.txt', ''));
      it('writes to scratch', () => load('fs').promises.writeFile(load('os').tmpdir() + '/out.txt', ''));
      it('connects', () => { load('net').connect(${service.port}, '127.0.0.1'); });
      it('starts', () => { load('child_process').execFileSync(process.execPath, ['-v']); });
      it('loads an addon', () => process.dlopen({ exports: {} }, ${JSON.stringify(addon)}));
      it('starts a thread', () => { new (load('worker_threads').Worker)('', { eval: true }); });
      it('sees the edit', () => { if (makeTable()[0] !== 7) throw new Error(); });`);
    const path = join(root, 'lib.js');
    const overlay = new Map([[path, readFileSync(path, 'utf8').replace('[1, 2]', '[7]')]]);
    const containment = { sandbox: undefined, allowNetwork: false };
    const expected = { record: 'nothing', testSeconds: 60 } as const;
    const session = await openNodeTests(root, 'a.test.js', { overlay, containment, expected });
    const ids = session.tests.map(({ id }) => id);
    const results = await session.run(ids, expected);
    expect(results.map(({ status }) => status)).toEqual([
      'failed',
      'passed',
      'failed',
      'failed',
      'failed',
      'failed',
      'passed',
    ]);
    expect(session.refused.map((action) => action.split(' ')[0])).toEqual([
      'write',
      'connect',
      'start',
      'run',
      'start',
    ]);
    expect([service.visits, existsSync(join(root, 'out.txt')), session.loaded.has(path)]).toEqual([0, false, true]);
  });
});
