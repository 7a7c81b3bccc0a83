// With arguments, such as a test file, it runs just those tests and leaves out the editor.
import { build } from './build.mjs';
import { run, runTool } from './setup.mjs';
import { findTestJava } from './test-java.mjs';
import { ensureNodeRunners } from './test-node.mjs';
import { ensureTestPythons } from './test-pythons.mjs';

await build();
ensureTestPythons();
ensureNodeRunners();
const passedOver = await findTestJava();
const args = process.argv.slice(2);
runTool('vitest', 'vitest', ['run', ...args]);
if (args.length === 0) run(process.execPath, ['scripts/test-editor.mjs']);
if (passedOver) console.error(passedOver);
