import { readdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './setup.mjs';

export const compilerSource = 'node_modules/typescript/lib/typescript.js';

/** The TypeScript compiler and its standard declarations, which are loaded only for a type that needs them. */
export async function shipCompiler() {
  const [source, bundle] = [join(root, compilerSource), join(root, 'dist', 'compiler.js')];
  // It takes longer than all the other bundles, and changes only with the package or this script.
  const changed = Math.max(...[source, new URL(import.meta.url)].map((path) => statSync(path).ctimeMs));
  if (statSync(bundle, { throwIfNoEntry: false })?.mtimeMs > changed) return;
  const esbuild = await import('esbuild');
  const draft = `${bundle}.${process.pid}`;
  await esbuild.build({ entryPoints: [source], outfile: draft, platform: 'node', minify: true, logLevel: 'error' });
  const folder = join(source, '..');
  const declarationsLike = (pattern) =>
    readdirSync(folder)
      .filter((name) => pattern.test(name))
      .map((name) => readFileSync(join(folder, name), 'utf8').replace(/\/\*[\s\S]*?\*\/|^\/\/\/.*/gm, ''))
      .join('\n')
      .replace(/\s*\n\s*/g, '\n');
  const write = (name, text) => writeFileSync(join(root, 'dist', `compiler-${name}.txt`), text);
  const standard = declarationsLike(/^lib\.(es5|es20(1\d|2[0-3])\.(?!full|intl)[\w.]+|decorators)\.d\.ts$/);
  // Values of these are built by their names alone, so code that names no other needs no browser's declarations.
  const builtByName = ['Buffer', 'URL', 'URLSearchParams', 'Headers', 'Request', 'Response', 'AbortSignal'];
  write('library', [standard, ...builtByName.map((name) => `interface ${name} {}`)].join('\n'));
  const browser = declarationsLike(/^lib\.dom\.d\.ts$/);
  write('browser', browser);
  const names = browser.match(/(?<=^(interface|type) )\w+/gm).filter((name) => !builtByName.includes(name));
  write('browser-names', names.join(' '));
  renameSync(draft, bundle);
}
