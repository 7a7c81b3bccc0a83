import type { FragmentRun, RunReport } from '../../engine/reports/run';
import { valueSources } from '../../engine/reports/view-wording';
import { indent, plain, styled } from './text';

const mostRunsShown = 5;

/** The code with its coverage, then each run: what was invented, and what was then observed. */
export function formatRun(report: RunReport, text: string): string {
  const { location, coverage, runs, problem } = report;
  if (problem) {
    const place = report.problemLocation ? `${location.file}:${report.problemLocation.startLine}: ` : '';
    return `${styled('red', 'Not run.')} ${plain(`${place}${problem.cause}\n${problem.cure}`)}`;
  }
  const tried = `${report.runsTried} ${report.runsTried === 1 ? 'run' : 'runs'}`;
  const hidden = runs.length - mostRunsShown;
  return [
    styled(
      'bold',
      `${location.file}: ${coverage.executed.length} of ${coverage.executable.length} lines completed in ${tried}`,
    ),
    listing(report, text),
    ...runs.slice(0, mostRunsShown).map(formatOne),
    ...(hidden > 0 ? [`${hidden} more ${hidden === 1 ? 'run is' : 'runs are'} in the report that --json prints.`] : []),
    ...report.notices.map((notice) => styled('yellow', notice)),
    styled(
      'dim',
      `Values by ${valueSources(report)}; seed ${report.seed}; ${report.runtime}; ${report.sandbox ?? 'no OS sandbox'}.`,
    ),
  ].join('\n\n');
}

function listing({ location, coverage }: RunReport, text: string): string {
  const width = String(location.endLine).length;
  const lines = text.split('\n').slice(location.startLine - 1, location.endLine);
  return lines
    .map((code, index) => {
      const line = location.startLine + index;
      const missed = coverage.executable.includes(line) ? styled('red', '✗') : ' ';
      const mark = coverage.executed.includes(line) ? styled('green', '✓') : missed;
      return `${mark} ${styled('dim', String(line).padStart(width))}  ${plain(code)}`.trimEnd();
    })
    .join('\n');
}

function formatOne(run: FragmentRun, index: number): string {
  const section = (title: string, lines: string[]) =>
    lines.length > 0 ? [`  ${styled('dim', title)}`, indent(plain([...new Set(lines)].join('\n')), 4)] : [];
  const at = (line: number | undefined) => (line ? `line ${line}: ` : '');
  const origins = {
    recorded: '',
    constructed: '  (constructed)',
    predicted: '',
    model: '  (from the model)',
    pinned: '  (pinned)',
  };
  return [
    styled('bold', `Run ${index + 1}${run.called ? `, calling ${run.called},` : ''} ${ending(run)}`),
    ...section(
      run.test ? `Given by ${plain(run.test)}` : 'Invented',
      run.injected.map((each) => `${at(each.location.startLine)}${each.key} = ${each.value}${origins[each.origin]}`),
    ),
    ...section(
      'Computed',
      run.computed.map(({ line, name, value }) => `${at(line)}${name ? `${name} → ` : ''}${value}`),
    ),
    ...section(
      'Recorded, not done',
      run.effects.map(({ line, text }) => `${at(line)}${text}`),
    ),
    ...section('Output', run.output ? [run.output.trimEnd()] : []),
  ].join('\n');
}

function ending({ outcome, detail, line, exception }: FragmentRun): string {
  const where = line ? ` on line ${line}` : '';
  return {
    completed: 'completed',
    returned: `returned ${detail}${where}`,
    exited: `exited with ${detail}${where}`,
    raised: `raised ${exception?.type}${where}${exception?.message ? `: ${exception.message}` : ''}`,
    'timed-out': `was stopped${where}: ${detail}`,
    'out-of-memory': `ran out of memory${where}`,
    recursion: `recursed too deeply${where}`,
    crashed: `crashed: ${detail}`,
  }[outcome];
}
