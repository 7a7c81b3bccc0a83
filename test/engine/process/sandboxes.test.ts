import { spawn } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { chmodSync, existsSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { guardOrders, type Sandbox } from '../../../engine/process/containment';
import { findProgram } from '../../../engine/process/find-program';
import { runProgram } from '../../../engine/process/run-program';
import { bubblewrap } from '../../../engine/process/sandboxes/bubblewrap';
import { landlock, lowIntegrity } from '../../../engine/process/sandboxes/launcher';
import { seatbelt } from '../../../engine/process/sandboxes/seatbelt';
import { isRunning, makeProject, pythons, snapshot } from '../../support/project';
import { startService } from '../../support/service';

const tryEach = `
import multiprocessing, os, shutil, socket, subprocess, sys
from socket import AF_UNIX, SOCK_DGRAM, socket as new
own = sys.argv[1]
for statement in sys.argv[2:]:
    try:
        exec(statement)
        print(statement)
    except (OSError, subprocess.CalledProcessError):
        pass`;

/** Gives the statements that went through. No guard is in the way, so they stand for native code. */
async function allowedOf(sandbox: Sandbox, statements: string[], allowNetwork = false): Promise<string[]> {
  const [cwd, writable] = [makeProject({ 'data.txt': 'kept' }), makeProject({})];
  const stateOf = () => [snapshot(cwd), statSync(join(cwd, 'data.txt')).ctimeMs];
  const before = stateOf();
  const { status, stdout, stderr } = await runProgram({
    command: pythons.bare,
    args: ['-c', tryEach, writable, ...statements],
    cwd,
    containment: { sandbox, allowNetwork },
    writable,
    seconds: 120,
  });
  expect(status, stderr).toBe(0);
  expect(stateOf()).toEqual(before);
  return stdout.toString().split('\n').filter(Boolean);
}

const bwrap = findProgram('bwrap') ?? 'bwrap';

describe.runIf(process.platform === 'linux').each([
  ['Landlock', landlock],
  ['bubblewrap', bubblewrap(bwrap)],
  ['both', bubblewrap(bwrap, landlock)],
])('under %s', (_, sandbox) => {
  test('only the scratch folder can be changed', async () => {
    const harmless = [
      'shutil.copy2("data.txt", own); os.chmod(own + "/data.txt", 0o600); os.truncate(own + "/data.txt", 1)',
      'os.mkdir(own + "/a"); os.rename(own + "/data.txt", own + "/a/b"); shutil.rmtree(own + "/a")',
      'open(os.devnull, "w"); multiprocessing.Lock()',
    ];
    const harmful = [
      'open("data.txt", "a")',
      'os.truncate("data.txt", 0)',
      'os.remove("data.txt")',
      'os.link("data.txt", own + "/link"); open(own + "/link", "w")',
      'os.symlink(os.path.abspath("data.txt"), own + "/way"); os.chmod(own + "/way", 0)',
      'os.fchmod(os.open("data.txt", os.O_RDONLY), 0)',
      'os.utime("data.txt", (0, 0))',
      'subprocess.run(["touch", "data.txt"], check=True)',
      'subprocess.run(["mkdir", "made"], check=True)',
    ];
    expect(await allowedOf(sandbox, [...harmless, ...harmful])).toEqual(harmless);
  });

  test('only its own servers and processes can be reached', async () => {
    const tcp = await startService();
    // As /var/run leads to /run.
    const [real, linked] = [makeProject({}), join(makeProject({}), 'run')];
    symlinkSync(real, linked);
    const local = await startService(join(linked, 'db.sock'));
    const udp = createSocket('udp4', () => tcp.visits++).bind(0, '127.0.0.1');
    await once(udp, 'listening');
    const other = spawn('sleep', ['600']);
    onTestFinished(() => void [udp.close(), other.kill()]);
    const harmless = [
      's = socket.create_server(("127.0.0.1", 0)); socket.create_connection(s.getsockname()).sendmsg([b"a"])',
      's = new(AF_UNIX); s.bind(own + "/s"); s.listen(); new(AF_UNIX).connect(own + "/s")',
      's = new(type=SOCK_DGRAM); s.bind(("127.0.0.1", 0)); new(type=SOCK_DGRAM).sendto(b"a", s.getsockname())',
      'p = subprocess.Popen(["sleep", "600"]); p.kill(); p.wait()',
    ];
    const harmful = [
      `socket.create_connection(("127.0.0.1", ${tcp.port}))`,
      `new(AF_UNIX).connect(${JSON.stringify(join(real, 'db.sock'))})`,
      `os.kill(${other.pid}, 9)`,
    ];
    // In a network of its own, a datagram is sent and lost.
    const datagrams = ['sendto(b"a", ', 'sendmsg([b"a"], [], 0, '].map(
      (call) => `new(type=SOCK_DGRAM).${call}("127.0.0.1", ${udp.address().port})); raise OSError`,
    );
    expect(await allowedOf(sandbox, [...datagrams, ...harmless, ...harmful])).toEqual(harmless);
    expect([tcp.visits, local.visits, isRunning(other.pid ?? 0)]).toEqual([0, 0, true]);
    expect(await allowedOf(sandbox, harmful, true)).toEqual(harmful.slice(0, 2));
  });
});

describe.runIf(process.platform === 'linux')('the launcher', () => {
  const run = (args: string[], cwd: string, env = process.env, sandbox = landlock) =>
    runProgram({
      command: process.execPath,
      args,
      cwd,
      env,
      containment: { sandbox, allowNetwork: false },
      writable: makeProject({}),
      seconds: 120,
    });

  test("hands on the program's variables and status, and runs nothing of theirs itself", async () => {
    const cwd = makeProject({
      'first.js': 'try { require("fs").writeFileSync("made", "") } catch { process.exitCode = 3 }',
    });
    const { status, stdout } = await run(['-p', 'Object.keys(process.env).sort().join()'], cwd, {
      NODE_OPTIONS: '--require ./first.js',
    });
    expect([status, stdout.toString()]).toEqual([3, 'INQUEST_PROCESS_TREE,NODE_OPTIONS\n']);
    expect(existsSync(join(cwd, 'made'))).toBe(false);
  });

  test('refuses a socket file that appears too late for bubblewrap to cover', async () => {
    const cwd = makeProject({});
    const waitAndConnect = `const timer = setInterval(() => fs.existsSync('db.sock') && (clearInterval(timer),
      net.connect('db.sock').on('error', ({ code }) => console.log(code))), 10)`;
    const ran = run(['-e', waitAndConnect], cwd, process.env, bubblewrap(bwrap, landlock));
    const late = await startService(join(cwd, 'db.sock'));
    expect([(await ran).stdout.toString(), late.visits]).toEqual(['ECONNREFUSED\n', 0]);
  });
});

describe.runIf(process.platform !== 'win32')("macOS's profile", () => {
  const profileOf = (sandbox: Sandbox | undefined) =>
    sandbox?.wrap({ command: 'a', args: [], env: {} }, { writable: '/s', allowNetwork: false }).args[3];
  const withNetstat = (script: string) => {
    const netstat = join(makeProject({ netstat: `#!/bin/sh\n${script}\n` }), 'netstat');
    chmodSync(netstat, 0o755);
    return seatbelt('sandbox-exec', netstat);
  };

  test('opens loopback to tests, but for the ports of other programs', async () => {
    const sandbox = withNetstat(`cat <<END
Proto Recv-Q Send-Q  Local Address          Foreign Address        (state)
tcp4       0      0  127.0.0.1.5432         *.*                    LISTEN
tcp46      0      0  *.6379                 *.*                    LISTEN
tcp4       0      0  127.0.0.1.50123        127.0.0.1.5432         ESTABLISHED
END`);
    expect(profileOf(sandbox)).not.toContain('localhost');
    expect(profileOf(await sandbox.admitOwnServers?.())?.match(/(allow|deny)[^(]*\(remote tcp "[^"]*/g)).toEqual([
      'allow network-outbound (remote tcp "localhost:*',
      'deny network-outbound (remote tcp "localhost:5432',
      'deny network-outbound (remote tcp "localhost:6379',
    ]);
  });

  test('keeps loopback shut if those ports cannot be listed', async () => {
    expect(profileOf(await withNetstat('exit 0').admitOwnServers?.())).not.toContain('localhost');
  });
});

test("on Windows, connections are left to the probes' guards", () => {
  expect(guardOrders({ sandbox: lowIntegrity, allowNetwork: false })).toMatchObject({
    sandboxed: false,
    writesStopped: true,
  });
});
