import { readFileSync } from 'node:fs';
import Module, { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { type Pass, probeImport, probeInCommonJs, readPass, stubModule } from '../channel';
import { nodeTestStub, restoreNodeOptions, runWithHooks } from '../loading/module-hooks';
import { Recorder } from '../recording/recorder';
import { type NodeTestApi, type Report, TestTree } from './node-test-tree';

const require = createRequire(__filename);
const tidyingMilliseconds = 200;
let tree: TestTree | undefined;

/** Runs the file in a process of its own, as `node --test` does. */
export function runNodeTest(pass: Pass): Promise<string> {
  const names = Object.keys(require('node:test')).join(', ');
  stubModule(
    nodeTestStub,
    `${probeImport}\nconst api = probe.nodeTestApi();\nexport default api;\nexport const { ${names} } = api;`,
  );
  const entry = stubModule('entry.cjs', `${probeInCommonJs}.runNodeTestFile();`);
  const reporter = stubModule('reporter.mjs', `${probeImport}\nexport default probe.hearNodeTest;`);
  return runWithHooks(pass, [`--test-reporter=${pathToFileURL(reporter)}`, entry], needsImport(pass));
}

/** The hooks for ES modules take a thread of their own, so plain CommonJS goes without. */
function needsImport(pass: Pass): boolean {
  const text = pass.overlay[pass.file] ?? readFileSync(pass.file, 'utf8');
  return pass.nodeArgs.some((arg) => /^--.*(import|loader)/.test(arg)) || /\bimport\b/.test(text);
}

/** Made on first use, since a file that `--import` loads may set hooks before the tests are loaded. */
function treeOfPass(): TestTree {
  if (tree) return tree;
  const pass = readPass();
  process.argv[1] = pass.file;
  tree = new TestTree(new Recorder(pass).install(globalThis), require('node:test'));
  return tree;
}

/** What the tests get in place of node:test. */
export const nodeTestApi = (): NodeTestApi => treeOfPass().api;

export async function* hearNodeTest(reports: AsyncIterable<Report>) {
  for await (const report of reports) tree?.hear(report);
  yield '';
}

export async function runNodeTestFile(): Promise<void> {
  const [exit, startTimer] = [process.exit, setTimeout];
  const own = treeOfPass();
  const { recorder } = own;
  const { pass } = recorder;
  restoreNodeOptions();
  const loader = Module as unknown as { _load(name: string, ...rest: unknown[]): unknown };
  loader._load = new Proxy(loader._load, {
    apply: (target, self, args) => (args[0] === 'node:test' ? own.api : Reflect.apply(target, self, args)),
  });
  try {
    await (needsImport(pass) ? import(pathToFileURL(pass.file).href) : require(pass.file));
  } catch (error) {
    recorder.failToLoad(error);
    exit(1);
  }
  // A server that the file opened may be closed only by a test that was not wanted.
  own.whenOver(() => startTimer(() => exit(0), tidyingMilliseconds).unref());
}
