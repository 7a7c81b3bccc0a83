import { copyFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ensureNodeModules, root } from './setup.mjs';

const languages = ['python'];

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

const bundles = [{ ...forNode, entryPoints: { cli: 'cli/main.ts' } }];

export function copyGrammars() {
  const from = (...path) => join(root, 'node_modules', ...path);
  mkdirSync(join(root, 'grammars'), { recursive: true });
  copyFileSync(from('web-tree-sitter', 'web-tree-sitter.wasm'), join(root, 'grammars', 'web-tree-sitter.wasm'));
  for (const language of languages) {
    const name = `tree-sitter-${language}.wasm`;
    copyFileSync(from('@vscode', 'tree-sitter-wasm', 'wasm', name), join(root, 'grammars', name));
  }
}

export async function build() {
  ensureNodeModules();
  copyGrammars();
  const esbuild = await import('esbuild');
  const shared = { absWorkingDir: root, outdir: 'dist', bundle: true, minify: true, keepNames: true, sourcemap: true };
  await Promise.all(bundles.map((bundle) => esbuild.build({ ...shared, ...bundle, logLevel: 'warning' })));
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await build();
