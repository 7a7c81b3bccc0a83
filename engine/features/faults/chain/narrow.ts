import type { Term } from '../../../languages/flow/flow';

/** The part of a literal that a path leads to, and the keys that are left where the text no longer tells. */
export function narrow(term: Term, path: string[]): [Term, string[]] {
  const [key, ...rest] = path;
  if (term.kind !== 'record' || key === undefined) return [term, path];
  const { items, isList } = term;
  const position = isList ? Number(key) : items.findLastIndex((item) => item.key === key);
  // A spread moves the elements after it, and overrides the fields before it.
  const others = isList ? items.slice(0, position + 1) : items.slice(position + 1);
  const item = others.some(({ isSpread }) => isSpread) ? undefined : items[position];
  return item ? narrow(item.term, rest) : [term, path];
}
