// Runs in a sandbox, with the folder of the packages and the file to write as its arguments.
import Module, { createRequire } from 'node:module';
import { join } from 'node:path';
import { writeJsonLines } from '../../common/json-lines';
import { Observer } from './observe-reads';
import { workloads } from './workloads.mjs';

const [folder = '', out = ''] = process.argv.slice(2);
const observer = new Observer();
const loader = Module.prototype as unknown as { _compile(text: string, path: string): unknown };
const compile = loader._compile;

Object.assign(globalThis, { __note: observer.note });
loader._compile = function (text, path) {
  const project = /.*node_modules\/((@[^/]+\/)?[^/]+)/.exec(path)?.[1];
  // Minified code has lost its names.
  const isReadable = text.length < 80 * text.split('\n').length;
  return compile.call(this, project && isReadable ? observer.instrument(path, text, `npm:${project}`) : text, path);
};

async function record(): Promise<void> {
  for (const workload of workloads) await workload(createRequire(join(folder, 'index.js')), folder);
  writeJsonLines(
    out,
    observer.sites.filter(({ classes }) => classes.length > 0),
  );
}

record().then(
  () => process.exit(0),
  (error: unknown) => {
    console.error(error);
    process.exit(1);
  },
);
