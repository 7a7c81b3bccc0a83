// Installs the JavaScript test runners that the examples name, once, for all the tests to share.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { cache, root, runNpm } from './setup.mjs';

const examples = [
  'typescript-vitest',
  'typescript-jest',
  'typescript-node-test',
  'javascript-jest',
  'javascript-mocha',
];
const beyondTheExamples = { '@babel/preset-typescript': '7.29.17', pnpm: '9.15.9', 'ts-node': '10.9.2' };

export function ensureNodeRunners() {
  const ofExamples = examples.map(
    (name) => JSON.parse(readFileSync(join(root, 'examples', name, 'package.json'), 'utf8')).devDependencies,
  );
  const wanted = JSON.stringify({ private: true, dependencies: Object.assign({}, ...ofExamples, beyondTheExamples) });
  const folder = join(cache, 'node-runners');
  const stamp = join(folder, 'installed.json');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return;
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), wanted);
  runNpm(['install', '--ignore-scripts', '--no-audit', '--no-fund', '--no-package-lock'], folder);
  writeFileSync(stamp, wanted);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) ensureNodeRunners();
