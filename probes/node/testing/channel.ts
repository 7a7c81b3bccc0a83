import { existsSync, mkdirSync, openSync, readFileSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import type { Pass, PassEvent } from '../../../engine/languages/typescript/testing/passes';

export type { Listed, Pass, Thrown } from '../../../engine/languages/typescript/testing/passes';

// Tests replace these, and may clear the environment.
const [read, write, parse, stringify] = [readFileSync, writeSync, JSON.parse, JSON.stringify];
export const scratch = process.env.INQUEST_SCRATCH ?? '';
export const passFile = join(scratch, 'pass.json');
export const eventsFile = join(scratch, 'events');

let descriptor: number | undefined;
let pass: Pass | undefined;
let afterSend = () => {};

export function readPass(): Pass {
  pass = parse(read(passFile, 'utf8')) as Pass;
  return pass;
}

/** The pass that this thread read last. */
export const currentPass = (): Pass => pass ?? readPass();

/** Tests run in children, workers and loader threads. A file is the one channel that all of them can write at once. */
export function send(event: PassEvent): void {
  descriptor ??= openSync(eventsFile, 'a');
  write(descriptor, `@inquest ${stringify(event)}\n`);
  afterSend();
}

export function onSend(listener: () => void): void {
  afterSend = listener;
}

/** A module for a runner that takes its extensions by path. Under node_modules, no runner compiles it. */
export function stubModule(name: string, text: string): string {
  const folder = join(scratch, 'node_modules', 'inquest');
  const path = join(folder, name);
  mkdirSync(folder, { recursive: true });
  if (!existsSync(path)) writeFileSync(path, text);
  return path;
}

/** An expression for this probe's exports, in CommonJS and in an ES module. */
export const probeInCommonJs = `require(${stringify(__filename)})`;
export const probeImport = `import { createRequire } from 'node:module';
const probe = createRequire(import.meta.url)(${stringify(__filename)});`;

export const sleep = (milliseconds: number) =>
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
