// What both of the Node probes refuse beyond `fs` and `net`: the ways out that are native code.
import dns from 'node:dns';

type Refuse = (action: string) => never;
type Check = (args: unknown[], self: unknown) => unknown;

/** Makes a function call `check` first, which throws if the call may not be made. */
export function checkBefore(owner: object, name: string, check: Check, onRefusal?: RefusalHandler): void {
  const original: unknown = Reflect.get(owner, name);
  if (typeof original !== 'function') return;
  const apply = (target: () => unknown, self: unknown, args: unknown[]) => {
    try {
      check(args, self);
    } catch (error) {
      if (onRefusal) return onRefusal(error, args);
      throw error;
    }
    return Reflect.apply(target, self, args);
  };
  const construct = (target: new () => object, args: unknown[], made: new () => object) => {
    check(args, undefined);
    return Reflect.construct(target, args, made);
  };
  Reflect.set(owner, name, new Proxy(original, { apply, construct }));
}
type RefusalHandler = (error: unknown, args: unknown[]) => unknown;

/** SQLite opens its files by itself, past `fs` and past Node's permission model. */
export function guardSqlite(checkWrite: (path: unknown) => void): void {
  // Loading it early would print a warning in some versions, which is not the user's doing.
  const { emitWarning } = process;
  process.emitWarning = () => {};
  const sqlite: { DatabaseSync?: { prototype: object } } | undefined = process.getBuiltinModule?.('node:sqlite');
  process.emitWarning = emitWarning;
  if (!sqlite?.DatabaseSync) return;
  const checkFile = (name: unknown) => /^$|:memory:|mode=memory/.test(String(name)) || checkWrite(name);
  const opensFile = /(?:^|;|\*\/)\s*(?:attach(?:\s+database)?|vacuum(?:\s+\w+)?\s+into)\b\s*(?:'([^']*)'(?!\s*\|))?/gim;
  for (const name of ['exec', 'prepare']) {
    checkBefore(sqlite.DatabaseSync.prototype, name, ([sql]) => {
      for (const [, file] of String(sql).matchAll(opensFile)) checkFile(file ?? 'a database file');
    });
  }
  checkBefore(sqlite.DatabaseSync.prototype, 'loadExtension', ([path]) => checkWrite(path));
  checkBefore(sqlite, 'backup', ([, path]) => checkFile(path));
  checkBefore(sqlite, 'DatabaseSync', ([path, options]) => Reflect.get(Object(options), 'readOnly') || checkFile(path));
}

export const loopback = /^(localhost|127\.0\.0\.1|::1?|0\.0\.0\.0)$/;

/** The resolver has sockets of its own. */
export function refuseLookUps(refuse: Refuse): void {
  for (const owner of [dns, dns.promises, dns.Resolver.prototype, dns.promises.Resolver.prototype]) {
    for (const name of Object.getOwnPropertyNames(owner).filter((each) => /^(lookup|resolve|reverse)/.test(each))) {
      checkBefore(
        owner,
        name,
        ([host]) => (name === 'lookup' && loopback.test(String(host))) || refuse(`look up ${host}`),
      );
    }
  }
}
