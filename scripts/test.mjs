// With arguments, such as a test file, it runs just those tests and leaves out the editor and the newer Nodes.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from './build.mjs';
import { packageExtension } from './package.mjs';
import { cache, ensurePythonTools, root } from './setup.mjs';
import { findTestJava } from './test-java.mjs';
import { testOnNewerNodes } from './test-newer-nodes.mjs';
import { ensureNodeRunners } from './test-node.mjs';
import { ensureTestPythons } from './test-pythons.mjs';

const args = process.argv.slice(2);
const withEditor = args.length === 0;
await (withEditor ? packageExtension() : build());
ensurePythonTools();
ensureTestPythons();
ensureNodeRunners();
const passedOver = await findTestJava();
const failures = join(cache, 'test-failures.txt');
if (withEditor) {
  writeFileSync(failures, '');
  process.env.INQUEST_TEST_FAILURES = failures;
}

const vitest = join(root, 'node_modules', 'vitest', 'vitest.mjs');
const [status] = await once(spawn(process.execPath, [vitest, 'run', ...args], { cwd: root, stdio: 'inherit' }), 'exit');
// The editor loses clicks on a busy machine, so its tests run by themselves.
const passedInEditor = !withEditor || (await testInEditor());
const passedOnNewerNodes = !withEditor || testOnNewerNodes();
if (passedOver) console.error(passedOver);
if (withEditor) console.error(readFileSync(failures, 'utf8'));
process.exitCode = status === 0 && passedOnNewerNodes && passedInEditor ? 0 : 1;

async function testInEditor() {
  const env = { INQUEST_VSIX: join(root, 'inquest.vsix'), ...process.env };
  const child = spawn(process.execPath, ['scripts/test-editor.mjs'], { cwd: root, env, stdio: 'inherit' });
  const [status] = await once(child, 'exit');
  return status === 0;
}
