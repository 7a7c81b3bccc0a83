import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { shipNativeCalls } from './native-calls.mjs';
import { writeNotices } from './notices.mjs';
import { ensureNodeModules, root } from './setup.mjs';
import { compilerSource, shipCompiler } from './ship-compiler.mjs';

const languages = ['python', 'javascript', 'typescript', 'tsx', 'java'];

const forNode = {
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  external: ['vscode'],
  // jsonc-parser's default build hides its `require` calls from the bundler.
  mainFields: ['module', 'main'],
  // web-tree-sitter and our own search for the package's folder both read import.meta.url, which CommonJS lacks.
  define: { 'import.meta.url': '__importMetaUrl' },
  banner: { js: 'const __importMetaUrl = require("node:url").pathToFileURL(__filename).href;' },
};

const shared = { absWorkingDir: root, outdir: 'dist', bundle: true, minify: true, keepNames: true, sourcemap: true };
// Keeping names costs a call for each function that is made, and the probe makes many in every run.
const runningProbe = { ...forNode, keepNames: false, entryPoints: { 'running-probe': 'probes/node/running/main.ts' } };

const sandbox = {
  ...forNode,
  entryPoints: { sandbox: 'probes/sandbox/main.ts' },
  plugins: [shipNativeCalls],
  sourcemap: false,
};

// A draft of a test holds it as text.
const survey = {
  entryPoints: { survey: 'probes/node/testing/survey.ts' },
  format: 'iife',
  globalName: 'survey',
  keepNames: false,
  sourcemap: false,
};
// It loads the project's own runner, and runs where `require` and stacks are the user's.
const testingProbe = { ...forNode, entryPoints: { 'testing-probe': 'probes/node/testing/main.ts' }, sourcemap: false };
const probes = [runningProbe, survey, sandbox, testingProbe];

// Names are left as they are, since keeping them through a minifier costs a call for each closure that is made.
const forEngine = {
  ...forNode,
  keepNames: false,
  minify: false,
  minifySyntax: true,
  minifyWhitespace: true,
};

const bundles = [
  {
    ...forEngine,
    entryPoints: {
      cli: 'cli/main.ts',
      'cli-program': 'cli/program.ts',
      'clones-worker': 'engine/features/clones/indexing/index-worker.ts',
    },
  },
  { ...forNode, entryPoints: { inquest: 'extension/inquest.ts' } },
  { ...forEngine, entryPoints: { worker: 'extension/worker/worker-main.ts' } },
  ...probes,
  {
    ...forNode,
    entryPoints: { extension: 'extension/main.ts' },
    // Activation loads this bundle alone. Its `import()` becomes a `require`, the only way to reach `vscode`.
    external: ['vscode', './inquest'],
    supported: { 'dynamic-import': false },
  },
  {
    entryPoints: { view: 'webview/main.ts', 'view-style': 'media/styles/view.css' },
    format: 'iife',
    target: 'chrome132',
    loader: { '.ttf': 'file' },
    assetNames: '[name]',
  },
];

/** Gives inquest.json completion and checking in the editor, from the schema that the engine reads it with. */
async function writeSettingsSchema() {
  const { require } = await import('tsx/cjs/api');
  const { settingsFileSchema } = require('../engine/workspace/settings-schema.ts', import.meta.url);
  const schema = settingsFileSchema.toJSONSchema({ target: 'draft-7', io: 'input' });
  writeFileSync(join(root, 'dist', 'inquest.schema.json'), JSON.stringify(schema));
}

/** Tells the extension what each language can do, so that the editor's own process never loads the engine. */
async function writeLanguages() {
  const { require } = await import('tsx/cjs/api');
  const { languages } = require('../engine/languages/languages.ts', import.meta.url);
  const rows = languages.flatMap(({ name, editorIds, extensions, contracts }) =>
    Object.keys(editorIds).map((id) => ({ id, name, extensions, hasContracts: Boolean(contracts) })),
  );
  writeFileSync(join(root, 'dist', 'languages.json'), JSON.stringify(rows));
}

export function copyGrammars() {
  const from = (...path) => join(root, 'node_modules', ...path);
  mkdirSync(join(root, 'grammars'), { recursive: true });
  copyFileSync(from('web-tree-sitter', 'web-tree-sitter.wasm'), join(root, 'grammars', 'web-tree-sitter.wasm'));
  for (const language of languages) {
    const name = `tree-sitter-${language}.wasm`;
    copyFileSync(from('@vscode', 'tree-sitter-wasm', 'wasm', name), join(root, 'grammars', name));
  }
}

/** Benchmarks run the engine from its source, but the sandbox and Node's probes have to be bundles. */
export async function buildProbes() {
  const esbuild = await import('esbuild');
  await Promise.all(probes.map((each) => esbuild.build({ ...shared, ...each, logLevel: 'warning' })));
  await shipCompiler();
}

export async function build() {
  ensureNodeModules();
  copyGrammars();
  const esbuild = await import('esbuild');
  const built = await Promise.all(
    bundles.map((bundle) => esbuild.build({ ...shared, ...bundle, metafile: true, logLevel: 'warning' })),
  );
  await shipCompiler();
  writeNotices([compilerSource, ...built.flatMap(({ metafile }) => Object.keys(metafile.inputs))]);
  await writeSettingsSchema();
  await writeLanguages();
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await build();
