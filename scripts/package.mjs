import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from './build.mjs';
import { root } from './setup.mjs';

/** Builds, and writes inquest.vsix with the files that .vscodeignore lets through. */
export async function packageExtension() {
  await build();
  const { createVSIX } = await import('@vscode/vsce');
  await createVSIX({
    cwd: root,
    packagePath: join(root, 'inquest.vsix'),
    dependencies: false,
    // With no repository in the manifest, the README's relative links have nowhere to be rewritten to.
    allowMissingRepository: true,
    rewriteRelativeLinks: false,
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await packageExtension();
