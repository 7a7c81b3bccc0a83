import type { Identity } from '../comparing/identity';
import { commonLength, likeness, mix, sortedSet } from '../comparing/measures';
import { blanked, classOf, symbolClass } from '../comparing/profile';
import type { Tie } from '../comparing/relate';
import type { Member } from '../indexing/clone-graph';
import { fields, read } from './outline';
import { extentOf, identityOfRun, ownSymbols, type Run, symbolsIn } from './run';

/** A run of statements in the innermost function that holds it. */
export interface Block extends Run {
  holder: Member;
  record: Identity & ReturnType<typeof extentOf> & { name: string; sequence: Int32Array };
  path: string;
  isTest: boolean;
}

export interface BlockPair extends Tie {
  a: Block;
  b: Block;
}

/** A block must have one of these sizes. */
const sizes = [
  { symbols: 40, lines: 5 },
  { symbols: 26, lines: 9 },
  { symbols: 20, lines: 10 },
];
/** Tests repeat their set-up by design. */
const sizesInTests = [{ symbols: 60, lines: 10 }];
const scores = { close: 0.97, usual: 0.8, withFewEdits: 0.7 };
/** An edit or two can be a large share of a block's symbols. */
const fewEdits = { changed: 2, kept: 5 };

/** All constants are alike. */
export const steady = (symbol: number): number =>
  classOf(symbol) === symbolClass.literal ? symbolClass.literal : symbol;

/** Undefined unless the runs are large and alike enough. */
export function pairOf(runs: [Run, Run], holder: Member, twin: Member): BlockPair | undefined {
  const areTests = holder.isTest && twin.isTest;
  const isLarge = (run: Run) => {
    const { start, startLine, endLine } = extentOf(run);
    return (
      start >= 0 &&
      (areTests ? sizesInTests : sizes).some(
        ({ lines, symbols }) => endLine - startLine + 1 >= lines && symbolsIn(run).length >= symbols,
      )
    );
  };
  if (!runs.every(isLarge)) return undefined;
  const [first, second] = [symbolsIn(runs[0]), symbolsIn(runs[1])];
  const score = likeness(first, second);
  const isEdited = () => score >= scores.usual || (score >= scores.withFewEdits && hasFewEdits(runs));
  if (score < scores.close && (areTests || !isEdited() || (isList(first) && !hasFewEdits(runs)))) return undefined;
  const [a, b] = [blockOf(runs[0], holder), blockOf(runs[1], twin)];
  return { a, b, ...tieOfStretches(a.record, b.record, score) };
}

function hasFewEdits(runs: [Run, Run]): boolean {
  const [first, second] = [statementsIn(runs[0]), statementsIn(runs[1])];
  const kept = commonLength(first, second);
  return kept >= fewEdits.kept && Math.max(first.length, second.length) - kept <= fewEdits.changed;
}

/** A hash for each statement, inner ones included. */
function statementsIn({ outline, first, last }: Run): Int32Array {
  const hashes: number[] = [];
  const isWithin = (step: number) => step <= last || read(outline, step, fields.parent) >= last;
  for (let step = first; isWithin(step); step++) hashes.push(ownSymbols(outline, step).reduce(mix, 1));
  return new Int32Array(hashes);
}

/** One call after another with other arguments is a table, and any two such tables look alike. */
function isList(symbols: Int32Array): boolean {
  const fours = symbols
    .subarray(3)
    .map((_, at) => symbols.subarray(at, at + 4).reduce((hash, each) => mix(hash, steady(each)), 1));
  return sortedSet(fours).length < 0.5 * fours.length;
}

export function blockOf({ outline, first, last }: Run, holder: Member): Block {
  const run = { outline, first, last };
  const record = { name: holder.record.name, sequence: symbolsIn(run), ...extentOf(run), ...identityOfRun(run) };
  return { outline, first, last, holder, record, path: holder.path, isTest: holder.isTest };
}

type Compared = Identity & { sequence: Int32Array };

/** How two blocks or two classes are tied. */
export function tieOfStretches(a: Compared, b: Compared, score = likeness(a.sequence, b.sequence)): Tie {
  if (a.form === b.form) return { type: a.fingerprint === b.fingerprint ? 'exact' : 'renamed', score: 1 };
  const isRenamed =
    score < 1 &&
    a.sequence.length === b.sequence.length &&
    a.sequence.every((symbol, at) => blanked(symbol) === blanked(b.sequence[at] ?? 0));
  return isRenamed ? { type: 'renamed', score } : { type: 'near-miss', score: Math.min(score, 0.99) };
}
