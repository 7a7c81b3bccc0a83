import { ensureNodeModules, ensurePythonTools, run, runTool } from './setup.mjs';

ensureNodeModules();
runTool('@biomejs/biome', 'biome', ['ci', '--error-on-warnings', '--colors=off', '.']);
runTool('dependency-cruiser', 'depcruise', ['extension', 'webview', 'cli', 'engine', 'probes', 'bench']);
const python = ensurePythonTools();
run(python, ['-m', 'ruff', 'check', '.']);
run(python, ['-m', 'ruff', 'format', '--check', '.']);
