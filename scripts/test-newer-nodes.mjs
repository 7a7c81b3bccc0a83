// Runs the tests that depend most on Node again, wholly under each Node in the comma-separated INQUEST_TEST_NODES.
// The newest of them gets more tests, and the newest test runners.
import { spawnSync } from 'node:child_process';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { root } from './setup.mjs';

const onEach = [
  'test/engine/languages/typescript/testing/runners.test.ts',
  'test/engine/languages/typescript/running/fragments.test.ts',
];
const onNewest = [
  'test/engine/languages/typescript/testing/',
  'test/engine/languages/typescript/running/fragments.test.ts',
  'test/engine/languages/typescript/running/projects.test.ts',
  'test/engine/features/faults/runners/',
  'test/engine/features/oracles/checks/typescript.test.ts',
  'test/cli/check.test.ts',
  'test/cli/explain.test.ts',
  'test/cli/mcp.test.ts',
  'test/cli/run.test.ts',
];

/** Needs a build. Whether all passed. */
export function testOnNewerNodes() {
  const nodes = (process.env.INQUEST_TEST_NODES ?? '').split(',').filter(Boolean);
  if (nodes.length === 0) {
    console.error('\nTHE TESTS ON NEWER NODES ARE PASSED OVER: INQUEST_TEST_NODES names none.\n');
    return true;
  }
  const passes = (node, index) => {
    const isNewest = index === nodes.length - 1;
    const env = {
      ...process.env,
      PATH: [dirname(node), process.env.PATH].join(delimiter),
      INQUEST_TEST_RUNNERS: isNewest ? 'newest' : '',
      // Java's tests gain nothing from another Node.
      INQUEST_TEST_MAVEN: '',
      INQUEST_TEST_GRADLE: '',
    };
    const succeeds = (...args) => {
      const { status, error } = spawnSync(node, args, { cwd: root, env, stdio: 'inherit' });
      if (error) console.error(`Could not start ${node}: ${error.message}. Correct INQUEST_TEST_NODES.`);
      return status === 0;
    };
    const vitest = join('node_modules', 'vitest', 'vitest.mjs');
    return (
      succeeds('--print', "'Testing on Node ' + process.version") &&
      succeeds(join('scripts', 'test-node.mjs')) &&
      succeeds(vitest, 'run', ...(isNewest ? onNewest : onEach))
    );
  };
  return nodes.map(passes).every(Boolean);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) process.exitCode = testOnNewerNodes() ? 0 : 1;
