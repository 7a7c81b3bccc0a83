import { createRequire } from 'node:module';
import { clip } from '../../../../engine/reports/clip';
import { show } from './values';

/** By the file that a driver's class is in: the way to it from the file's exports, and the methods that take SQL. */
const drivers: [file: RegExp, path: string[], methods: string[]][] = [
  [/[\\/]pg[\\/]lib[\\/]client\.js$/, [], ['query']],
  [/[\\/]mysql2?[\\/]lib[\\/](base[\\/])?[cC]onnection\.js$/, [], ['query', 'execute']],
  [/[\\/]better-sqlite3[\\/]lib[\\/]database\.js$/, [], ['prepare', 'exec']],
  [/[\\/]sqlite3[\\/]lib[\\/]sqlite3\.js$/, ['Database'], ['run', 'get', 'all', 'each', 'exec']],
];
const { cache } = createRequire(__filename);

/** Hears the statements that the loaded drivers are given, whichever library wrote them. The result stops that. */
export function listenForSql(hear: (text: string) => void): () => void {
  const loaded = Object.keys(cache).flatMap((file) =>
    drivers.flatMap(([pattern, path, methods]) => {
      const exported: unknown = pattern.test(file) ? cache[file]?.exports : undefined;
      return exported ? { driver: path.reduce((owner, key) => Object(owner)[key], exported), methods } : [];
    }),
  );
  // Loading Node's own would print a warning, so it counts only if the tests have done that.
  const { moduleLoadList = [] } = process as { moduleLoadList?: string[] };
  if (moduleLoadList.includes('NativeModule sqlite'))
    loaded.push({ driver: createRequire(__filename)('node:sqlite').DatabaseSync, methods: ['prepare', 'exec'] });
  const undoings = loaded.flatMap(({ driver, methods }) =>
    methods.flatMap((method) => {
      const { prototype } = Object(driver);
      if (!prototype || !Object.hasOwn(prototype, method)) return [];
      const original = prototype[method];
      prototype[method] = new Proxy(original, {
        apply(target, self, given: unknown[]) {
          const text = textOf(given);
          if (text) hear(text);
          return Reflect.apply(target, self, given);
        },
      });
      return () => Reflect.set(prototype, method, original);
    }),
  );
  return () => {
    for (const undo of undoings) undo();
  };
}

function textOf([first, second]: unknown[]): string | undefined {
  const { text, sql = text, values = second } = typeof first === 'string' ? { sql: first } : Object(first);
  if (typeof sql !== 'string') return undefined;
  const given = Array.isArray(values) && values.length > 0 ? ` with ${show(values)}` : '';
  return clip(sql.replace(/\s+/g, ' ').trim() + given, 400);
}
