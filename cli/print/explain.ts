import type { Location } from '../../engine/reports/common';
import type { Cause, ExplainReport, Hypothesis, Suspect } from '../../engine/reports/explain';
import { causeName, partingLine, suiteHeadline, whatBrokeIt } from '../../engine/reports/explain-wording';
import type { Investigation, ModelExplanation, ToolCallRecord } from '../../engine/reports/investigation';
import { plural } from '../../engine/reports/view-wording';
import { formatChain, formatWarnings } from './chain';
import { indent, percent, plain, styled } from './text';

const suspectsListed = 5;
const testsListed = 5;
const at = ({ file, startLine }: Location) => `${file}:${startLine}`;

export function formatExplanation(report: ExplainReport): string {
  const { outcome, causes, suspects, environment } = report;
  const colour = outcome === 'passed' ? 'green' : outcome === 'failed' ? 'red' : 'yellow';
  const headline = causes?.length ? `${suiteHeadline(report)}.` : report.explanation;
  const sections = [
    `${styled(colour, outcome.toUpperCase().replace('-', ' '))}  ${plain(headline)}`,
    ...(causes ? causes.map(formatCause) : formatFindings(report)),
  ];
  const footer = [
    ...report.notes.map((note) => `Note: ${note}`),
    ...(environment?.framework
      ? [
          `Ran with ${environment.framework} on ${environment.runtime} ` +
            `(${environment.path}, found by ${environment.foundBy}), ` +
            `from ${environment.folder}${environment.envFile ? `, with ${environment.envFile}` : ''}`,
        ]
      : []),
    ...(suspects.length > 0
      ? [
          `Produced by ${report.producedBy.length > 1 ? report.producedBy.join(' and ') : 'the ranker, with no language model'}.`,
        ]
      : []),
  ];
  return [...sections, ...(footer.length > 0 ? [styled('dim', footer.join('\n'))] : [])].join('\n\n');
}

function formatFindings(report: Cause): string[] {
  const { failure, history, hypotheses, suspects, investigation } = report;
  const sections: string[] = [];
  if (failure) {
    const frames = failure.stack.slice(-6).map(({ name, location, code }) => `${at(location)} in ${name}: ${code}`);
    const message = `${failure.type}: ${failure.message}`
      .split('\n')
      .slice(0, 8)
      .map((line) => line.slice(0, 300));
    sections.push(section('Failure (observed)', plain([...frames, ...message].join('\n'))));
  }
  const broke = whatBrokeIt(report);
  if (history && broke) {
    const rows = [broke, `The test passes without ${history.hunks.slice(0, 8).map(at).join(', ')}.`];
    sections.push(
      section(
        'History (observed)',
        plain([...rows, ...(history.parting ? [partingLine(history.parting)] : [])].join('\n')),
      ),
    );
  }
  if (report.warnings) sections.push(section('Warnings (observed)', formatWarnings(report.warnings)));
  if (report.chain) sections.push(section('Chain of cause (observed)', formatChain(report.chain)));
  for (const hypothesis of hypotheses) {
    const suspect = suspects[hypothesis.suspect];
    if (suspect) sections.push(formatHypothesis(hypothesis.suspect + 1, hypothesis, suspect));
  }
  if (suspects.length > 0) {
    const rows = suspects
      .slice(0, suspectsListed)
      .map(
        ({ name, location, score, confirmed }) =>
          `${percent(score).padStart(4)}  ${name}  ${at(location)}${confirmed ? '  confirmed' : ''}`,
      );
    sections.push(section(`Ranking (predicted; confidence ${percent(report.confidence)})`, plain(rows.join('\n'))));
  }
  if (investigation) sections.push(formatInvestigation(investigation));
  return sections;
}

/** A cause is told by its first hypothesis alone. Its `rerun` gives the rest. */
function formatCause(cause: Cause, index: number): string {
  const { tests, explanation } = cause;
  const ids = tests.slice(0, testsListed).map(({ id }) => id);
  const more = tests.length > testsListed ? [`and ${tests.length - testsListed} more`] : [];
  const body = [
    plain([...ids, ...more].join('\n')),
    plain(explanation),
    ...formatFindings({ ...cause, hypotheses: cause.hypotheses.slice(0, 1) }),
  ];
  return section(`Cause ${index + 1}: ${causeName(cause)}, in ${plural(tests.length, 'test')}`, body.join('\n\n'));
}

const section = (title: string, body: string) => `${styled('bold', title)}\n${indent(body, 2)}`;

function formatHypothesis(
  number: number,
  hypothesis: Hypothesis,
  { name, calls, evidence, fix, confirmed }: Suspect,
): string {
  const row = (label: string, text: string) => `${label.padEnd(11)}${indent(text, 11).trimStart()}`;
  const values = [...(calls[0]?.arguments ?? []), ...(calls[0]?.locals ?? [])].map(
    (each) => `${each.name} = ${each.value}  (line ${each.line})`,
  );
  const reasons = evidence.filter(
    ({ kind, origin }) => origin === 'observed' && kind !== 'values' && kind !== 'experiment',
  );
  const rows = [
    row('What', plain(hypothesis.what)),
    row('Where', plain(`${at(hypothesis.where)}  ${hypothesis.code}`)),
    ...(values.length > 0 ? [row('Values', plain(values.slice(0, 8).join('\n')))] : []),
    ...(reasons.length > 0 ? [row('Evidence', plain(reasons.map(({ text }) => text).join('\n')))] : []),
    row('Experiment', plain(hypothesis.confirmation)),
    ...(fix ? [row(confirmed ? 'Fix' : 'Edit', fix.diff.trimEnd().split('\n').map(formatDiffLine).join('\n'))] : []),
    ...(hypothesis.modelExplanation ? [row('Model says', formatModelText(hypothesis.modelExplanation))] : []),
  ];
  return section(`${number}. ${name} (${confirmed ? 'confirmed' : 'not confirmed'})`, rows.join('\n'));
}

const formatDiffLine = (line: string) =>
  line.startsWith('+') ? styled('green', line) : line.startsWith('-') ? styled('red', line) : plain(line);

function formatModelText({ text, claims }: ModelExplanation): string {
  const doubts = claims
    .filter(({ status }) => status !== 'holds')
    .map(({ start, end, status, reason }) =>
      styled('yellow', `! "${text.slice(start, end)}" is ${status}. ${reason ?? ''}`),
    );
  return [plain(text), ...doubts].join('\n');
}

export const formatToolCall = ({ run, tool, subject, ok }: ToolCallRecord): string =>
  plain(`run ${run}: ${tool}(${subject.split('\n')[0]})${ok ? '' : ', which failed'}`);

function formatInvestigation({
  model,
  runsFinished,
  runsPlanned,
  trail,
  tokens,
  agreement,
  notices,
  failure,
}: Investigation): string {
  const agreed = agreement === undefined ? '' : `, ${percent(agreement)} agreement`;
  const spent = tokens.prompt + tokens.completion;
  const summary = `${runsFinished} of ${runsPlanned} runs, ${trail.length} tool calls, ${spent} tokens${agreed}.`;
  return section(
    `Model: ${model}`,
    plain([summary, ...notices, ...(failure ? [`It added nothing. ${failure}`] : [])].join('\n')),
  );
}
