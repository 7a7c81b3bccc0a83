import type { Span, Token } from '../../../languages/structure';
import type { Matched } from './match-statements';

// Two edits of a copy leave its symbols as they were: a statement changes blocks, or one local takes another's place.

export const holds = (outer: Span, inner: Span): boolean => outer.start <= inner.start && inner.end <= outer.end;

/** The statements, of both functions, that lie in a block in one and outside that same block in the other. */
export function movedStatements(a: readonly Matched[], b: readonly Matched[]): Set<Matched> {
  // A statement that its function repeats may have been paired with the wrong one.
  const unique = new Set(
    [a, b].flatMap((side) => {
      const texts = side.map(({ symbols }) => symbols.join());
      return side.filter((_, index) => texts.indexOf(texts[index] ?? '') === texts.lastIndexOf(texts[index] ?? ''));
    }),
  );
  const twins = a.flatMap((each) =>
    each.partner && each.likeness === 1 && unique.has(each) && unique.has(each.partner)
      ? [[each, each.partner] as const]
      : [],
  );
  const hasMoved = ([mine, theirs]: (typeof twins)[number]) =>
    twins.some(
      ([myBlock, theirBlock]) =>
        holds(myBlock.statement, mine.statement) !== holds(theirBlock.statement, theirs.statement),
    );
  return new Set(twins.filter(hasMoved).flat());
}

/** The locals, of both functions, that break the renaming which the rest of the copy follows. */
export function strayLocals(a: readonly Matched[], signatures: readonly [Token[], Token[]]): Set<Token> {
  const inBodies = a.flatMap(({ tokens, partner, likeness }) =>
    partner && likeness === 1 ? pairLocals(tokens, partner.tokens) : [],
  );
  const votes = new Map<string, { mine: string; theirs: string; count: number }>();
  for (const [{ text: mine }, { text: theirs }] of [...pairLocals(...signatures), ...inBodies]) {
    const key = `${mine} ${theirs}`;
    // Half a vote lets a name that was kept win a tie.
    votes.set(key, { mine, theirs, count: (votes.get(key)?.count ?? Number(mine === theirs) / 2) + 1 });
  }
  const renaming = new Map<string, string>();
  const taken = new Set<string>();
  for (const { mine, theirs } of [...votes.values()].sort((first, second) => second.count - first.count)) {
    if (renaming.has(mine) || taken.has(theirs)) continue;
    renaming.set(mine, theirs);
    taken.add(theirs);
  }
  // Where either name is spare, one function only reuses a variable for which the other has two.
  const isStray = ([mine, theirs]: [Token, Token]) =>
    renaming.has(mine.text) && taken.has(theirs.text) && renaming.get(mine.text) !== theirs.text;
  return new Set(inBodies.filter(isStray).flat());
}

function pairLocals(first: readonly Token[], second: readonly Token[]): [Token, Token][] {
  const localsOf = (tokens: readonly Token[]) => tokens.filter(({ kind }) => kind === 'local');
  const [mine, theirs] = [localsOf(first), localsOf(second)];
  return mine.length === theirs.length ? mine.map((token, index) => [token, theirs[index] ?? token]) : [];
}
