import type { CheckReport, FunctionVerdict } from '../reports/check';
import type { ClonesReport } from '../reports/clones';
import type { Location, Problem } from '../reports/common';
import type { ExplainReport } from '../reports/explain';
import type { OraclesReport } from '../reports/oracles';
import type { FragmentRun, RunReport } from '../reports/run';
import type { ToolResult } from './tools';

type Line = string | false | undefined;

/** An agent pays for every token, so a brief leads with what to act on and stops early. */
const mostCharacters = 6000;
const longestLine = 300;

export const refusal = (problem: Problem | undefined): ToolResult => ({
  text: problem ? `${problem.cause} ${problem.cure}`.slice(0, mostCharacters) : 'Nothing ran.',
  isError: true,
});

export function briefExplanation(report: ExplainReport): ToolResult {
  if (report.outcome === 'not-run') return refusal(report.problem);
  const { failure, problem } = report;
  const hypotheses = report.hypotheses.flatMap((hypothesis, index) => {
    const suspect = report.suspects[hypothesis.suspect];
    if (!suspect || !isWithin(suspect.location)) return [];
    const standing = suspect.confirmed ? 'confirmed by experiment' : `predicted, ${Math.round(suspect.score * 100)}%`;
    return [
      `${index + 1}. ${suspect.name} (${standing}) at ${at(hypothesis.where)}: ${hypothesis.code}`,
      `   Observed: ${hypothesis.what}`,
      `   ${hypothesis.confirmation}`,
      suspect.fix?.diff,
    ];
  });
  const failed = report.tests.filter(({ status }) => status === 'failed').map(({ id }) => id);
  return answer([
    `Outcome: ${report.outcome}.${failed.length > 0 ? ` ${some(failed, 3)}` : ''}`,
    failure && `${failure.type}: ${failure.message.split('\n').slice(0, 4).join('\n')}`,
    problem && `${problem.cause} ${problem.cure}`,
    report.testLooksWrong && `The test itself looks wrong: ${report.testLooksWrong}`,
    ...hypotheses,
  ]);
}

export function briefRun(report: RunReport): ToolResult {
  if (report.outcome === 'not-run') return refusal(report.problem);
  const { executable, executed } = report.coverage;
  const missed = executable.filter((line) => !executed.includes(line)).map(String);
  return answer([
    `${executed.length} of ${executable.length} lines completed in some run.`,
    missed.length > 0 && `Never completed: ${some(missed, 20)}.`,
    ...report.runs.slice(0, 3).flatMap(describeRun),
    ...report.notices,
  ]);
}

function describeRun(run: FragmentRun, index: number): Line[] {
  const ending = run.exception ? `${run.exception.type}: ${run.exception.message}` : run.detail;
  const row = (title: string, items: string[]) => items.length > 0 && `   ${title}: ${some(items, 10, '; ')}`;
  return [
    `Run ${index + 1}${run.called ? `, calling ${run.called}` : ''}: ${run.outcome} ${ending ?? ''}${run.line ? ` at line ${run.line}` : ''}`,
    row(
      run.test ? `Given by ${run.test}` : 'Invented',
      run.injected.map(({ key, value }) => `${key} = ${value}`),
    ),
    row(
      'Computed',
      run.computed.map(({ line, name, value }) => `${name || `line ${line}`} = ${value}`),
    ),
    row(
      'Recorded, not done',
      run.effects.map(({ text }) => text),
    ),
    row('Output', run.output.split('\n').filter(Boolean)),
  ];
}

export function briefCheck(report: CheckReport): ToolResult {
  if (report.outcome === 'not-run') return refusal(report.problem);
  if (report.files.length === 0) {
    return answer([`No file that can be checked differs from ${report.baseline}.`, ...report.notices]);
  }
  const having = (verdict: string) => report.functions.filter((each) => each.verdict === verdict);
  const preserved = having('preserved').map(({ name }) => name);
  return answer([
    `Verdict against ${report.baseline}: ${report.verdict}.`,
    ...report.notices,
    ...[...having('changed'), ...having('inconclusive')].flatMap(describeVerdict),
    preserved.length > 0 && `Likely preserved, as no run showed a difference: ${some(preserved, 20)}.`,
    ...report.files.map(({ file, reason, problem }) =>
      problem ? `${problem.cause} ${problem.cure}` : reason && `${file}: ${reason}`,
    ),
  ]);
}

function describeVerdict({ name, location, line, verdict, reason, witness, signature }: FunctionVerdict): Line[] {
  const inputs = witness?.inputs.map((input) => `${input.name} = ${input.value}`) ?? [];
  return [
    `${name} at ${at({ ...location, startLine: line ?? location.startLine })} is ${verdict}: ${reason}`,
    witness &&
      `   ${witness.call ? `${witness.call}, with` : 'With'} ${witness.source} inputs: ${some(inputs, 10, '; ') || 'none'}`,
    witness && `   Old ${witness.old.summary}; new ${witness.new.summary}`,
    signature && `   Signature: ${signature.old} is now ${signature.new}`,
  ];
}

export function briefOracles(report: OraclesReport): ToolResult {
  if (report.outcome === 'not-run') return refusal(report.problem);
  const violations = ({ oracles }: OraclesReport['functions'][number]) =>
    oracles.filter(({ status }) => status === 'violated').length;
  const functions = [...report.functions].sort((a, b) => violations(b) - violations(a));
  const all = functions.flatMap(({ oracles }) => oracles);
  const violated = all.filter(({ status }) => status === 'violated').length;
  return answer([
    `Assertions predicted from doc comments: ${all.length}. ${report.verified ? `Violated by the code: ${violated}.` : 'None was checked by running.'}`,
    ...functions.flatMap(({ name, location, oracles }) => [
      `${name} at ${at(location)}`,
      ...oracles.flatMap(({ kind, exception, expression, status, input, observed, calls, reason, sentence }) => [
        `   ${kind === 'throws' ? `throws ${exception} if` : `${kind}:`} ${expression}`,
        status === 'violated' && `      VIOLATED: ${input} ${observed}, but the documentation says "${sentence}"`,
        status === 'holds' && `      holds in ${calls} calls`,
        status === 'unchecked' && reason && `      unchecked: ${reason}`,
      ]),
    ]),
    ...report.notices,
  ]);
}

export function briefClones(report: ClonesReport): ToolResult {
  if (report.outcome === 'not-run') return refusal(report.problem);
  const groups = report.groups
    .map((group) => ({ ...group, members: group.members.filter(({ location }) => isWithin(location)) }))
    .filter(({ members }) => members.length > 1);
  return answer([
    `Clone groups among ${report.scanned.functions} functions${report.base ? `, new since ${report.base}` : ''}: ${groups.length}.`,
    ...groups.flatMap(({ type, score, members }) => [
      `${type}, score ${score.toFixed(2)}:`,
      ...members
        .slice(0, 6)
        .map(({ name, location, isNew }) => `   ${name} at ${at(location)}${isNew ? ' (new)' : ''}`),
      members.length > 6 && `   and ${members.length - 6} more`,
    ]),
    ...report.warnings.map(({ cause, cure }) => `${cause} ${cure}`),
  ]);
}

const at = ({ file, startLine }: Location) => `${file}:${startLine}`;

/** A test may reach code elsewhere in its repository, which a confined agent is not to see. */
const isWithin = ({ file }: Location) => !file.startsWith('../');

function some(items: string[], most: number, between = ', '): string {
  const rest = items.length > most ? [`and ${items.length - most} more`] : [];
  return [...items.slice(0, most), ...rest].join(between);
}

function answer(parts: Line[]): ToolResult {
  const lines = parts
    .flatMap((part) => (part ? part.trimEnd().split('\n') : []))
    .map((line) => (line.length > longestLine ? `${line.slice(0, longestLine)}…` : line));
  let length = 0;
  const kept = lines.filter((line) => {
    length += line.length + 1;
    return length <= mostCharacters;
  });
  const left = lines.length - kept.length;
  if (left > 0) kept.push(`${left} more lines are left out. Ask about fewer files to see them.`);
  return { text: kept.join('\n'), isError: false };
}
