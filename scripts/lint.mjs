import { ensureNodeModules, ensurePythonTools, run, runTool } from './setup.mjs';

ensureNodeModules();
runTool('@biomejs/biome', 'biome', ['ci', '--error-on-warnings', '--colors=off', '.']);
const python = ensurePythonTools();
run(python, ['-m', 'ruff', 'check', '.']);
run(python, ['-m', 'ruff', 'format', '--check', '.']);
