import { expect, test } from 'vitest';
import { makeProject, pythons, pythonVersions } from '../../../support/project';
import { warmRunning } from './running';

const { run } = warmRunning();
const waiting = `
  import asyncio, logging
  async def work():
      logging.getLogger("shop").info("mine")
      await asyncio.sleep(5)
      return 7
  print(asyncio.run(work()))`;

/** A project whose Python starts with this code, to make it act as another system's does. */
const startingWith = (code: string) => makeProject({ '.env': 'PYTHONPATH=start\n', 'start/sitecustomize.py': code });

test.each(pythonVersions)(
  "an event loop's sockets are its own business, as Windows makes them, on the %s Python",
  async (version) => {
    const cwd = startingWith(`
    import socket
    def pair():
        server = socket.socket()
        server.bind(("127.0.0.1", 0))
        server.listen()
        client = socket.socket()
        client.connect(server.getsockname())
        print("paired")
        return server.accept()[0], client
    socket.socketpair = pair`);
    const { runs } = await run(waiting, { cwd, python: pythons[version] });
    expect(runs[0]).toMatchObject({ outcome: 'completed', output: 'paired\n7\n', effects: [{ kind: 'sleep' }] });
  },
);

test('on macOS the interpreter is never copied', async () => {
  const cwd = startingWith(`
    import os, types
    os.uname = lambda: types.SimpleNamespace(sysname="Darwin")
    os.fork = os.abort`);
  expect((await run(waiting, { cwd })).runs[0]).toMatchObject({ outcome: 'completed', output: '7\n' });
});
