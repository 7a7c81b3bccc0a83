import type { Snapshot } from '../../languages/observations';

export interface Divergence {
  path: string;
  old: string;
  new: string;
}

type Whole = Exclude<Snapshot, string>;

/** A part that a library fetches only when it is read. It matches anything. */
export const notLoaded = '(not loaded)';
export const absent = '(nothing)';
const longestShown = 200;
/** Reordering a sum changes its last digits, and nobody means that as a change. */
const relativeTolerance = 1e-12;
/** What is left where terms near 1 should have cancelled. */
const roundingOfZero = 1e-14;
const fraction = /^-?\d+(\.\d+(e[-+]\d+)?|e[-+]\d+)$/;

/** Whether the code spells this word out. A key made of such words names a field, and any other key is data. */
export type IsWritten = (word: string) => boolean;

/**
 * The first place at which two values differ. Given `isWritten`, the order of a collection's keys counts too, among
 * the keys that are data: the code sorted or gathered those, while the fields of a record may be listed in any order.
 */
export function firstDivergence(
  path: string,
  old?: Snapshot,
  now?: Snapshot,
  isWritten?: IsWritten,
): Divergence | undefined {
  if (old === now || old === notLoaded || now === notLoaded) return undefined;
  if (typeof old === 'string' && typeof now === 'string' && areClose(old, now)) return undefined;
  const isWhole = typeof old !== 'object' || typeof now !== 'object' || old.type !== now.type;
  if (isWhole) return { path, ...toldApart(showSnapshot(old), showSnapshot(now)) };
  const [before, after] = [new Map(old.entries), new Map(now.entries)];
  for (const label of new Set([...before.keys(), ...after.keys()])) {
    if (!old.shape && isAnswer(label) && before.has(label) !== after.has(label)) continue;
    const inner = pathTo(path, old, label);
    const found = firstDivergence(inner, before.get(label), after.get(label), isPrivate(inner) ? undefined : isWritten);
    // The members of a set have no place to point to.
    if (found) return old.shape === 'set' ? { path, ...toldApart(showSnapshot(old), showSnapshot(now)) } : found;
  }
  return isWritten && reordering(path, old, now, isWritten);
}

/** Whether a shown value is a number, a text or a truth value, and owes nothing to a stand-in. */
export const isConstant = (shown: string): boolean => /^(-?[\d.]+|'[^'<]*'|true|false)$/i.test(shown);

/** What a later call of a public method gave. Where only one side made that call, there is nothing to compare. */
export const isAnswer = (label: string): boolean => /^[\w.]+(\(| after ).*\)$/s.test(label);

/** Callers see such a place only through what the code later does with it. */
export const isPrivate = (path: string): boolean => isPrivateName(path.slice(path.lastIndexOf('.') + 1));
export const isPrivateName = (name: string): boolean => /^[_#]\w*$/.test(name) && !/^__\w+__$/.test(name);

/** A probe lists the members of a collection that keeps no order, such as Python's set, in a fixed one. */
export function reordering(path: string, old: Whole, now: Whole, isWritten: IsWritten): Divergence | undefined {
  const isKeyed = old.shape ? old.shape !== 'sequence' : ['{}', 'Object.create(null)'].includes(old.type);
  const isData = ([label]: [string, Snapshot]) => !label.match(/[\p{L}\p{N}_$]+/gu)?.every(isWritten);
  const [before = [], after = []] = [old, now].map(({ entries }) => (isKeyed ? entries.filter(isData) : []));
  if (before.every(([label], at) => label === after[at]?.[0])) return undefined;
  const [first = '', second = ''] = [old, now].map(({ entries }) => entries.map(([label]) => label).join(', '));
  return { path: `the order of ${path}`, ...toldApart(first, second) };
}

export const pathTo = (path: string, { shape }: Whole, label: string): string =>
  shape ? `${path}[${label}]` : `${path}.${plainLabel(label)}`;

/** Without the brackets in which an adapter puts the labels of parts that cannot be varied. */
const plainLabel = (label: string): string => label.replace(/^[([](.*)[)\]]$/, '$1');

export function showSnapshot(snapshot: Snapshot | undefined): string {
  if (typeof snapshot !== 'object') return snapshot ?? absent;
  const { type, shape, entries } = snapshot;
  const prefix = (label: string) => (shape === 'mapping' ? `${label}: ` : shape ? '' : `${plainLabel(label)}=`);
  const inside = entries.map(([label, each]) => prefix(label) + showSnapshot(each)).join(', ');
  if (type === 'list' || (type === 'dict' && shape)) return type === 'list' ? `[${inside}]` : `{${inside}}`;
  if (type === '[]') return `[${inside}]`;
  if (type === '{}') return `{${entries.map(([label, each]) => `${label}: ${showSnapshot(each)}`).join(', ')}}`;
  if (type === 'Object.create(null)') return `${showSnapshot({ type: '{}', entries })} with no prototype`;
  if (type === 'tuple') return `(${inside}${entries.length === 1 ? ',' : ''})`;
  return shape && entries.length > 0
    ? `${type}(${shape === 'sequence' ? `[${inside}]` : `{${inside}}`})`
    : `${type}(${inside})`;
}

/** Long texts are cut around the first character that differs, so that the two never look alike. */
export function toldApart(old: string, now: string): Pick<Divergence, 'old' | 'new'> {
  let common = 0;
  while (common < old.length && old[common] === now[common]) common++;
  const start = Math.max(old.length, now.length) > longestShown ? Math.max(0, common - longestShown / 2) : 0;
  const cut = (text: string) =>
    (start > 0 ? '…' : '') + text.slice(start, start + longestShown) + (text.length > start + longestShown ? '…' : '');
  return { old: cut(old), new: cut(now) };
}

function areClose(old: string, now: string): boolean {
  if (!fraction.test(old) || !fraction.test(now)) return false;
  const [first, second] = [Number(old), Number(now)];
  const allowed = first === 0 || second === 0 ? roundingOfZero : relativeTolerance * Math.abs(first);
  return Math.abs(first - second) <= allowed;
}
