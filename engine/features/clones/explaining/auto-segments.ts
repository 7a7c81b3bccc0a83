import { diffArrays } from 'diff';
import type { FunctionStructure, Span, Token } from '../../../languages/structure';
import { type LinearScorer, scoreRows } from '../../../learned/linear-scorer';
import type { SegmentValue, Side } from '../../../reports/clones';
import { shippedWeights } from '../clone-weights';
import { likeness } from '../comparing/measures';
import { symbolOf, workProfileOf } from '../comparing/profile';
import { beliefOf } from '../detectors/built-in';
import type { FunctionPair } from '../detectors/detector';
import { readerFor } from '../readers';
import { type Matched, matchStatements } from './match-statements';
import { holds, movedStatements, strayLocals } from './quiet-edits';
import { overlaps, type Segment } from './segment';
import { describeStatements, statementFeatures } from './statement-features';

interface StudiedPair {
  /** Whether one reads as an edited copy of the other. */
  isCopy: boolean;
  sides: Record<Side, { structure: FunctionStructure; statements: Matched[]; rows: number[][] }>;
}

const copyLikeness = 0.75;
const sameStatement = 0.55;

export function studyPair(a: FunctionStructure, b: FunctionStructure, scorer: LinearScorer): StudiedPair {
  const [first, second] = [workProfileOf(a), workProfileOf(b)];
  const belief = beliefOf(first, second, scorer);
  const matched = matchStatements(a, b);
  return {
    isCopy: likeness(first.sequence, second.sequence) >= copyLikeness,
    sides: {
      a: {
        structure: a,
        statements: matched.a,
        rows: describeStatements(matched.a, matched.b, [first, second], belief),
      },
      b: {
        structure: b,
        statements: matched.b,
        rows: describeStatements(matched.b, matched.a, [second, first], belief),
      },
    },
  };
}

/**
 * Labels both bodies. In an edited copy, what was edited is different, down to the part of a statement. Otherwise
 * learned weights say which statements have their like in the other function.
 */
export async function autoSegments(pair: FunctionPair, weights = shippedWeights): Promise<Segment[]> {
  const a = (await readerFor(pair.a.path)).analyse(pair.a.source);
  const b = (await readerFor(pair.b.path)).analyse(pair.b.source);
  if (!a || !b) return [];
  const { isCopy, sides } = studyPair(a, b, weights.pair);
  const similar = new Set<Matched>();
  for (const { statements, rows } of Object.values(sides)) {
    const logits = scoreRows(weights.statement, statementFeatures, rows);
    for (const [index, each] of statements.entries()) {
      const isTwin = each.likeness === 1 && each.symbols.length > 3;
      if (isCopy ? each.likeness >= sameStatement : isTwin || (logits[index] ?? 0) > 0) similar.add(each);
    }
  }
  if (isCopy) for (const each of movedStatements(sides.a.statements, sides.b.statements)) similar.delete(each);
  const signatureOf = ({ tokens, bodyStart }: FunctionStructure) => tokens.slice(0, bodyStart);
  const strays = strayLocals(sides.a.statements, [signatureOf(sides.a.structure), signatureOf(sides.b.structure)]);
  return (['a', 'b'] as const).flatMap((side) =>
    sides[side].statements
      .flatMap((each) => {
        const edited = isCopy && similar.has(each) ? editedParts(each, strays) : [];
        const counterpart = each.partner ?? (similar.has(each) ? each.nearest : undefined);
        const theirEdits = isCopy && counterpart && similar.has(each) ? editedParts(counterpart, strays) : [];
        return runsOf(each, edited).map(({ start, end, isEdited }): Segment => {
          const sign = similar.has(each) && !isEdited ? 1 : -1;
          const theirs = counterpart && (similar.has(counterpart) || sign < 0) ? runsOf(counterpart, theirEdits) : [];
          const counterparts = theirs
            .filter((run) => run.isEdited === isEdited)
            .map(({ start, end }) => ({ start, end }));
          const value = (sign * (each.statement.core ? 2 : 1)) as SegmentValue;
          return { side, start, end, value, labelledBy: 'inquest', counterparts };
        });
      })
      .sort((first, second) => first.start - second.start),
  );
}

/** The smallest removable parts that hold the words which a statement's partner lacks. */
function editedParts({ statement, tokens, partner }: Matched, strays: ReadonlySet<Token>): Span[] {
  const words = tokens.filter((token) => symbolOf(token) !== undefined);
  const edited = words.filter((token) => strays.has(token));
  let position = 0;
  for (const { added, removed, count } of diffArrays(words.map(symbolOf), [...(partner?.symbols ?? [])])) {
    if (removed) edited.push(...words.slice(position, position + count));
    if (!added) position += count;
  }
  const parts = edited.map((token) => statement.parts.findLast((part) => holds(part, token)));
  return edited.map((token, index) => {
    // The operator that joins an added operand goes with that operand.
    const joins =
      token.kind !== 'literal' &&
      !strays.has(token) &&
      [index - 1, index + 1].some((near) => {
        const [neighbour, part] = [edited[near], parts[near]];
        return (
          neighbour && part && !holds(part, token) && Math.abs(words.indexOf(neighbour) - words.indexOf(token)) === 1
        );
      });
    return joins ? token : (parts[index] ?? token);
  });
}

/** The unbroken stretches of a statement's own tokens. */
function runsOf({ statement, tokens }: Matched, edited: readonly Span[]): (Span & { isEdited: boolean })[] {
  const runs: (Span & { isEdited: boolean })[] = [];
  for (const [index, token] of tokens.entries()) {
    const isEdited = edited.some((part) => overlaps(part, token));
    const last = runs.at(-1);
    const follows = statement.tokens[index] === (statement.tokens[index - 1] ?? -2) + 1;
    if (last && follows && last.isEdited === isEdited) last.end = token.end;
    else runs.push({ start: token.start, end: token.end, isEdited });
  }
  return runs;
}
