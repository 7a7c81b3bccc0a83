import type { ChildProcess } from 'node:child_process';
import { createRequire } from 'node:module';
import { Socket } from 'node:net';
import { sep } from 'node:path';
import type { Duplex } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import { type Pass, readPass } from '../channel';
import { endingOf, startWithHooks } from '../loading/module-hooks';
import { isOwnSource } from '../loading/sources';

const line = 3;
const tidyingMilliseconds = [0, 5, 25];
let used: { child: ChildProcess; ending: Promise<string> } | undefined;

/**
 * Most of a run goes on loading libraries, so this process is kept, and only the project's own modules are loaded
 * again. Resolves to how the process ended, if it did.
 */
export function runInUsedProcess(pass: Pass, args: string[]): Promise<string | undefined> {
  if (!used) {
    const child = startWithHooks(pass, args, false, ['pipe']);
    // Its ending says all that there is to say of a broken pipe.
    child.stdio[line]?.on('error', () => {});
    const ending = endingOf(child).finally(() => {
      used = undefined;
    });
    used = { child, ending };
  }
  const pipe = used.child.stdio[line] as Duplex;
  pipe.write('.');
  return Promise.race([used.ending, new Promise<undefined>((resolve) => pipe.once('data', () => resolve(undefined)))]);
}

/** The other end. It gives up its process when tests leave a server or a timer behind, which the next would meet. */
export function servePasses(run: () => Promise<void>): void {
  const [exit, wait, resources] = [process.exit, setTimeout, process.getActiveResourcesInfo];
  const { cache } = createRequire(__filename);
  const preloaded = new Set(Object.keys(cache));
  const isBusy = () => resources().some((kind) => !/^(Pipe|TTY)Wrap$/.test(kind));
  const pipe = new Socket({ fd: line });
  pipe.on('end', () => exit(0));
  pipe.on('data', async () => {
    const pass = readPass();
    for (const path of Object.keys(cache)) {
      const isData = path.endsWith('.json') && !path.includes(`${sep}node_modules${sep}`);
      if ((isData || isOwnSource(pass, path)) && !preloaded.has(path)) delete cache[path];
    }
    // A runner learns that a test will never end from the event loop running dry.
    pipe.unref();
    await run();
    pipe.ref();
    for (const milliseconds of tidyingMilliseconds) if (isBusy()) await wait(milliseconds);
    if (isBusy()) exit(0);
    pipe.write('.');
  });
}
