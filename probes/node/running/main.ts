import '../read-log';
import { createInterface } from 'node:readline';
import { runPlan } from '../../../engine/experiments/plans';
import type { Offers, RunPlan } from '../../../engine/languages/value-plans';
import { Driver } from './driver';
import { nextTurn, withinSeconds } from './limits';
import { Loaded, type LoadRequest } from './load';
import { newWorld } from './new-world';
import { type Modules, modulesOf } from './outside/modules';
import { encloseProcess, restoreBuiltIns } from './outside/surroundings';
import { Run } from './run';
import { parseSource, Rejection } from './source/parse';
import { isLiteral } from './values/literals';
import { World } from './values/world';

type Request =
  | ({ command: 'load' } & LoadRequest)
  | { command: 'compile'; text: string; path?: string }
  | { command: 'offer'; slots: Offers; avoid: string[] }
  | { command: 'run'; plans: RunPlan[]; wary: boolean }
  | { command: 'check'; texts: string[] }
  | { command: 'unload' };

const importSeconds = 20;
const importSteps = 100_000;
const mostAwaitedModules = 30;
const { stringify, parse } = JSON;
const write = process.stdout.write.bind(process.stdout);
const exit = process.exit.bind(process);
const send = (...messages: object[]) =>
  new Promise((resolve) => write(messages.map((each) => `@inquest ${stringify(each)}\n`).join(''), resolve));
const now = performance.now.bind(performance);
const millisecondsHeldBack = 200;

let loaded: Loaded | undefined;

function read(request: Extract<Request, { command: 'load' | 'compile' }>): object {
  restoreBuiltIns();
  try {
    loaded = request.command === 'load' ? new Loaded(request) : undefined;
    if (request.command === 'compile') parseSource(request.path ?? 'module.tsx', request.text);
    return loaded?.describe() ?? { event: 'loaded', programs: [], slots: [], notices: [] };
  } catch (error) {
    if (!(error instanceof Rejection)) throw error;
    const { reason, message, line } = error;
    return { event: 'rejected', program: Reflect.get(error, 'program') ?? 0, reason, message, line };
  }
}

/** Loads the imports ahead, so that no run is charged for them and one that hangs or crashes can be named. */
async function loadImports(code: Loaded, avoid: string[]): Promise<string[]> {
  const unusable = new Set<string>();
  for (const program of code.programs) {
    const world = newWorld(code, runPlan({ program: program.number, steps: importSteps, seconds: importSeconds }));
    const modules = modulesOf(code, program.number);
    for (const name of code.importsOf(program)) {
      await send({ event: 'importing', name });
      World.current = world;
      const isLoaded = !avoid.includes(name) && withinSeconds(importSeconds, () => tryImport(modules, name));
      if (isLoaded) await awaitModules(world, modules, name);
      Object.assign(world, { ending: undefined, isLoading: false, isMuted: false });
      World.current = undefined;
      if (!isLoaded) modules.unusable.set(name, 'it hung or crashed as it loaded');
      if (modules.unusable.has(name)) unusable.add(`${name}, since ${modules.unusable.get(name)}`);
    }
  }
  return [...unusable];
}

/** Each turn lets one more module finish its top-level `await`. */
async function awaitModules(world: World, modules: Modules, name: string): Promise<void> {
  for (let turn = 0; modules.isWaiting && turn < mostAwaitedModules && !world.ending; turn++) {
    modules.isWaiting = false;
    Object.assign(world, { isLoading: false, isMuted: true });
    await nextTurn();
    (world.loadingClock.next(1) ?? world.clock.next(1))?.();
    await nextTurn();
    modules.unusable.delete(name);
    withinSeconds(importSeconds, () => tryImport(modules, name));
  }
  modules.isWaiting = false;
}

function tryImport(modules: Modules, name: string): void {
  try {
    modules.import(name);
  } catch {
    modules.unusable.set(name, 'it ends the process as it loads');
  }
}

/** A watchdog and a message for each run take most of its time, so they wait until some run has hung. */
async function runAll(code: Loaded, plans: RunPlan[], isWary: boolean): Promise<void> {
  const held: object[] = [];
  let lastSent = now();
  for (const [at, plan] of plans.entries()) {
    if (!plans[at - 1]?.batched) {
      restoreBuiltIns();
      modulesOf(code, plan.program).restart();
    }
    const observation = await new Run(code, plan, isWary).observe();
    // A run that was broken off may have left the process in any state.
    const spent = observation.outOfTime === true || observation.outcome === 'out-of-memory';
    held.push({ event: 'observed', observation, spent });
    if (!isWary && !spent && at < plans.length - 1 && now() - lastSent < millisecondsHeldBack) continue;
    await send(...held.splice(0));
    lastSent = now();
    if (spent) return;
  }
}

async function serve(request: Request): Promise<unknown> {
  if (request.command === 'load' || request.command === 'compile') return send(read(request));
  if (request.command === 'check') return send({ event: 'checked', valid: request.texts.map(isLiteral) });
  if (request.command === 'unload') return send({ event: 'unloaded' });
  if (!loaded) throw new Error(`Nothing is loaded, so there is nothing to ${request.command}.`);
  if (request.command === 'run') return runAll(loaded, request.plans, request.wary);
  loaded.offers = request.slots;
  return send({ event: 'ready', unusable: await loadImports(loaded, request.avoid) });
}

async function main(): Promise<void> {
  const requests = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
  process.on('unhandledRejection', (error) => Driver.current?.noteStray(error, true));
  process.on('uncaughtException', (error) => Driver.current?.noteStray(error, false));
  process.on('rejectionHandled', () => {});
  encloseProcess();
  await send({ event: 'hello', version: process.versions.node, reusable: true });
  for await (const line of requests) await serve(parse(line));
}

main().then(
  () => exit(0),
  (error: unknown) => {
    World.current = undefined;
    console.error(error);
    exit(1);
  },
);
