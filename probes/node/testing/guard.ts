import childProcess from 'node:child_process';
import dgram from 'node:dgram';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import net from 'node:net';
import { devNull } from 'node:os';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import threads from 'node:worker_threads';
import { checkBefore, guardSqlite, loopback, refuseLookUps } from '../guarding';
import { type Pass, scratch, send } from './channel';

/** For each function of `fs`, the positions of the paths that it changes. */
const changedPaths: Record<string, number[]> = {
  writeFile: [0],
  appendFile: [0],
  truncate: [0],
  mkdir: [0],
  mkdtemp: [0],
  rm: [0],
  rmdir: [0],
  unlink: [0],
  chmod: [0],
  chown: [0],
  utimes: [0],
  rename: [0, 1],
  link: [0, 1],
  symlink: [1],
  copyFile: [1],
  cp: [1],
};
/** The runners compile and resolve with these, which are programs or addons, and run none of the user's code. */
const compilers =
  /[\\/]node_modules[\\/](@?esbuild|@swc|@next[\\/]swc[^\\/]*|@unrs|@oxc[^\\/]*|@rollup|@rolldown)[\\/]/;
const { O_WRONLY, O_RDWR, O_CREAT, O_TRUNC } = fs.constants;
const realPath = fs.realpathSync.native;
const refused = new Set<string>();
const writable = [scratch];
let guarding = false;

/** Refuses effects outside the scratch folder. With no OS sandbox beneath, it also refuses what would get past it. */
export function guard({ containment }: Pass): void {
  if (!containment || guarding) return;
  guarding = true;
  if (containment.layered) writable.push(containment.layered);
  guardFiles();
  // Under an OS sandbox, these lead nowhere.
  if (!containment.sandboxed) {
    guardProcesses();
    guardAddons();
    guardSqlite(checkWrite);
    if (!containment.allowNetwork) guardSockets();
  }
  syncBuiltinESMExports();
}

export function refuse(action: string): never {
  if (!refused.has(action)) send({ event: 'refused', action });
  refused.add(action);
  throw Object.assign(new Error(`Inquest does not let this code ${action}`), { code: 'EACCES' });
}

function guardFiles(): void {
  const inEveryForm = (name: string, check: (args: unknown[]) => void) => {
    checkBefore(fs, name, check, (error, args) => {
      const callback = args.at(-1);
      if (typeof callback !== 'function') throw error;
      process.nextTick(callback, error);
    });
    checkBefore(fs, `${name}Sync`, check);
    checkBefore(fs.promises, name, check, (error) => Promise.reject(error));
  };
  for (const [name, positions] of Object.entries(changedPaths)) {
    inEveryForm(name, (args) => {
      for (const position of positions) checkWrite(args[position], name === 'mkdir');
    });
  }
  inEveryForm('open', ([path, flags]) => {
    const changes = O_WRONLY | O_RDWR | O_CREAT | O_TRUNC;
    if (typeof flags === 'string' ? /[wa+]/.test(flags) : typeof flags === 'number' && flags & changes)
      checkWrite(path);
  });
}

function checkWrite(target: unknown, harmlessIfThere = false): void {
  if (typeof target !== 'string' && !Buffer.isBuffer(target) && !(target instanceof URL)) return;
  const path = target instanceof URL ? fileURLToPath(target) : String(target);
  if (path === devNull || (harmlessIfThere && fs.existsSync(path))) return;
  const real = withLinksFollowed(resolve(path));
  if (!writable.some((folder) => `${real}${sep}`.startsWith(`${folder}${sep}`))) refuse(`write to ${real}`);
}

function withLinksFollowed(path: string): string {
  try {
    return realPath(path);
  } catch {
    return dirname(path) === path ? path : join(withLinksFollowed(dirname(path)), basename(path));
  }
}

function guardProcesses(): void {
  const check = (program: unknown) => compilers.test(String(program)) || refuse(`start the program ${program}`);
  for (const name of ['spawnSync', 'execSync', 'execFileSync'])
    checkBefore(childProcess, name, ([file]) => check(file));
  checkBefore(childProcess.ChildProcess.prototype, 'spawn', ([options]) => check((options as { file: string }).file));
  // A thread would start with no guard.
  checkBefore(threads, 'Worker', ([file]) => compilers.test(String(file)) || refuse('start a worker thread'));
  checkBefore(
    process,
    'kill',
    ([pid, signal]) => pid === process.pid || signal === 0 || refuse(`signal process ${pid}`),
  );
}

/** An addon can do anything, unseen. The engine knows this refusal by its first words. */
function guardAddons(): void {
  const check = (path: string) => compilers.test(path) || refuse(`run native code in ${basename(path)}`);
  checkBefore(process, 'dlopen', ([, path]) => check(String(path)));
}

function guardSockets(): void {
  const servers: net.Server[] = [];
  checkBefore(net.Server.prototype, 'listen', (_, server) => servers.push(server as net.Server));
  checkBefore(net.Socket.prototype, 'connect', (given) => {
    const [first, second] = given.flat();
    const byPosition = Number(first)
      ? { port: first, host: typeof second === 'string' ? second : '' }
      : { path: first };
    const { port, host, path } = (typeof first === 'object' ? first : byPosition) as Record<string, unknown>;
    // A server that the test itself started is no outside service.
    const isOwn = (address: net.AddressInfo | string | null) =>
      path
        ? address === path
        : (address as net.AddressInfo | null)?.port === Number(port) && loopback.test(String(host || 'localhost'));
    if (!servers.some((server) => isOwn(server.address())))
      refuse(`connect to ${path || `${host || 'localhost'}:${port}`}`);
  });
  checkBefore(dgram.Socket.prototype, 'send', () => refuse('send a datagram'));
  refuseLookUps(refuse);
}
