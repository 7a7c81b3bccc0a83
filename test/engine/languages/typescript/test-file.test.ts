import { join } from 'node:path';
import { expect, it } from 'vitest';
import { testFileFor } from '../../../../engine/languages/typescript/test-writer/test-file';
import { Workspace } from '../../../../engine/workspace/workspace';
import { makeProject } from '../../../support/project';

const unit = "const { test } = require('node:test');\n";
const inBrowser = "import { test } from '@playwright/test';\n";

function homeOf(source: string, tests: Record<string, string>): string {
  const cwd = makeProject({ 'package.json': '{}', [source]: '', ...tests });
  const workspace = new Workspace({ cwd }, cwd);
  const testFiles = Object.keys(tests).map((each) => join(workspace.project, each));
  return workspace.relative(testFileFor({ workspace, path: join(workspace.project, source), testFiles }));
}

const tests = {
  'test/backend/labels.test.js': unit,
  'test/backend/monitors/test-mqtt.js': unit,
  'test/backend/test-util.js': unit,
  'test/e2e/login.spec.js': inBrowser,
};

it("finds a module's test file whose name begins with the mark", () => {
  expect(homeOf('server/mqtt.js', tests)).toBe('test/backend/monitors/test-mqtt.js');
});

it('puts a new file where the unit tests are, and names it as most of them are', () => {
  expect(homeOf('server/cache.js', tests)).toBe('test/backend/test-cache.js');
  expect(homeOf('src/cache.js', { 'test/unit/a.spec.js': unit, 'test/http/b.spec.js': unit })).toBe(
    'test/cache.spec.js',
  );
});

it("adds nothing to another runner's file", () => {
  expect(homeOf('server/login.js', tests)).toBe('test/backend/test-login.js');
});
