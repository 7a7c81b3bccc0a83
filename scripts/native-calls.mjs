// The sandbox calls the kernel through koffi. Its version 2 holds every system's build, so one package serves them all.
import { copyFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { root } from './setup.mjs';

const needed = /^(linux|musl|win32)_(x64|arm64)$/;

/** An esbuild plugin that puts the builds that the sandbox can use in dist/native. */
export const shipNativeCalls = {
  name: 'ship-native-calls',
  setup(build) {
    build.onResolve({ filter: /koffi\.node$/ }, ({ path, resolveDir }) => {
      const system = basename(dirname(path));
      if (needed.test(system)) copyIfChanged(join(resolveDir, path), join(root, 'dist', 'native', `${system}.node`));
      return { path: `./native/${system}.node`, external: true };
    });
  },
};

/** Writing over a library crashes the processes that have it loaded. */
function copyIfChanged(from, to) {
  mkdirSync(dirname(to), { recursive: true });
  if (!existsSync(to) || !readFileSync(to).equals(readFileSync(from))) copyFileSync(from, to);
}
