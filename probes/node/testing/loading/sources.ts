import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { type Pass, scratch, send } from '../channel';
import { instrument } from './instrument';

// Tests replace these.
const [exists, read, write] = [existsSync, readFileSync, writeFileSync];
const maxCharacters = 1_000_000;
const prepared = new Map<string, { recipe: string; text: string; shift: number }>();

export const isOwnSource = ({ root }: Pass, path: string): boolean =>
  /\.[cm]?[jt]sx?$/.test(path) &&
  path.startsWith(root + sep) &&
  !path.slice(root.length).includes(`${sep}node_modules${sep}`) &&
  !/^\.pnp\./.test(basename(path)) &&
  dirname(path) !== __dirname;

const watchedIn = (pass: Pass, path: string) =>
  (pass.watch ?? []).flatMap((target, index) => (target.file === path ? [{ ...target, index }] : []));

const recipeOf = (pass: Pass, path: string) =>
  JSON.stringify([pass.instrumented, watchedIn(pass, path), pass.overlay[path]]);

/** The files that an earlier pass loaded with other text than this one will. */
export const staleFiles = (pass: Pass): string[] =>
  [...prepared].filter(([path, { recipe }]) => recipe !== recipeOf(pass, path)).map(([path]) => path);

/**
 * ts-jest and ts-node would find fault with the counters, so a first line turns their checks off. They check the plain
 * text when the tests are listed.
 */
export const shiftOf = (pass: Pass, path: string): number =>
  Number(pass.instrumented && pass.framework !== 'vitest' && /\.[cm]?tsx?$/.test(path));

/** What the project's compiler is given in place of a file: its overlay if it has one, with counters put in. */
export function textToRun(pass: Pass, path: string, saved: string): string {
  const recipe = recipeOf(pass, path);
  let known = prepared.get(path);
  if (known?.recipe !== recipe) {
    const text = pass.overlay[path] ?? saved;
    const counted = pass.instrumented && text.length < maxCharacters ? withCounters(pass, path, text) : undefined;
    const shift = counted === undefined ? 0 : shiftOf(pass, path);
    known = { recipe, shift, text: shift ? `// @ts-nocheck\n${counted?.replace(/^#!/, '//')}` : (counted ?? text) };
    prepared.set(path, known);
  }
  send({ event: 'loaded', file: path, shift: known.shift });
  return known.text;
}

/** Mocha and node:test start a process for each file of tests, and the first one does this work for the others. */
function withCounters(pass: Pass, path: string, text: string): string | undefined {
  const watched = watchedIn(pass, path);
  if (pass.framework === 'jest' || pass.framework === 'vitest') return instrument(text, path, watched);
  const kept = join(
    scratch,
    createHash('sha256')
      .update(JSON.stringify([path, watched, text]))
      .digest('hex'),
  );
  if (exists(kept)) return read(kept, 'utf8');
  const counted = instrument(text, path, watched);
  if (counted !== undefined) write(kept, counted);
  return counted;
}
