import '../read-log';
import { isMainThread } from 'node:worker_threads';
import { readPass } from './channel';
import { drive } from './driver';
import { hookModuleLoading, hookThread } from './loading/module-hooks';
import { hookMocha } from './runners/mocha';

export { load, resolve } from './loading/module-hooks';
export { loadInChild, traceThisChild } from './recording/children';
export { runJestFile } from './runners/jest';
export { hearNodeTest, nodeTestApi, runNodeTestFile, serveNodeTestFiles } from './runners/node-test';
export { extendVitestRunner } from './runners/vitest-worker';

/** Runs before all else in a process that the driver starts, so that the project's loaders see our text. */
export function preload(): void {
  if (!isMainThread) {
    hookThread();
    return;
  }
  const pass = readPass();
  hookModuleLoading();
  if (pass.framework === 'mocha') hookMocha(pass);
}

if (require.main === module) void drive();
