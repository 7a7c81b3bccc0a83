import { spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { containmentForTests } from '../../../../../engine/process/sandbox';
import { explain } from '../../../../support/explain';
import { nodeProject, runnersFolder, versionOf } from '../../../../support/node-projects';
import type { Files } from '../../../../support/project';

// A sandbox would hide a write.
vi.mock('../../../../../engine/process/sandbox', { spy: true });

// Each case explains twice and runs the project's own script twice.
vi.setConfig({ testTimeout: 600_000 });

const code = 'function isAdult(age) {\n  return age > 18;\n}\n';
const check = `
  it('eighteen', () => { if (!isAdult(18)) throw new Error('not adult' + (/__cov/.test(String(isAdult)) ? ', counted' : '!')); });
  it('ten', () => { if (isAdult(10)) throw new Error(); });`;
const commonJs = (head = '') => ({
  'age.js': `${code}exports.isAdult = isAdult;\n`,
  'age.test.js': `${head}const { isAdult } = require('./age.js');${check}`,
});
const modules = (from: string | undefined, extension = 'js', imported = './age.js') => ({
  [`age.${extension}`]: `export ${code}`,
  [`age.test.${extension}`]: `${from ? `import { it } from '${from}';` : ''} import { isAdult } from '${imported}';${check}`,
});

/** The worst kind of cache, which no list could name: it trusts an entry that is newer than the source. */
const homeMadeCache = {
  'node_modules/keeper/index.js': `
    const fs = require('node:fs');
    const path = require('node:path');
    exports.compile = (file, read = () => fs.readFileSync(file, 'utf8')) => {
      const entry = path.join(__dirname, 'kept', path.basename(file));
      if (fs.existsSync(entry) && fs.statSync(entry).mtimeMs > fs.statSync(file).mtimeMs) return fs.readFileSync(entry, 'utf8');
      fs.mkdirSync(path.dirname(entry), { recursive: true });
      fs.writeFileSync(entry + process.pid, read() + '\\n// compiled');
      fs.renameSync(entry + process.pid, entry);
      return fs.readFileSync(entry, 'utf8');
    };
    exports.process = (text, file) => ({ code: exports.compile(file, () => text) });
    exports.getCacheKey = (_, file) => file.replace(/\\W/g, '') + fs.statSync(file).mtimeMs;
    exports.load = (url, context, next) => url.endsWith('/age.js')
      ? { format: 'module', shortCircuit: true, source: exports.compile(require('node:url').fileURLToPath(url)) }
      : next(url, context);`,
  'node_modules/keeper/require.js': `
    const usual = require.extensions['.js'];
    require.extensions['.js'] = (module, file) =>
      file.endsWith('age.js') ? module._compile(require('.').compile(file), file) : usual(module, file);`,
  'node_modules/keeper/hooks.mjs': "export { load } from './index.js';",
  'node_modules/keeper/import.js': `
    const { register, registerHooks } = require('node:module');
    if (registerHooks) registerHooks({ load: require('.').load });
    else register('./hooks.mjs', require('node:url').pathToFileURL(__filename));`,
};
const moduleCache = versionOf('vitest').startsWith('4') ? '{ experimental: { fsModuleCache: true } }' : '{}';
const typescript = {
  'tsconfig.json': '{ "compilerOptions": { "module": "commonjs", "target": "es2022", "sourceMap": true } }',
};

const rows: { name: string; script: string; type?: string; files: Files }[] = [
  {
    name: "Vitest's modules",
    script: 'vitest run',
    type: 'module',
    files: { ...modules('vitest'), 'vitest.config.js': `export default { test: ${moduleCache} };` },
  },
  {
    name: 'the modules of one project of Vitest',
    script: 'vitest run',
    type: 'module',
    files: {
      ...modules('vitest'),
      'vitest.config.js': `export default { test: { projects: [{ test: ${moduleCache} }] } };`,
    },
  },
  {
    name: 'a plugin of Vite',
    script: 'vitest run',
    type: 'module',
    files: {
      ...modules('vitest'),
      ...homeMadeCache,
      'vitest.config.js': `
        import { compile } from 'keeper';
        const transform = (text, id) => (id.endsWith('/age.js') ? compile(id, () => text) : undefined);
        export default { plugins: [{ name: 'keeper', transform }] };`,
    },
  },
  {
    name: 'ts-jest',
    script: 'jest',
    files: {
      ...modules(undefined, 'ts', './age'),
      ...typescript,
      'jest.config.json': '{ "preset": "ts-jest", "cacheDirectory": "<rootDir>/.cache" }',
    },
  },
  {
    name: 'a transformer of Jest',
    script: 'jest',
    files: {
      ...commonJs(),
      ...homeMadeCache,
      'jest.config.json': '{ "transform": { "age.js$": "keeper" }, "cacheDirectory": "<rootDir>/.cache" }',
    },
  },
  {
    name: '@babel/register and Node itself',
    script: 'NODE_COMPILE_CACHE=.cache mocha --require @babel/register age.test.js',
    files: commonJs(),
  },
  {
    name: 'swc',
    script: 'SWC_NODE_CACHE_DIR=.cache mocha --require @swc-node/register age.test.ts',
    files: { ...modules(undefined, 'ts', './age'), ...typescript },
  },
  {
    name: 'tsx',
    script: 'node --import tsx --test age.test.ts',
    type: 'module',
    files: modules('node:test', 'ts'),
  },
  {
    name: 'a hook for `require`',
    script: 'node --require keeper/require.js --test age.test.js',
    files: { ...commonJs("const { it } = require('node:test'); "), ...homeMadeCache },
  },
  {
    name: 'a hook for `import`',
    script: 'node --import keeper/import.js --test age.test.js',
    type: 'module',
    files: { ...modules('node:test'), ...homeMadeCache },
  },
];

/** The script as the user would run it. */
function ownRun(root: string, script: string): string {
  const words = script.split(' ');
  const variables = Object.fromEntries(words.filter((word) => word.includes('=')).map((word) => word.split('=')));
  const [program = '', ...args] = words.filter((word) => !word.includes('='));
  const entry = { vitest: 'vitest/vitest.mjs', jest: 'jest/bin/jest.js', mocha: 'mocha/bin/mocha.js' }[program];
  const { stdout, stderr } = spawnSync(process.execPath, [...(entry ? [join(runnersFolder, entry)] : []), ...args], {
    cwd: root,
    env: { ...process.env, ...variables },
    encoding: 'utf8',
  });
  return stdout + stderr;
}

it.each(rows)('the cache of $name neither hides our text nor keeps it', async ({ script, type, files }) => {
  const root = nodeProject({ type, scripts: { test: script } }, files);
  // Vite itself makes this folder in any run.
  mkdirSync(join(root, 'node_modules/.vite-temp'), { recursive: true });
  const testFile = Object.keys(files).find((name) => name.startsWith('age.test')) ?? '';
  const traced = {
    name: 'isAdult',
    fix: { edit: { after: expect.stringContaining('>= 18') } },
    calls: [{ arguments: [{ value: '18' }] }],
  };
  // First with no cache and no sandbox, then with the cache of the user's run. `explain` checks that no file changes.
  vi.mocked(containmentForTests).mockResolvedValue({ sandbox: undefined, allowNetwork: false });
  for (const round of ['cold', 'warm']) {
    const report = await explain(root, testFile).finally(() => vi.mocked(containmentForTests).mockRestore());
    expect(report.suspects[0], `${round}: ${report.explanation} ${report.notes}`).toMatchObject(traced);
    if (round === 'cold') expect(report.experiments?.sandbox).toBe('none');
    expect(ownRun(root, script)).toContain('not adult!');
  }
});
