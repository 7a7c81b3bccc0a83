import { extname } from 'node:path';
import * as vscode from 'vscode';
import type { ShownPair } from '../../engine/reports/clone-views';
import { signed, valueWords } from '../../engine/reports/clone-wording';
import type { ReportedSegment, Side } from '../../engine/reports/clones';
import type { Location } from '../../engine/reports/common';
import type { SpanMark } from '../view/task';
import { rangeOf } from './places';

const mostCounterparts = 4;

/** The segments of both functions, and the chosen removal struck through with its score. */
export function pairMarks(report: ShownPair): SpanMark[] {
  const { segments, toggled, score } = report;
  const underlined = segments.flatMap((segment) =>
    linesOf(report, segment).map((at) => ({ ...at, segment, hover: hoverOf(report, segment) })),
  );
  // A line has the sign of its first segment, which is that of its statement.
  const signs = new Map(underlined.toReversed().map((piece) => [`${piece.file}:${piece.line}`, piece]));
  const note = toggled && `${score.toFixed(2)} → ${toggled.score.toFixed(2)}, ${toggled.flipped ? 'flips' : 'holds'}`;
  return [
    ...underlined.map(({ segment, ...mark }): SpanMark => ({ ...mark, kind: `segment ${segment.value}` })),
    ...[...signs.values()].map(({ segment, hover, ...at }): SpanMark => ({ ...at, kind: `line ${segment.value}` })),
    ...(toggled?.struck ?? []).flatMap((span) =>
      linesOf(report, span).map((at): SpanMark => ({ ...at, kind: 'struck' })),
    ),
    ...[report.a, report.b].flatMap((each): SpanMark[] => {
      if (!each || !note || toggled?.struck.length === 0) return [];
      const [{ file, startLine: line, startColumn = 1 }, [first = '']] = [each.location, each.source.split('\n')];
      const end = new vscode.Position(line - 1, startColumn - 1 + first.length);
      return [{ kind: 'score', file, line, range: new vscode.Range(end, end), after: note }];
    }),
  ];
}

/** A span cut into lines, less their indentation. */
function linesOf(report: ShownPair, span: { side: Side; start: number; end: number; location: Location }) {
  const { file, startLine, startColumn = 1 } = span.location;
  const lines = report[span.side]?.source.slice(span.start, span.end).split('\n') ?? [];
  return lines.flatMap((text, index) => {
    if (!text.trim()) return [];
    const [line, margin] = [startLine + index, index === 0 ? startColumn : 1];
    const columns = { startColumn: margin + text.search(/\S/), endColumn: margin + text.trimEnd().length };
    return { file, line, range: rangeOf({ file, startLine: line, endLine: line, ...columns }) };
  });
}

function hoverOf(report: ShownPair, { side, value, labelledBy, counterparts, effect }: ReportedSegment) {
  const hover = new vscode.MarkdownString(`**${signed(value)} ${valueWords[value]}**`);
  if (labelledBy === 'person') hover.appendText(', labelled by a person');
  if (effect !== undefined) hover.appendText(`. It adds ${signed(effect, 3)} to the score (its Shapley value).`);
  const other = report[side === 'a' ? 'b' : 'a'];
  const answering = counterparts.slice(0, mostCounterparts).flatMap((id) => report.segments[id] ?? []);
  const [first] = answering;
  if (!other || !first) return hover.appendText(`\n${other?.name} has no counterpart.`);
  const code = answering.map(({ start, end }) => other.source.slice(start, end)).join('\n');
  const fence = '`'.repeat(Math.max(2, ...(code.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return hover
    .appendText(`\nIts counterpart in ${other.name}, line ${first.location.startLine}:`)
    .appendMarkdown(`\n${fence}${extname(other.location.file).slice(1)}\n${code}\n${fence}`);
}
