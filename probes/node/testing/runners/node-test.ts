import { readFileSync } from 'node:fs';
import Module, { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { type Pass, probeImport, probeInCommonJs, readPass, stubModule } from '../channel';
import { endingOf, nodeTestStub, restoreNodeOptions, startWithHooks } from '../loading/module-hooks';
import { Recorder } from '../recording/recorder';
import { type NodeTestApi, type Report, TestTree } from './node-test-tree';
import { runInUsedProcess, servePasses } from './used-process';

const require = createRequire(__filename);
const tidyingMilliseconds = 200;
let tree: TestTree | undefined;
let real: NodeTestApi | undefined;
let serving = false;
let onSuiteOver = () => {};

/** Runs the file in a process of its own, as `node --test` does. */
export function runNodeTest(pass: Pass): Promise<string | undefined> {
  const names = Object.keys(require('node:test')).join(', ');
  stubModule(
    nodeTestStub,
    `${probeImport}\nconst api = probe.nodeTestApi();\nexport default api;\nexport const { ${names} } = api;`,
  );
  const reporter = stubModule('reporter.mjs', `${probeImport}\nexport default probe.hearNodeTest;`);
  const calling = (entry: string) => [
    `--test-reporter=${pathToFileURL(reporter)}`,
    stubModule(`${entry}.cjs`, `${probeInCommonJs}.${entry}();`),
  ];
  const withImports = needsImport(pass);
  // An ES module cannot be unloaded.
  if (pass.mayReuse && !withImports) return runInUsedProcess(pass, calling('serveNodeTestFiles'));
  return endingOf(startWithHooks(pass, calling('runNodeTestFile'), withImports));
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
  real ??= require('node:test') as NodeTestApi;
  tree = new TestTree(new Recorder(pass).install(globalThis), real);
  return tree;
}

/** What the tests get in place of node:test. */
export const nodeTestApi = (): NodeTestApi => treeOfPass().api;

export async function* hearNodeTest(reports: AsyncIterable<Report>) {
  for await (const report of reports) {
    const nesting = report.data.nesting - Number(serving);
    if (nesting >= 0) tree?.hear({ ...report, data: { ...report.data, nesting } });
    else if (/^test:(pass|fail)$/.test(report.type)) onSuiteOver();
  }
  yield '';
}

export async function runNodeTestFile(): Promise<void> {
  const [exit, startTimer] = [process.exit, setTimeout];
  const own = treeOfPass();
  const { recorder } = own;
  const { pass } = recorder;
  standIn();
  try {
    await (needsImport(pass) ? import(pathToFileURL(pass.file).href) : require(pass.file));
  } catch (error) {
    recorder.failToLoad(error);
    exit(1);
  }
  // A server that the file opened may be closed only by a test that was not wanted.
  own.whenOver(() => startTimer(() => exit(0), tidyingMilliseconds).unref());
}

/** Runs file after file. Each is declared in a suite of its own, which keeps its hooks from the next one's tests. */
export function serveNodeTestFiles(): void {
  const exit = process.exit;
  real ??= require('node:test') as NodeTestApi;
  const { describe } = real;
  serving = true;
  standIn();
  servePasses(
    () =>
      new Promise((resolve) => {
        onSuiteOver = resolve;
        describe?.('file', () => {
          tree = undefined;
          const { recorder } = treeOfPass();
          try {
            require(recorder.pass.file);
          } catch (error) {
            recorder.failToLoad(error);
            exit(1);
          }
        });
      }),
  );
}

function standIn(): void {
  restoreNodeOptions();
  const loader = Module as unknown as { _load(name: string, ...rest: unknown[]): unknown };
  loader._load = new Proxy(loader._load, {
    apply: (target, self, args) => (args[0] === 'node:test' ? nodeTestApi() : Reflect.apply(target, self, args)),
  });
}
