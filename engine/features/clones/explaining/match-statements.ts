import type { FunctionStructure, Statement, Token } from '../../../languages/structure';
import { likeness } from '../comparing/measures';
import { symbolsOf } from '../comparing/profile';

/** A statement, beside the other function. */
export interface Matched {
  statement: Statement;
  tokens: Token[];
  symbols: Int32Array;
  /** The statement that it was paired with, one to one, and how alike the two are. */
  partner: Matched | undefined;
  likeness: number;
  /** The most alike statement, whether or not that has another partner. */
  nearest: Matched | undefined;
  nearestLikeness: number;
}

const leastLikeness = 0.4;

/** It has no symbols to be compared by. */
const isPass = ({ tokens }: Matched): boolean => tokens.length === 1 && tokens[0]?.text === 'pass';

/** Pairs the most alike statements first. The same variables, like neighbours and a like position settle ties. */
export function matchStatements(a: FunctionStructure, b: FunctionStructure): Record<'a' | 'b', Matched[]> {
  const [left, right] = [unmatched(a), unmatched(b)];
  const table = left.map((x) => right.map((y) => (isPass(x) && isPass(y) ? 1 : likeness(x.symbols, y.symbols))));
  const at = (i: number, j: number) => table[i]?.[j] ?? 0;
  const renaming = renamingOf(left, right, table);
  const offers: { x: Matched; y: Matched; alike: number; rank: number }[] = [];
  for (const [i, x] of left.entries()) {
    for (const [j, y] of right.entries()) {
      const alike = at(i, j);
      if (alike > x.nearestLikeness) Object.assign(x, { nearest: y, nearestLikeness: alike });
      if (alike > y.nearestLikeness) Object.assign(y, { nearest: x, nearestLikeness: alike });
      if (alike < leastLikeness) continue;
      const context = at(i - 1, j - 1) + at(i + 1, j + 1) - Math.abs(i / left.length - j / right.length);
      offers.push({ x, y, alike, rank: alike + 0.05 * context + 0.15 * shareRenamed(x, y, renaming) });
    }
  }
  for (const { x, y, alike } of offers.sort((first, second) => second.rank - first.rank)) {
    if (x.partner || y.partner) continue;
    Object.assign(x, { partner: y, likeness: alike });
    Object.assign(y, { partner: x, likeness: alike });
  }
  return { a: left, b: right };
}

const localsOf = ({ tokens }: Matched): string[] =>
  tokens.filter(({ kind }) => kind === 'local').map(({ text }) => text);

/** What each variable is called in the other function, going by the statements that have just one twin. */
function renamingOf(left: readonly Matched[], right: readonly Matched[], table: number[][]): Map<string, string> {
  const renaming = new Map<string, string>();
  for (const [i, x] of left.entries()) {
    const j = table[i]?.indexOf(1) ?? -1;
    const y = right[j];
    if (!y || table[i]?.lastIndexOf(1) !== j || table.filter((row) => row[j] === 1).length > 1) continue;
    const theirs = localsOf(y);
    for (const [at, name] of localsOf(x).entries()) if (!renaming.has(name)) renaming.set(name, theirs[at] ?? name);
  }
  return renaming;
}

/** Symbols hide the names of variables, so `if a is None` and `if b is None` are told apart here alone. */
function shareRenamed(x: Matched, y: Matched, renaming: ReadonlyMap<string, string>): number {
  const [mine, theirs] = [localsOf(x), localsOf(y)];
  const kept = mine.filter((name) => theirs.includes(renaming.get(name) ?? name)).length;
  return mine.length + theirs.length === 0 ? 1 : kept / Math.max(mine.length, theirs.length);
}

function unmatched(structure: FunctionStructure): Matched[] {
  return structure.statements.map((statement) => {
    const tokens = statement.tokens.flatMap((index) => structure.tokens[index] ?? []);
    const symbols = symbolsOf(tokens);
    return { statement, tokens, symbols, partner: undefined, likeness: 0, nearest: undefined, nearestLikeness: 0 };
  });
}
