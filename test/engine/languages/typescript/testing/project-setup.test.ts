import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { diagnose } from '../../../../../engine/features/doctor/diagnose';
import { findNode } from '../../../../../engine/languages/typescript/find-node';
import { supportsTests } from '../../../../../engine/languages/typescript/testing/test-files';
import { testScriptsOf } from '../../../../../engine/languages/typescript/testing/test-scripts';
import { capitaliseDrive } from '../../../../../engine/workspace/paths';
import { Workspace } from '../../../../../engine/workspace/workspace';
import { explain, namesOf, noExperiments, resultsOf } from '../../../../support/explain';
import { copyNodeExample, nodeProject, openNodeTests, runnersFolder } from '../../../../support/node-projects';
import { copyExample, makeProject, writeFiles } from '../../../../support/project';

const quickly = { budgets: { ...noExperiments, neighbourSeconds: 0 } };
const nodeTest = "const { test } = require('node:test'); const assert = require('node:assert');";

describe('selecting', () => {
  it('runs one row of a table by its expanded title, and fails on a snapshot without writing it', async () => {
    const root = nodeProject(
      { scripts: { test: 'jest -c unit.json' } },
      {
        'unit.json': '{ "transform": {}, "testMatch": ["**/*.test.js"] }',
        'jest.config.json': '{ "testMatch": ["**/none"] }',
        'label.js': "exports.label = (name) => '<' + name;",
        'label.test.js': `
          const { label } = require('./label');
          it.each([{ name: 'a' }, { name: 'b' }])('labels $name', ({ name }) =>
            expect(label(name)).toMatchSnapshot());`,
        '__snapshots__/label.test.js.snap':
          '// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing\n\nexports[`labels b 1`] = `"<b>"`;\n',
      },
    );
    const report = await explain(root, 'label.test.js', { ...quickly, test: 'labels b' });
    expect([resultsOf(report), namesOf(report)]).toEqual([['labels b failed'], ['label']]);
    expect(report.failure).toMatchObject({ kind: 'assertion', phase: 'call', message: expect.stringContaining('<b>') });
  });

  it('counts subtests one by one, and takes a suite by a line in it', async () => {
    const root = makeProject({
      'half.js': 'exports.half = (n) => n >> 1;',
      'half.test.js': `${nodeTest} const { half } = require('./half');
        test('halves', async (t) => {
          for (const n of [2, 3]) await t.test('of ' + n, () => assert.ok(half(n) === n / 2));
        });
        test.describe('more cases', () => {
          test('counts its checks', (t, done) => { t.plan(2); t.assert.ok(half(2)); done(); });
        });`,
    });
    const report = await explain(root, 'half.test.js', { budgets: noExperiments, test: 'halves > of 3' });
    expect([resultsOf(report), report.spectrum?.passed]).toEqual([['halves > of 3 failed'], 1]);
    expect(report.failure?.message).toContain('half(n) === n / 2');
    for (const test of ['of 3', 'halves of 3']) {
      expect(resultsOf(await explain(root, 'half.test.js', { ...quickly, test }))).toEqual(['halves > of 3 failed']);
    }
    expect(resultsOf(await explain(root, 'half.js', { ...quickly, test: 'of 3' }))).toEqual(['halves > of 3 failed']);
    const { problem } = await explain(root, 'half.test.js', { ...quickly, test: 'of 4' });
    expect(problem).toMatchObject({ code: 'no-such-test', cure: expect.stringContaining('halves > of 2') });
    const suite = await explain(root, 'half.test.js', { ...quickly, line: 5 });
    expect(resultsOf(suite)).toEqual(['more cases > counts its checks failed']);
  });

  it('runs every test of node:test, whatever is marked `only`, as `node --test` does', async () => {
    const root = makeProject({
      'only.test.js': `${nodeTest}
        test.only('marked', () => {});
        test('plain', async (t) => {
          t.runOnly(true);
          await t.test('inner', () => assert.fail());
        });
        test.describe('suite', () => { test('unmarked', { only: false }, () => {}); });`,
    });
    expect(resultsOf(await explain(root, 'only.test.js', quickly)).sort()).toEqual([
      'marked passed',
      'plain > inner failed',
      'suite > unmarked passed',
    ]);
  });

  it("does not say that a check in the test's callback failed in the code that called it", async () => {
    const root = makeProject({
      'later.js': 'exports.later = (n, callback) => callback(n + 1);',
      'later.test.js': `${nodeTest} const { later } = require('./later');
        test('hands on', () => later(1, (n) => assert.equal(n, 1)));`,
    });
    const { suspects } = await explain(root, 'later.test.js', quickly);
    expect(suspects[0]?.name).toBe('later');
    expect(JSON.stringify(suspects[0]?.evidence)).not.toContain('arose');
  });

  it('finds the tests of a source file, and blames a function that only the suite ran', async () => {
    const root = makeProject({
      'rates.js': 'exports.loadRates = () => ({ vat: 2 });',
      'test/rates.js': `${nodeTest} const rates = require('../rates').loadRates();
        test('vat', () => assert.equal(rates.vat, 20));`,
    });
    expect(namesOf(await explain(root, 'rates.js', quickly))).toEqual(['loadRates']);
  });
});

describe('projects', () => {
  it('suspects a constructor that drops an argument, although the failure comes later', async () => {
    const root = makeProject({
      'till.js': `
        class Till {
          constructor(rate) {
            this.rate = rate;
          }
          charge(net) {
            return this.round(net * this.rate);
          }
        }
        exports.open = () => new Till(1.2, Math.round);`,
      'till.test.js': `${nodeTest}\ntest('rounds', () => assert.equal(require('./till').open().charge(4), 5));`,
    });
    const { suspects } = await explain(root, 'till.test.js', quickly);
    const dropping = suspects.filter(({ evidence }) => evidence.some(({ text }) => text.includes('does not take')));
    expect(dropping.map(({ name }) => name)).toEqual(['Till.constructor']);
  });

  it('traces code that reads the stack with its own `prepareStackTrace`', async () => {
    const root = makeProject({
      'caller.js': `
        exports.callerLine = () => {
          const usual = Error.prepareStackTrace;
          Error.prepareStackTrace = (_, frames) => frames;
          const [frame] = new Error().stack;
          Error.prepareStackTrace = usual;
          return frame.getLineNumber();
        };`,
      'caller.test.js': `${nodeTest}\ntest('knows', () => assert.equal(require('./caller').callerLine(), 2));`,
    });
    const report = await explain(root, 'caller.test.js', quickly);
    expect(report.failure?.kind).toBe('assertion');
    expect(namesOf(report)).toContain('callerLine');
  });

  it.each(['npm', 'pnpm'])('follows TSX, an alias and a snapshot across a workspace of %s', async (manager) => {
    const version = manager === 'npm' ? '*' : 'workspace:*';
    const root = nodeProject(
      { private: true, workspaces: ['packages/*'] },
      {
        'pnpm-workspace.yaml': 'packages: ["packages/*"]',
        'packages/ui/package.json': JSON.stringify({ name: 'ui', version: '1.0.0', type: 'module', main: 'badge.tsx' }),
        'packages/ui/badge.tsx': `
          /** @jsxRuntime classic */
          /** @jsx h */
          const h = (tag: string, _: null, ...children: unknown[]) => [tag, ...children].join(' ');
          export const Badge = ({ count }: { count: number }) => <b>{count - 1}</b>;`,
        'packages/app/package.json': JSON.stringify({ name: 'app', type: 'module', dependencies: { ui: version } }),
        'packages/app/vitest.config.js': "export default { resolve: { alias: { '~': import.meta.dirname } } };",
        'packages/app/page.ts': "export { Badge } from 'ui';",
        'packages/app/test/page.test.ts': `
          import { expect, test } from 'vitest';
          import { Badge } from '~/page';
          test('shows the count', () => expect(Badge({ count: 2 })).toMatchInlineSnapshot('"b 2"'));`,
      },
    );
    if (manager === 'pnpm') {
      const store = `--store-dir=${join(dirname(root), 'store')}`;
      const args = [join(runnersFolder, 'pnpm/bin/pnpm.cjs'), 'install', '--offline', '--no-frozen-lockfile', store];
      execFileSync(process.execPath, [...args, '--config.update-notifier=false'], { cwd: root });
    } else {
      // This link is all that `npm install` would make.
      mkdirSync(join(root, 'node_modules'));
      symlinkSync(join(root, 'packages/ui'), join(root, 'node_modules/ui'), 'junction');
    }
    // Vite itself makes this folder in any run.
    mkdirSync(join(root, 'packages/app/node_modules/.vite-temp'), { recursive: true });
    const report = await explain(root, 'packages/app/test/page.test.ts', quickly);
    expect(report.environment?.folder).toBe('packages/app');
    expect(report.failure).toMatchObject({ kind: 'assertion', message: expect.stringContaining('b 1') });
    expect(report.suspects[0]).toMatchObject({
      name: 'Badge',
      location: { file: 'packages/ui/badge.tsx', startLine: 4 },
    });
  });

  it("keeps Mocha's configuration and loader, and reads files as Windows saves them", async () => {
    const root = nodeProject(
      {},
      {
        '.mocharc.json': JSON.stringify({ require: 'ts-node/register/transpile-only', spec: 'test/*.ts', ui: 'tdd' }),
        'tsconfig.json': '{ "compilerOptions": { "module": "commonjs", "target": "es2020" } }',
        'size.ts': Buffer.from(
          '\uFEFF// Größe\r\nexport function size(of?: string) {\r\n  return of!.length;\r\n}\r\n',
        ),
        'test/setup.ts': "setup(() => { process.env.READY = 'yes'; });",
        'test/other.ts': "test('another', () => {});",
        'test/size.ts':
          "import { size } from '../size';\ntest('size', () => size(process.env.READY ? undefined : ''));",
      },
    );
    const session = await openNodeTests(root, 'test/size.ts');
    const [result] = await session.run(['test/size.ts::size'], { record: 'coverage', testSeconds: 60 });
    expect(session.tests).toHaveLength(1);
    expect(result?.failure?.stack.map(({ line }) => line)).toEqual([2, 3]);
  });

  it('takes how tests load from the scripts, and leaves out what they choose and report', () => {
    const scripts = {
      test: 'lint && cross-env TZ=UTC c8 node --experimental-vm-modules .bin/jest -c "a b.js" --coverage src',
      'test:e2e': 'node --import=tsx --test --test-reporter spec e2e/',
    };
    expect(testScriptsOf(scripts)).toEqual([
      { framework: 'jest', runnerArgs: ['-c', 'a b.js'], nodeArgs: ['--experimental-vm-modules'], env: { TZ: 'UTC' } },
      { framework: 'node', runnerArgs: [], nodeArgs: ['--import=tsx'], env: {} },
    ]);
  });

  it("does not hand borp's own options to Node", () => {
    expect(testScriptsOf({ test: 'borp -C -r spec --expose-gc' })[0]?.nodeArgs).toEqual(['--expose-gc']);
  });

  it('takes a folder named spec for test code, unless it lies among the sources', () => {
    const paths = ['spec/helper.js', 'lib/spec/openapi/utils.js', 'src/spec/a.spec.js', 'src/__tests__/helper.js'];
    expect(paths.map(supportsTests)).toEqual([true, false, true, true]);
  });

  it('spells a drive as the runners do', () => {
    expect(capitaliseDrive('c:\\Work\\app')).toBe('C:\\Work\\app');
  });

  it.runIf(process.platform !== 'win32')(
    'finds a Node that only the shell or nvm has, and lists what it tried',
    async () => {
      const root = makeProject({});
      onTestFinished(() => void vi.unstubAllEnvs());
      for (const name of ['PATH', 'NVM_DIR']) vi.stubEnv(name, root);
      vi.stubEnv('SHELL', '');
      const workspace = new Workspace({ cwd: root }, root);
      await expect(findNode(workspace)).rejects.toThrow(/No Node was found.*nvm.*PATH/);
      writeFileSync(join(root, 'shell'), `#!/bin/sh\necho Welcome\necho '${process.execPath}'\n`, { mode: 0o755 });
      vi.stubEnv('SHELL', join(root, 'shell'));
      expect((await findNode(workspace)).foundBy).toContain('shell');
      vi.stubEnv('SHELL', '');
      mkdirSync(join(root, 'versions/node/v20.0.0/bin'), { recursive: true });
      symlinkSync(process.execPath, join(root, 'versions/node/v20.0.0/bin/node'));
      expect(await findNode(workspace)).toMatchObject({ foundBy: 'nvm', version: process.versions.node });
    },
  );
});

describe('what stops a run', () => {
  const problemOf = async (root: string, file: string) => {
    const { problem } = await explain(root, file, quickly);
    return `${problem?.code}: ${problem?.cause} ${problem?.cure}`;
  };

  it('names a runner that is missing or unknown, and so does the doctor', async () => {
    const root = copyExample('typescript-vitest');
    writeFiles(root, { 'pnpm-lock.yaml': '', 'other.test.js': "import test from 'ava';" });
    expect(await problemOf(root, 'test/cart.test.ts')).toMatch(/^missing-runner: .*Vitest.*`pnpm install`/);
    expect(await problemOf(root, 'other.test.js')).toMatch(/^unknown-runner: .*ava.*node\.framework/);
    expect((await diagnose({ cwd: root })).checks).toContainEqual(
      expect.objectContaining({
        name: 'JavaScript tests',
        status: 'missing',
        cure: expect.stringContaining('install'),
      }),
    );
  });

  it("has the doctor look into a monorepo's packages when its top names no runner", async () => {
    const root = makeProject({
      'package.json': '{ "scripts": { "test": "turbo run test" } }',
      'packages/api/package.json': '{ "scripts": { "test": "node --test" } }',
      'packages/site/package.json': '{}',
    });
    const checks = (await diagnose({ cwd: root })).checks.filter(({ name }) => name === 'JavaScript tests');
    expect(checks).toMatchObject([{ status: 'found', detail: expect.stringMatching(/^node:test, run from .*api$/) }]);
  });

  it('names a missing dependency', async () => {
    const root = makeProject({ 'a.test.js': `${nodeTest}\nrequire('left-behind');` });
    expect(await problemOf(root, 'a.test.js')).toMatch(/^missing-module: .*a\.test\.js:2: left-behind.*npm install/);
  });

  it.runIf(!Reflect.get(process.features, 'typescript'))('names a missing loader', async () => {
    const root = makeProject({ 'a.test.mts': "import { test } from 'node:test';" });
    expect(await problemOf(root, 'a.test.mts')).toMatch(/^no-loader: .*Install tsx/);
  });

  it("names a type error that stops the project's own run", async () => {
    const root = copyNodeExample('typescript-jest');
    writeFiles(root, { 'test/a.test.ts': "it('a', () => {\n  const n: number = 'one';\n});" });
    expect(await problemOf(root, 'test/a.test.ts')).toMatch(/^syntax-error: .*test\/a\.test\.ts:2: TS2322/);
  });

  it('names a broken configuration, and a file that the configuration leaves out', async () => {
    const root = nodeProject({}, { 'jest.config.js': "throw new Error('no such preset');", 'a.test.js': '' });
    expect(await problemOf(root, 'a.test.js')).toMatch(/^runner-failed: .*no such preset.*node\.testArgs/s);
    writeFiles(root, { 'jest.config.js': "require('absent-plugin');" });
    expect(await problemOf(root, 'a.test.js')).toMatch(/^missing-module: .*absent-plugin.*npm install/s);
    writeFiles(root, { 'jest.config.js': "module.exports = { testMatch: ['**/*.spec.js'] };" });
    expect(await problemOf(root, 'a.test.js')).toMatch(/^no-tests: Jest .* does not take a\.test\.js/);
  });
});
