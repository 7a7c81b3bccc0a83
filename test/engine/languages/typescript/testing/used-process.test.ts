import { join } from 'node:path';
import { expect, it } from 'vitest';
import type { Trial } from '../../../../../engine/languages/testing';
import { openNodeTests } from '../../../../support/node-projects';
import { makeProject } from '../../../../support/project';

const head = "const { test, beforeEach } = require('node:test'); const assert = require('node:assert');";
const containment = { sandbox: undefined, allowNetwork: false };
const outcomeOf = (trial: Trial) =>
  trial.status === 'ran' ? trial.results.map(({ failure }) => failure?.message ?? 'passed').join() : trial.status;

it('tries edits with libraries loaded once, and goes on after an edit that hangs or does not parse', async () => {
  const root = makeProject({
    'package.json': '{}',
    'node_modules/loads/index.js': 'exports.count = 0;',
    'size.js': 'exports.size = () => 1;',
    'size.test.js': `${head} const loads = require('loads'); const { size } = require('./size');
      const load = ++loads.count;
      beforeEach(() => { loads.hooks = (loads.hooks ?? 0) + 1; });
      test('size', () => {
        const { hooks } = loads;
        loads.hooks = 0;
        throw new Error(size() + ' at load ' + load + ' after ' + hooks);
      });`,
  });
  const session = await openNodeTests(root, 'size.test.js', { containment });
  const trial = async (body: string, seconds = 60) => {
    const edits = new Map([[join(root, 'size.js'), `exports.size = () => { ${body} };`]]);
    return outcomeOf(await session.trial(['size.test.js::size'], edits, seconds));
  };
  expect([await trial('return 2'), await trial('return 3')]).toEqual(['2 at load 2 after 1', '3 at load 3 after 1']);
  expect([await trial('return ('), await trial('return 4')]).toEqual(['invalid', '4 at load 1 after 1']);
  expect([await trial('for (;;);', 0.2), await trial('return 5')]).toEqual(['timed-out', '5 at load 1 after 1']);
});

it('holds neither a changed global nor a timer of one neighbouring file against the next', async () => {
  const root = makeProject({
    'package.json': '{}',
    'a.test.js': `${head} test('spoils', () => { globalThis.spoilt = true; });`,
    'b.test.js': `${head} test('minds', () => assert.ok(!globalThis.spoilt)); test('fails', () => assert.fail());`,
    'c.test.js': `${head} test('leaves', () => { setInterval(() => { throw new Error(); }, 50_000); });`,
    'd.test.js': `${head} test('alone', () => assert.ok(!process.getActiveResourcesInfo().includes('Timeout')));`,
  });
  const files = ['a', 'b', 'c', 'd'].map((name) => join(root, `${name}.test.js`));
  const expected = { record: 'coverage', testSeconds: 60, budgetSeconds: 600 } as const;
  const session = await openNodeTests(root, 'a.test.js', { files, expected });
  const ids = session.tests.map(({ id }) => id);
  const results = await session.run(ids, expected);
  expect(results.map(({ status }) => status)).toEqual(['passed', 'passed', 'failed', 'passed', 'passed']);
});
