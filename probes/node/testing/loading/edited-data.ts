import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { noteRead } from '../../read-log';
import { type Pass, scratch, send } from '../channel';

const { existsSync, writeFileSync } = fs;
/** By path: the file in scratch that holds its overlaid text. */
let copies = new Map<string, string>();
let isMounted = false;

/** Gives the overlay's text to code that reads a data or configuration file by its path. */
export function showEditedData({ overlay }: Pass): void {
  const data = Object.entries(overlay).filter(([path]) => !/\.[cm]?[jt]sx?$/.test(path));
  copies = new Map(data.map(([path, text]) => [path, copyOf(text)]));
  if (isMounted || copies.size === 0) return;
  isMounted = true;
  for (const name of ['readFile', 'open']) {
    redirect(fs, name);
    redirect(fs, `${name}Sync`);
    redirect(fs.promises, name);
  }
  syncBuiltinESMExports();
}

function copyOf(text: string): string {
  const copy = join(scratch, `data-${createHash('sha256').update(text).digest('hex')}`);
  if (!existsSync(copy)) writeFileSync(copy, text);
  return copy;
}

function redirect(owner: object, name: string): void {
  const wrapper = new Proxy(Reflect.get(owner, name), {
    apply(target, self, [given, ...rest]: unknown[]) {
      // Under Jest, a URL is of the test's own realm.
      const path = String(given).startsWith('file:') ? fileURLToPath(String(given)) : resolve(String(given));
      const isRead =
        name.startsWith('read') || [undefined, 'r', 0].includes(rest[0] as string) || typeof rest[0] === 'function';
      const copy = isRead ? copies.get(path) : undefined;
      if (copy) {
        send({ event: 'loaded', file: path, shift: 0 });
        noteRead(path);
      }
      return Reflect.apply(target, self, [copy ?? given, ...rest]);
    },
  });
  Reflect.set(owner, name, wrapper);
}
