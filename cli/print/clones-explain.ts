import { segmentValues, signed, typeWords, valueWords } from '../../engine/reports/clone-wording';
import type { CloneExplanation, Counterfactual, ReportedSegment, Side } from '../../engine/reports/clones';
import { formatProblem } from './clones';
import { plain, styled } from './text';

const mostSingles = 5;

const sideName = (side: Side): string => side.toUpperCase();

export function formatExplanation(report: CloneExplanation): string {
  if (report.problem) return formatProblem(report.problem);
  const { detector, confounding, smallestFlip, counterfactuals, labelledClone } = report;
  const verdict = report.clone ? `Clones${report.type ? `: ${typeWords[report.type]}` : ''}` : 'Not clones';
  const isSingle = ({ removed }: Counterfactual) => removed === 'statement' || removed === 'part';
  const singles = counterfactuals
    .filter(isSingle)
    .sort((a, b) => Math.abs(b.score - report.score) - Math.abs(a.score - report.score))
    .filter(({ score }) => Math.abs(score - report.score) >= 0.005);
  const trials = [...counterfactuals.filter((each) => !isSingle(each)), ...singles.slice(0, mostSingles)];
  const legend = segmentValues.map((value) => `${signed(value)} ${valueWords[value]}`).join(', ');
  return [
    styled('bold', `${verdict}. Score ${report.score.toFixed(2)}, from the detector "${detector.name}".`) +
      (labelledClone === undefined ? '' : `\nPeople labelled this pair as ${labelledClone ? 'clones' : 'no clones'}.`),
    formatFunction(report, 'a'),
    formatFunction(report, 'b'),
    styled('dim', `${legend}.\nThe effect is what a line adds to the score (its Shapley value).`),
    [styled('bold', 'Score without'), ...trials.map((trial) => formatTrial(report, trial))].join('\n'),
    smallestFlip
      ? [
          styled('bold', `Smallest removal found that flips the decision (score ${smallestFlip.score.toFixed(2)})`),
          ...smallestFlip.struck
            .filter((span) => /\w/.test(textOf(report, span)))
            .map((span) => `  ${quote(report, span)}`),
        ].join('\n')
      : 'No removal was found that flips the decision.',
    confounding ? styled(confounding.confounded ? 'yellow' : 'green', confounding.note) : '',
    ...report.warnings.map(formatProblem),
  ]
    .filter(Boolean)
    .join('\n\n');
}

type Struck = Counterfactual['struck'][number];

const textOf = (report: CloneExplanation, { side, start, end }: Struck): string =>
  report[side]?.source.slice(start, end) ?? '';

function quote(report: CloneExplanation, span: Struck): string {
  const text = textOf(report, span).replace(/\s+/g, ' ');
  return plain(
    `${sideName(span.side)}:${span.location.startLine}  ${text.length > 70 ? `${text.slice(0, 69)}…` : text}`,
  );
}

function formatTrial(report: CloneExplanation, trial: Counterfactual): string {
  const { removed, scope, segments, struck, score, flipped } = trial;
  const [first] = struck;
  const whyIntact = segments.length > 0 ? ' (none can go without the code around it)' : ' (there are none)';
  const isSet = removed === 'similarities' || removed === 'differences';
  const what = isSet || !first ? `${scope} ${removed}${first ? '' : whyIntact}` : quote(report, first);
  return `  ${score.toFixed(2)}  ${flipped ? styled('yellow', 'flips') : 'holds'}  ${what}`;
}

/** Each line has the label of its statement. A part with another label is underlined beneath it. */
function formatFunction(report: CloneExplanation, side: Side): string {
  const compared = report[side];
  if (!compared) return '';
  const { name, location, source } = compared;
  const margin = (location.startColumn ?? 1) - 1;
  const lines = source.split('\n');
  const indents = lines
    .slice(1)
    .filter((line) => line.trim() !== '')
    .map((line) => line.search(/\S/));
  const shift = Math.min(margin, ...indents);
  const width = String(location.endLine).length;
  const rows = lines.flatMap((whole, index) => {
    const line = location.startLine + index;
    const text = index === 0 ? whole : whole.slice(shift);
    const here = report.segments.filter(
      (each) => each.side === side && each.location.startLine <= line && line <= each.location.endLine,
    );
    const [main] = here;
    const starting = here.filter((each) => each.location.startLine === line && each.effect);
    const effect =
      starting.length > 0
        ? signed(
            starting.reduce((sum, each) => sum + (each.effect ?? 0), 0),
            2,
          )
        : '';
    const gutter = `${String(line).padStart(width + 2)} ${(main ? signed(main.value) : '').padStart(2)} ${effect.padStart(5)}  `;
    const offset = index === 0 ? margin : shift;
    const marks = here
      .filter(({ value, start, end }) => value !== main?.value && /[^\s,;]/.test(source.slice(start, end)))
      .map((each) => underline(each, line, text, offset));
    const code = main ? styled(main.value > 0 ? 'green' : 'red', text) : plain(text);
    return [(gutter + code).trimEnd(), ...marks.map((mark) => ' '.repeat(gutter.length) + mark)];
  });
  return [styled('bold', `${sideName(side)}  ${name}  ${location.file}:${location.startLine}`), ...rows].join('\n');
}

function underline({ location, value }: ReportedSegment, line: number, text: string, offset: number): string {
  const from = location.startLine === line ? (location.startColumn ?? 1) - 1 - offset : text.search(/\S|$/);
  const to = location.endLine === line ? (location.endColumn ?? 1) - 1 - offset : text.length;
  const blank = text.slice(0, from).replace(/[^\t]/g, ' ');
  return blank + styled(value > 0 ? 'green' : 'red', `${'^'.repeat(Math.max(1, to - from))} ${signed(value)}`);
}
