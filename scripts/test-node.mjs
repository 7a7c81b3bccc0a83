// Installs the JavaScript test runners, once, for all the tests to share: those that the examples name, or with
// INQUEST_TEST_RUNNERS=newest the newest of each, some of which need a newer Node than the oldest supported.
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
const beyondTheExamples = {
  '@babel/preset-typescript': '7.29.17',
  '@babel/register': '7.29.17',
  '@swc-node/register': '1.12.1',
  '@testing-library/dom': '10.4.2',
  '@testing-library/react': '16.3.3',
  express: '5.3.0',
  jsdom: '25.0.1',
  pnpm: '9.15.9',
  react: '19.3.1',
  'react-dom': '19.3.1',
  'ts-node': '10.9.2',
  zod: '4.6.7',
};
const newest = {
  '@types/node': '26.6.12',
  jest: '30.5.2',
  mocha: '12.0.3',
  'ts-jest': '29.4.16',
  tsx: '4.23.18',
  vitest: '5.1.2',
};

export function ensureNodeRunners() {
  const isNewest = process.env.INQUEST_TEST_RUNNERS === 'newest';
  const ofExamples = examples.map(
    (name) => JSON.parse(readFileSync(join(root, 'examples', name, 'package.json'), 'utf8')).devDependencies,
  );
  const dependencies = Object.assign({}, ...ofExamples, beyondTheExamples, isNewest ? newest : {});
  const wanted = JSON.stringify({ private: true, dependencies });
  const folder = join(cache, isNewest ? 'node-runners-newest' : 'node-runners');
  const stamp = join(folder, 'installed.json');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return;
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), wanted);
  runNpm(['install', '--ignore-scripts', '--no-audit', '--no-fund', '--no-package-lock'], folder);
  writeFileSync(stamp, wanted);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) ensureNodeRunners();
