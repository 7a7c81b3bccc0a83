import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from './build.mjs';
import { root } from './setup.mjs';
import { stageManual } from './stage-manual.mjs';

/** What running an example leaves in its folder. */
const leftByUse = /^(node_modules|target|build|\.gradle|\.venv|\.inquest)$/;

/** Builds, and writes inquest.vsix with the files that .vscodeignore lets through. */
export async function packageExtension() {
  await build();
  // vsce lists every file before it ignores any, which takes minutes once .cache holds benchmark environments.
  const stage = mkdtempSync(join(tmpdir(), 'inquest-package-'));
  try {
    const shipped = readFileSync(join(root, '.vscodeignore'), 'utf8').match(/(?<=^!)[^/\s]+/gm);
    for (const name of new Set(['package.json', '.vscodeignore', ...shipped])) {
      const filter = (path) => name !== 'examples' || !leftByUse.test(basename(path));
      if (existsSync(join(root, name))) cpSync(join(root, name), join(stage, name), { recursive: true, filter });
    }
    const { repository } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
    stageManual(stage, repository !== undefined);
    const { createVSIX } = await import('@vscode/vsce');
    await createVSIX({
      cwd: stage,
      packagePath: join(root, 'inquest.vsix'),
      dependencies: false,
      allowMissingRepository: true,
    });
  } finally {
    rmSync(stage, { recursive: true, force: true });
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await packageExtension();
