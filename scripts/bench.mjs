import { join } from 'node:path';
import { buildProbes, copyGrammars } from './build.mjs';
import { ensureNodeModules, root, runTool } from './setup.mjs';

ensureNodeModules();
copyGrammars();
await buildProbes();
// Paths on the command line are relative to where the user typed it, which npm keeps in INIT_CWD.
const cwd = process.env.INIT_CWD ?? process.cwd();
runTool('tsx', 'tsx', [join(root, 'bench', 'main.ts'), ...process.argv.slice(2)], { cwd });
