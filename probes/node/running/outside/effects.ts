import { createRequire } from 'node:module';
import { inspect, promisify } from 'node:util';
import type { RunEvent } from '../../../../engine/languages/observations';
import { guardSqlite, refuseLookUps } from '../../guarding';
import { processOutput, resultShapes } from '../types/standard-results';
import { standInOf } from '../values/invented';
import { shortened } from '../values/keys';
import { spell } from '../values/snapshots';
import { currentWorld, World } from '../values/world';

type Kind = RunEvent['kind'];
type Callable = (...given: unknown[]) => unknown;

const realModule = createRequire(process.execPath);
const effectsOfPackages: [RegExp, Kind][] = [
  [/^(axios|got|ky|node-fetch|cross-fetch|undici|superagent|request|ws|nodemailer|openai|stripe|aws-sdk)$/, 'network'],
  [/^(@aws-sdk|@google-cloud|@azure|@octokit|@supabase|@sentry|firebase(-admin)?)(\/|$)/, 'network'],
  [/^(pg|postgres|mysql2?|mongodb|mongoose|(io)?redis|knex|sequelize|typeorm|@prisma\/client)(\/|$)/, 'database'],
  [/^((better-)?sqlite3|node:sqlite)$/, 'database'],
  [/^(execa|cross-spawn|shelljs|zx|puppeteer|playwright)$/, 'process'],
  [/^(fs-extra|rimraf|mkdirp)$/, 'write'],
  [/^(pino|winston|bunyan|loglevel)$/, 'log'],
];
const effectsOfModules: [RegExp, Kind][] = [
  [/^(net|tls|https?|http2|dgram|dns)(\/promises)?$/, 'network'],
  [/^(child_process|cluster|worker_threads|inspector|test|repl)$/, 'process'],
  [/^readline(\/promises)?$/, 'input'],
];
const reads = /^(read|exists|access|l?stat|fstat|realpath|opendir|glob|createRead|watch|unwatch|close)/;
const harmless = /^(isIP(v[46])?|validateHeader\w+|(?!Worker$|Socket$|ClientRequest$)[A-Z_]\w*)$/;

/** A package that exists to reach the outside is never loaded. Its stand-in records calls as this kind of effect. */
export const effectOfPackage = (specifier: string): Kind | undefined =>
  effectsOfPackages.find(([names]) => names.test(specifier))?.[1];

const facades = new Map<string, unknown>();

/** One of Node's own modules, with whatever would reach the outside recorded instead. */
export function builtinModule(name: string): unknown {
  if (!facades.has(name)) facades.set(name, facadeOf(name));
  return facades.get(name);
}

function facadeOf(name: string): unknown {
  const real = realModule(`node:${name}`) as Record<string, unknown>;
  const isFiles = /^fs(\/promises)?$/.test(name);
  const kind = effectsOfModules.find(([names]) => names.test(name))?.[1];
  if (!kind && !isFiles) return real;
  const members = Object.keys(real).map((member) => {
    if (member === 'promises') return [member, builtinModule(`${name}/promises`)];
    const value = /^[FRWX]_OK$/.test(member) ? undefined : real[member];
    if (typeof value !== 'function' || harmless.test(member)) return [member, value];
    const ofFiles = reads.test(member) ? 'query' : /^(rm|unlink)/.test(member) ? 'delete' : 'write';
    return [member, recorded(name, member, kind ?? ofFiles, value as Callable)];
  });
  return Object.defineProperty(Object.fromEntries(members), inspect.custom, { value: () => `<module ${name}>` });
}

/** The three forms of a function, plain, promised and with a callback, are one effect. */
function recorded(module: string, member: string, kind: Kind, real: Callable): Callable {
  const action = member.replace(/Sync$/, '');
  const target = `${module.replace('/promises', '')}.${action}`;
  function call(...all: unknown[]): unknown {
    const world = currentWorld();
    // A module may well read its own files as it loads.
    if (world.isLoading && module.startsWith('fs') && (kind === 'query' || action === 'open')) return real(...all);
    const callback =
      typeof all.at(-1) === 'function' && !member.endsWith('Sync') ? (all.at(-1) as Callable) : undefined;
    const given = callback ? all.slice(0, -1) : all;
    const produce = answerTo(world, { target, action, member, kind }, given);
    const underWay = { target, isEffect: kind !== 'query' };
    if (module.endsWith('/promises')) return world.waits.later(underWay, produce);
    if (callback && module === 'fs' && !action.includes('watch')) {
      const answer = (value: unknown) => (action === 'exists' ? callback(value) : callback(null, value));
      return void world.waits.later(underWay, produce).then(answer, callback);
    }
    if (callback) world.handOn(callback, `${target}<callback>`);
    return produce();
  }
  const promised = (...given: unknown[]) => {
    const world = currentWorld();
    const slot = world.slots.get(`${target}<output>`);
    slot.shape ??= processOutput;
    world.event(kind, target, given);
    return world.waits.later({ target, isEffect: true }, () => world.supply(`${target}(${spell(given[0])})`, slot));
  };
  return /^exec(File)?$/.test(member) ? Object.assign(call, { [promisify.custom]: promised }) : call;
}

/** Records a call, and gives the function that makes its result. The run's own files are there to be read again. */
function answerTo(
  world: World,
  call: { target: string; action: string; member: string; kind: Kind },
  given: unknown[],
) {
  const { target, action, member, kind } = call;
  const [path, content] = [spell(given[0]), given[1]];
  const isText = (each: unknown) => /^('|\{encoding: ')utf-?8'\}?$/.test(spell(each));
  world.event(kind, target, action === 'writeFile' && isText(given[2]) ? given.slice(0, 2) : given);
  if (action === 'writeFile') world.files.set(path, String(content));
  if (action === 'appendFile') world.files.set(path, `${world.files.get(path) ?? ''}${content}`);
  if (kind === 'delete') world.files.set(path, undefined);
  return (): unknown => {
    const written = world.files.get(path);
    if (action === 'exists' && world.files.has(path)) return written !== undefined;
    const slot = world.slots.get(`${member}()`);
    const shape =
      Object.hasOwn(resultShapes, action) && !world.loaded.offers[slot.name] ? resultShapes[action] : undefined;
    slot.shape ??= shape;
    const key = shortened(`${target}(${target.startsWith('fs.') ? path : given.map(spell).join(', ')})`);
    const value =
      action === 'readFile' && written !== undefined ? written : world.supply(key, slot, { kind: 'object' });
    const made = standInOf(value);
    if (made && kind !== 'query') made.nature.effect ??= kind;
    if (action === 'readFile') return content === undefined ? Buffer.from(String(value)) : value;
    return /^(write|delete)$/.test(kind) && !/^(create|open|mkdtemp)/.test(action) ? undefined : value;
  };
}

/** Its answer is a response whose status and body are invented. */
export function fetchStandIn(...given: unknown[]): Promise<unknown> {
  const world = currentWorld();
  const [address, ...rest] = given;
  const key = shortened(`fetch(${spell(address instanceof URL ? address.href : address)})`);
  const slot = world.slots.get('fetch()');
  world.event('network', 'fetch', [address instanceof URL ? address.href : address, ...rest]);
  const { signal } = Object(rest[0]) as RequestInit;
  return world.waits.later({ target: 'fetch', isEffect: true, key }, () => {
    if (signal instanceof AbortSignal) signal.throwIfAborted();
    if (world.chooser.choose(key, slot, { kind: 'object' }).kind === 'raise') world.supply(key, slot);
    const wanted = world.slots.get('.status').values.flatMap((each) => (each.kind === 'int' ? [each.value] : []));
    const statuses = [200, 500, 404, ...wanted.filter((each) => each >= 200 && each < 600)];
    const status = world.note(`${key}.status`, world.chooser.pick(key, slot, 'status', statuses));
    const body = (form: string, read: (value: unknown) => unknown) => async () =>
      read(world.supply(`${key}.${form}()`, world.slots.get(`${form}()`)));
    return {
      status,
      ok: status < 300,
      statusText: status < 300 ? 'OK' : 'Failed',
      url: String(address),
      headers: new Map([['content-type', 'application/json']]),
      body: world.module(`${key}.body`, undefined),
      json: body('json', (value) => value),
      text: body('text', String),
      blob: body('blob', Object),
      arrayBuffer: async () => new ArrayBuffer(8),
    };
  });
}

/** Beneath the recording: a socket or a database that the code gets hold of in some other way is refused. */
export function refuseOtherWays(): void {
  const { Socket, Server } = realModule('node:net') as typeof import('node:net');
  const datagrams = (realModule('node:dgram') as typeof import('node:dgram')).Socket.prototype;
  const refuse = (action: string) => (): never => {
    World.current?.refused.push(action);
    throw Object.assign(new Error(`Inquest does not let this code ${action}`), { code: 'ECONNREFUSED' });
  };
  Object.assign(Socket.prototype, { connect: refuse('open a connection') });
  Object.assign(Server.prototype, { listen: refuse('listen for connections') });
  Object.assign(datagrams, {
    bind: refuse('open a socket'),
    send: refuse('send a datagram'),
    connect: refuse('open a socket'),
  });
  refuseLookUps((action) => refuse(action)());
  guardSqlite((path) => refuse(`write to ${path}`)());
}
