// With arguments, such as a test file, it runs just those tests and leaves out the editor and the newer Nodes.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { build } from './build.mjs';
import { packageExtension } from './package.mjs';
import { ensurePythonTools, root } from './setup.mjs';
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

// The editor's tests mostly wait, so they run beside the others. Their output follows afterwards.
const editor = withEditor ? testInEditor() : undefined;
const vitest = join(root, 'node_modules', 'vitest', 'vitest.mjs');
const [status] = await once(spawn(process.execPath, [vitest, 'run', ...args], { cwd: root, stdio: 'inherit' }), 'exit');
const inEditor = await editor;
if (inEditor) process.stdout.write(inEditor.output);
const passedOnNewerNodes = !withEditor || testOnNewerNodes();
if (passedOver) console.error(passedOver);
process.exitCode = status === 0 && passedOnNewerNodes && (!inEditor || inEditor.status === 0) ? 0 : 1;

async function testInEditor() {
  const env = { INQUEST_VSIX: join(root, 'inquest.vsix'), ...process.env };
  const child = spawn(process.execPath, ['scripts/test-editor.mjs'], { cwd: root, env });
  const chunks = [];
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => chunks.push(chunk));
  const [status] = await once(child, 'close');
  return { status, output: Buffer.concat(chunks) };
}
