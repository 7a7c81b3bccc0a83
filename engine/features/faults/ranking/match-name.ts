import { distance } from 'fastest-levenshtein';
import type { Candidate } from '../case-file';
import { parseName, type WrittenName } from './parse-name';
import { isConstructor } from './words';

export type NameMatch =
  { kind: 'exact' | 'near'; candidate: Candidate } | { kind: 'ambiguous' | 'unknown'; suggestions: Candidate[] };

interface Entry extends WrittenName {
  candidate: Candidate;
}

const mostSuggestions = 5;

/**
 * Resolves a name or signature as a model wrote it. It is `exact` when all that was written is true of one
 * candidate alone, and `near` when one candidate fits best although something was wrong.
 */
export function matchName(text: string, candidates: readonly Candidate[]): NameMatch {
  // A callback's name, such as `get('/users')`, is no identifier.
  const [spelt, ...alike] = candidates.filter(({ name }) => /[\s(]/.test(name) && text.includes(name));
  if (spelt) {
    const longest = alike.reduce((a, b) => (b.name.length > a.name.length ? b : a), spelt);
    const fitting = [spelt, ...alike].filter(({ name }) => name === longest.name);
    const chosen = fitting.find(({ signature }) => text.includes(signature)) ?? longest;
    return { kind: fitting.length === 1 ? 'exact' : 'near', candidate: chosen };
  }
  const written = parseName(text);
  if (!written) return { kind: 'unknown', suggestions: [] };
  const entries = candidates.map(entryOf);
  const namesakes = findNamesakes(written, entries);
  if (namesakes.length === 0) return { kind: 'unknown', suggestions: suggest(written, entries) };
  const byHolder = best(namesakes, (entry) => holderFit(written, entry));
  const fits = best(byHolder, (entry) => parameterFit(written.parameters, entry.parameters ?? []));
  const [only] = fits;
  if (only && fits.length === 1) return { kind: isTrueOf(written, only) ? 'exact' : 'near', candidate: only.candidate };
  return { kind: 'ambiguous', suggestions: fits.slice(0, mostSuggestions).map(({ candidate }) => candidate) };
}

// A model's tools ask about the same candidates many times.
const parsedCandidates = new WeakMap<Candidate, Entry>();

function entryOf(candidate: Candidate): Entry {
  const entry = parsedCandidates.get(candidate) ?? { path: [], ...parseName(candidate.signature), candidate };
  parsedCandidates.set(candidate, entry);
  return entry;
}

const ownName = ({ path }: WrittenName) => path.at(-1) ?? '';
const loosely = (name: string) => name.toLowerCase().replaceAll('_', '');

/** Tries ever looser readings of the function's own name, and stops at the first that anything bears. */
function findNamesakes(written: WrittenName, entries: Entry[]): Entry[] {
  const name = ownName(written);
  const className = /^(<init>|__init__|constructor|new)$/.test(name) ? written.path.at(-2) : name;
  const readings: ((entry: Entry) => boolean)[] = [
    (entry) => ownName(entry) === name,
    (entry) => entry.path.at(-2) === className && isConstructor(entry.candidate),
    (entry) => loosely(ownName(entry)) === loosely(name),
    (entry) => isTypo(loosely(name), loosely(ownName(entry))),
  ];
  for (const reading of readings) {
    const found = entries.filter(reading);
    if (found.length > 0) return found;
  }
  return [];
}

/** The nearer a written class or package stands to the name, the more it counts. */
function holderFit(written: WrittenName, entry: Entry): number {
  const holders = entry.path.slice(0, -1).reverse();
  return written.path
    .slice(0, -1)
    .reverse()
    .reduce((fit, part, i) => fit + (holders[i] === part ? 2 : Number(holders.includes(part))) / 2 ** i, 0);
}

function parameterFit(written: string[][] | undefined, actual: string[][]): number {
  if (!written) return 0;
  const agreeing = written.filter((words, i) => actual[i]?.some((word) => words.includes(word))).length;
  return 2 * agreeing - Math.max(written.length, actual.length) - Math.abs(written.length - actual.length) / 2;
}

function isTrueOf({ path, parameters }: WrittenName, entry: Entry): boolean {
  const actual = entry.parameters ?? [];
  const sameParameters = !parameters || parameterFit(parameters, actual) === actual.length;
  return sameParameters && entry.path.slice(-path.length).join('.') === path.join('.');
}

function suggest(written: WrittenName, entries: Entry[]): Candidate[] {
  const name = loosely(ownName(written));
  return entries
    .map((entry) => {
      const other = loosely(ownName(entry));
      const likeness = 1 - distance(name, other) / Math.max(name.length, other.length, 1);
      const sameHolder = written.path.slice(-2).includes(entry.path.at(-2) ?? '');
      return { candidate: entry.candidate, score: likeness + (sameHolder ? 0.5 : 0) };
    })
    .filter(({ score }) => score >= 0.5)
    .sort((a, b) => b.score - a.score)
    .slice(0, mostSuggestions)
    .map(({ candidate }) => candidate);
}

function best(entries: Entry[], score: (entry: Entry) => number): Entry[] {
  const scores = entries.map(score);
  const top = scores.reduce((a, b) => Math.max(a, b));
  return entries.filter((_, i) => scores[i] === top);
}

function isTypo(a: string, b: string): boolean {
  const allowed = Math.min(2, Math.floor(a.length / 4));
  return Math.abs(a.length - b.length) <= allowed && distance(a, b) <= allowed;
}
