import { createHash } from 'node:crypto';
import { existsSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import { threadId } from 'node:worker_threads';
import { type Pass, send } from '../channel';
import { instrument } from './instrument';
import { recordCalls } from './record-calls';
import { recordSteps } from './record-steps';

// Tests replace these.
const [exists, read, rename, write] = [existsSync, readFileSync, renameSync, writeFileSync];
const probeStamp = String(statSync(__filename).mtimeMs);
const maxCharacters = 1_000_000;
/** What UTF-16's byte order mark reads as in UTF-8. */
const utf16Mark = '\uFFFD\uFFFD';
const prepared = new Map<string, { recipe: string; text: string; shift: number }>();

export const isOwnSource = ({ root }: Pick<Pass, 'root'>, path: string): boolean =>
  /\.[cm]?[jt]sx?$/.test(path) &&
  path.startsWith(root + sep) &&
  !path.slice(root.length).includes(`${sep}node_modules${sep}`) &&
  !/^\.pnp\./.test(basename(path)) &&
  dirname(path) !== __dirname;

const watchedIn = (pass: Pass, path: string) =>
  (pass.watch ?? []).flatMap((target, index) => (target.file === path ? [{ ...target, index }] : []));

const recipeOf = (pass: Pass, path: string) =>
  JSON.stringify([
    pass.instrumented,
    pass.record === 'steps',
    watchedIn(pass, path),
    pass.overlay[path],
    path in pass.overlay ? pass.session : pass.saves[path],
    pass.recording?.file === path && pass.recording,
  ]);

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
    const text = pass.overlay[path] ?? (saved.startsWith(utf16Mark) ? refusalOfUtf16(path) : saved);
    const counted = pass.instrumented && text.length < maxCharacters ? withCounters(pass, path, text) : undefined;
    const shift = counted === undefined ? 0 : shiftOf(pass, path);
    known = { recipe, shift, text: shift ? `// @ts-nocheck\n${counted?.replace(/^#!/, '//')}` : (counted ?? text) };
    prepared.set(path, known);
  }
  send({ event: 'loaded', file: path, shift: known.shift });
  return known.text;
}

/** The compiler would speak of an unexpected token, and not name the file. */
function refusalOfUtf16(path: string): string {
  const message = `${basename(path)} is saved as UTF-16, and Node needs UTF-8`;
  return `throw new Error(${JSON.stringify(message)});`;
}

const digest = (text: string) => createHash('sha256').update(text).digest('hex');

/** Mocha and node:test start many processes, so the first does this work for the others. A file has one entry. */
function withCounters(pass: Pass, path: string, text: string): string | undefined {
  if (pass.recording) return pass.recording.file === path ? recordCalls(text, path, pass.recording) : text;
  if (pass.record === 'steps') return recordSteps(text, path);
  const watched = watchedIn(pass, path);
  if (pass.framework === 'jest' || pass.framework === 'vitest' || watched.length > 0) {
    return instrument(text, path, watched);
  }
  const entry = join(pass.cache, digest(path));
  const stamp = digest(probeStamp + text);
  const kept = exists(entry) ? read(entry, 'utf8') : '';
  if (kept.startsWith(stamp)) return kept.slice(stamp.length);
  const counted = instrument(text, path, watched);
  if (counted === undefined) return undefined;
  // Another process may be about to read it.
  const draft = `${entry}-${process.pid}-${threadId}`;
  write(draft, stamp + counted);
  rename(draft, entry);
  return counted;
}

/** A test file that is only being tried lies outside the project, where no pattern of the runner's would find it. */
export const isDraft = ({ file, root }: Pass): boolean => relative(root, file).startsWith('..');
