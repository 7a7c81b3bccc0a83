// Packages the extension and drives it in a real editor. Arguments go to Vitest: `-t "Choose Model"` runs one part.
import { packageExtension } from './package.mjs';
import { ensureNodeModules, ensurePythonTools, runTool } from './setup.mjs';
import { findTestJava } from './test-java.mjs';
import { ensureTestPythons } from './test-pythons.mjs';

ensureNodeModules();
const { require } = await import('tsx/cjs/api');
const { findEditor } = require('../test/editor/harness/find-editor.ts', import.meta.url);

const editor = await findEditor();
if (editor.kind === 'none') {
  const required = process.env.INQUEST_REQUIRE_EDITOR === '1';
  const rule = '!'.repeat(100);
  console.error(`\n${rule}\nTHE EDITOR TESTS DID NOT RUN. ${editor.reason}\n${rule}\n`);
  process.exit(required ? 1 : 0);
}
await findTestJava();
ensureTestPythons();
if (!process.env.INQUEST_VSIX) await packageExtension();
runTool('vitest', 'vitest', ['run', '--config', 'test/editor/vitest.config.mts', ...process.argv.slice(2)], {
  env: { ...process.env, INQUEST_TEST_PYTHON: ensurePythonTools() },
});
