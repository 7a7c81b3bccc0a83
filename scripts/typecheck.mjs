import { ensureNodeModules, ensurePythonTools, run, runTool } from './setup.mjs';

ensureNodeModules();
runTool('typescript', 'tsc', []);
run(ensurePythonTools(), ['-m', 'mypy']);
