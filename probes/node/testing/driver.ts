import { openSync, readSync, writeFileSync, writeSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { eventsFile, onSend, type Pass, passFile, send, sleep } from './channel';
import { runJest } from './runners/jest';
import { runMocha } from './runners/mocha';
import { runNodeTest } from './runners/node-test';
import { hasGlobalSetup, runVitest } from './runners/vitest';

/** Each resolves to how its process ended, if it started one. Jest and Vitest stay loaded between passes. */
const runners: Record<Pass['framework'], (pass: Pass) => Promise<string | undefined>> = {
  jest: runJest,
  vitest: runVitest,
  mocha: runMocha,
  node: runNodeTest,
};
const relayMilliseconds = 10;

/** Runs one pass for each line of input, and hands on what is said during it. */
export async function drive(): Promise<void> {
  const [exit, parse, resources] = [process.exit, JSON.parse, process.getActiveResourcesInfo];
  const relay = makeRelay();
  onSend(relay);
  setInterval(relay, relayMilliseconds);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  const lines = createInterface({ input: process.stdin });
  // A server or a timer that Jest's tests leave behind would meet the next session's.
  const busy = () => resources().filter((kind) => /^(TCP|UDP|Timeout|Process)/.test(kind)).length;
  const busyAtStart = busy();
  for await (const line of lines) {
    const pass: Pass = parse(line);
    writeFileSync(passFile, line);
    const ending = await runners[pass.framework](pass).catch((error: unknown) => {
      console.error(error instanceof Error ? error.message : error);
      return 'an error';
    });
    const isAsNew = !ending && (pass.framework === 'vitest' ? !hasGlobalSetup() : busy() <= busyAtStart);
    send({ event: 'done', ending, isAsNew });
  }
  exit(0);
}

function makeRelay(): () => void {
  const events = openSync(eventsFile, 'a+');
  const buffer = Buffer.alloc(1 << 16);
  const [read, write] = [readSync, writeSync];
  let position = 0;
  return () => {
    for (;;) {
      const size = read(events, buffer, 0, buffer.length, position);
      if (size === 0) return;
      try {
        position += write(1, buffer, 0, size);
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error;
        sleep(1);
      }
    }
  };
}
