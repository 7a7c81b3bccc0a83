import type { Span } from '../../../languages/structure';
import type { LabelChange } from '../../../reports/clone-labels';
import type { Side } from '../../../reports/clones';
import type { Location } from '../../../reports/common';
import { ProblemError } from '../../../workspace/problem-error';
import type { Workspace } from '../../../workspace/workspace';
import { overlaps } from '../explaining/segment';
import { openWorkspace } from '../open-workspace';
import { placeFunction } from '../place-function';
import { type KnownPair, knownPair, LabelBook } from './label-book';
import { authorOf, reportChange } from './label-change';
import type { LabelRequest } from './label-requests';
import type { Mark } from './label-store';
import { outside, standingOf, trimmed, verdictOf } from './merge-labels';
import { offsetIn } from './positions';

/** Records or takes back one person's verdict on a pair, and their labels on its parts. */
export function labelPair(request: LabelRequest): Promise<LabelChange> {
  return reportChange(async () => {
    const workspace = openWorkspace(request, request.a.file);
    const book = new LabelBook(workspace);
    const pair = await knownPair(
      book,
      await placeFunction(workspace, request.a),
      await placeFunction(workspace, request.b),
    );
    if (pair.a === pair.b) {
      throw new ProblemError('same-function', `Both places are in ${pair.a.name}.`, 'Give two different functions.');
    }
    const author = await authorOf(request, workspace);
    const { opinions, votes } = await book.of(pair);
    const own = opinions.filter(({ entry }) => entry.author === author);
    const kept = request.clear ? [] : own;
    let segments = kept.flatMap(({ marks }) => marks);
    for (const { location, value } of request.selections ?? []) {
      const selected = selectedIn(pair, location, workspace);
      const rest = (mark: Mark) => outside(mark, [selected]).flatMap((piece) => withCode(pair, piece));
      segments = segments.flatMap((mark) =>
        mark.side === selected.side && overlaps(mark, selected) ? rest(mark) : [mark],
      );
      if (value !== null) segments.push({ ...selected, value });
    }
    const earlier = request.clear ? undefined : verdictOf(votes.filter((vote) => vote.author === author));
    const clone = request.clone === undefined ? earlier : (request.clone ?? undefined);
    // The code of a lapsed label may be back on another branch.
    const lapsed = kept.map(({ entry, lapsed }) => ({ ...entry, clone: undefined, segments: lapsed }));
    const changed = await book.replace(
      own.map(({ entry }) => entry),
      [book.entryFor(pair, { author, clone, segments }), ...lapsed],
    );
    const others = votes.filter((vote) => vote.author !== author);
    const verdict = clone === undefined ? 'no verdict' : clone ? 'clones' : 'not clones';
    const parts = `${segments.length} labelled selection${segments.length === 1 ? '' : 's'}`;
    const said = `${author} on ${pair.a.name} and ${pair.b.name}: ${verdict}, ${parts}.`;
    const standing =
      others.length > 0 ? ` ${standingOf(clone === undefined ? others : [...others, { author, clone }])}` : '';
    return { changed, summary: said + standing, file: book.store.shownAs };
  });
}

/** The part of a span of the file that lies in one of the functions, for each function that it touches. */
export function withinPair(pair: KnownPair, path: string, span: Span): (Span & { side: Side })[] {
  return (['a', 'b'] as const).flatMap((side) => {
    const { start = 0, source } = pair[side];
    if (pair[side].path !== path || !overlaps(span, { start, end: start + source.length })) return [];
    return withCode(pair, { side, start: Math.max(0, span.start - start), end: span.end - start });
  });
}

function withCode<Piece extends Span & { side: Side }>(pair: KnownPair, piece: Piece): Piece[] {
  const { source, tokens } = pair[piece.side];
  const span = trimmed(source, piece);
  return span && tokens.some((token) => token.start < token.end && overlaps(token, span))
    ? [{ ...piece, ...span }]
    : [];
}

function selectedIn(pair: KnownPair, location: Location, workspace: Workspace): Span & { side: Side } {
  const { file, startLine, endLine, startColumn = 1, endColumn = Number.POSITIVE_INFINITY } = location;
  const path = workspace.pathOf(location);
  const text = workspace.read(path) ?? '';
  const span = {
    start: offsetIn(text, startLine - 1, startColumn - 1),
    end: offsetIn(text, endLine - 1, endColumn - 1),
  };
  const [selected, other] = withinPair(pair, path, span);
  if (selected && !other) return selected;
  const fault = selected ? 'reaches into both functions' : `holds no code of ${pair.a.name} or ${pair.b.name}`;
  throw new ProblemError(
    'bad-selection',
    `The selection at ${file}:${startLine} ${fault}.`,
    'Select code within one of them.',
  );
}
