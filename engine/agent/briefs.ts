import { type Chain, describeBridge, describeTurn } from '../reports/chain';
import type { CheckReport, FunctionVerdict, WitnessTest } from '../reports/check';
import { clip } from '../reports/clip';
import type { CloneEdit } from '../reports/clone-edits';
import { agreedLine, editHeadline, ranLine, typeWords, unitWords, valueWords } from '../reports/clone-wording';
import type { CloneExplanation, ClonesReport } from '../reports/clones';
import type { Location, Problem } from '../reports/common';
import type { Cause, ExplainReport } from '../reports/explain';
import { partingLine, suiteHeadline, whatBrokeIt } from '../reports/explain-wording';
import { catchesInWords, observedIn, tallyInWords } from '../reports/observed-wording';
import type { OraclesReport } from '../reports/oracles';
import type { FragmentRun, RunReport } from '../reports/run';
import { headlineOf, valueLines, whereEvaluated } from '../reports/trial-wording';
import type { EvaluationReport, FailuresReport, PatchReport } from '../reports/trials';
import { plural } from '../reports/view-wording';
import { inputLine } from '../reports/witness-wording';
import type { ToolResult } from './tools';

type Line = string | false | undefined;

/** An agent pays for every token, so a brief leads with what to act on and stops early. */
const mostCharacters = 6000;
const longestLine = 300;

export const refusal = ({ cause, cure }: Problem): ToolResult => ({
  text: `${cause} ${cure}`.slice(0, mostCharacters),
  isError: true,
});

export function briefFailures({ passed, skipped, failed, notes }: FailuresReport): string {
  const real = failed.filter(({ refused }) => !refused);
  const stopped = failed.filter(({ refused }) => refused).map(({ id }) => id);
  return answer([
    `${real.length} failed, ${passed} passed and ${skipped} skipped.`,
    stopped.length > 0 && `Containment stopped ${stopped.length} more, which may pass or fail: ${some(stopped, 3)}`,
    ...notes,
    ...real.map(
      ({ id, file, failure }) => `${id}${id.includes(file) ? '' : ` in ${file}`}\n   ${failure.split('\n')[0]}`,
    ),
  ]);
}

export const briefEvaluation = (report: EvaluationReport): string =>
  answer([whereEvaluated(report), ...report.notes, ...valueLines(report)]);

export function briefPatch(report: PatchReport): string {
  const { testsFixed, testsBroken, failures, comparison } = report;
  const describe = ({ id, failure }: PatchReport['failures'][number]) =>
    `${testsBroken.includes(id) ? 'Broken' : 'Still fails'}: ${id}\n${failure.replace(/^/gm, '   ')}`;
  return answer([
    `Outcome: ${report.outcome}. ${headlineOf(report)} No file was changed.`,
    ...report.notes,
    testsFixed.length > 0 && `Fixed: ${some(testsFixed, 3)}`,
    ...failures.map(describe),
    comparison && 'A fix changes behaviour, so see whether each difference below is one that you mean.',
    ...(comparison ? linesOfCheck({ ...comparison, notices: [] }) : []),
  ]);
}

export function briefExplanation(report: ExplainReport): string {
  if (!report.causes) return answer(linesOfCause(report));
  const causes = report.causes.flatMap((cause, index) => [
    `Cause ${index + 1}, of ${cause.tests.length} of them:`,
    ...linesOfCause({ ...cause, hypotheses: cause.hypotheses.slice(0, 1) }),
  ]);
  return answer([`${suiteHeadline(report)}.`, ...report.notes, ...causes]);
}

export const isHistoryWithin = ({ hunks, parting }: NonNullable<Cause['history']>): boolean =>
  hunks.every(isWithin) && (!parting || isWithin(parting.location));

function linesOfCause(report: Cause): Line[] {
  const { failure, problem, history } = report;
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
  return [
    `Outcome: ${report.outcome}.${failed.length > 0 ? ` ${some(failed, 3)}` : ''}`,
    failure && `${failure.type}: ${failure.message.split('\n').slice(0, 4).join('\n')}`,
    problem && `${problem.cause} ${problem.cure}`,
    report.testLooksWrong && `The test itself looks wrong: ${report.testLooksWrong}`,
    whatBrokeIt(report),
    history?.parting && isHistoryWithin(history) && partingLine(history.parting),
    ...hypotheses,
    ...(report.warnings ?? []).map(({ text, location }) => `Warning${location ? ` at ${at(location)}` : ''}: ${text}`),
    ...(report.chain ? linesOfChain(report.chain) : []),
  ];
}

function linesOfChain({ steps, turn, differences = [] }: Chain): Line[] {
  return [
    'Chain of cause, observed, from the failure back:',
    turn && describeTurn(turn),
    ...differences,
    ...steps.flatMap((step) => [
      `- ${at(step.location)}: ${step.text}${describeBridge(step) && ` (${describeBridge(step)})`}`,
      step.inputs.length > 0 && `   ${step.inputs.map(({ name, value }) => `${name} = ${value}`).join('; ')}`,
      ...(step.sql ?? []).map((each) => `   SQL: ${each}`),
    ]),
  ];
}

export function briefRun(report: RunReport): string {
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
  const calling = run.called ? `, calling ${run.called}` : '';
  const row = (title: string, items: string[]) => items.length > 0 && `   ${title}: ${some(items, 10, '; ')}`;
  return [
    `Run ${index + 1}${calling}: ${run.outcome} ${ending ?? ''}${run.line ? ` at line ${run.line}` : ''}`,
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

export const briefCheck = (report: CheckReport): string => answer(linesOfCheck(report));

function linesOfCheck(report: CheckReport): Line[] {
  if (report.problem) return [`${report.problem.cause} ${report.problem.cure}`];
  if (report.files.length === 0)
    return [`No file that can be checked differs from ${report.baseline}.`, ...report.notices];
  const having = (verdict: string) => report.functions.filter((each) => each.verdict === verdict);
  const preserved = having('preserved').map(({ name }) => name);
  return [
    `Verdict against ${report.baseline}: ${report.verdict}.`,
    ...report.notices,
    ...[...having('changed'), ...having('inconclusive')].flatMap(describeVerdict),
    preserved.length > 0 && `Likely preserved, as no run showed a difference: ${some(preserved, 20)}.`,
    ...report.files.map(({ file, reason, problem }) =>
      problem ? `${problem.cause} ${problem.cure}` : reason && `${file}: ${reason}`,
    ),
    ...(report.inputs ?? []).map((each) => `Your input ${inputLine({ ...each, call: clip(each.call, 80) })}`),
  ];
}

/** It is not cut, since a part of a test is of no use. */
export function briefTest(test: Extract<WitnessTest, { outcome: 'offered' }>, diff: string): string {
  return `This ${test.framework} test passes on the old code and fails on the new. No file was changed.\n${diff}`;
}

function describeVerdict({ name, location, line, verdict, reason, witness, signature }: FunctionVerdict): Line[] {
  const inputs = witness?.inputs.map((input) => `${input.name} = ${input.value}`) ?? [];
  return [
    `${name} at ${at({ ...location, startLine: line ?? location.startLine })} is ${verdict}: ${reason}`,
    witness?.isGiven && `   On your input ${witness.call}`,
    witness?.isGiven !== true &&
      witness &&
      `   ${witness.call ? `${witness.call}, with` : 'With'} ${witness.source} inputs: ${some(inputs, 10, '; ') || 'none'}`,
    witness && `   Old ${witness.old.summary}; new ${witness.new.summary}`,
    ...(witness?.assumes ?? []).map((assumption) => `   Assumes: ${assumption}`),
    signature && `   Signature: ${signature.old} is now ${signature.new}`,
  ];
}

export function briefOracles(report: OraclesReport): string {
  const violations = ({ oracles }: OraclesReport['functions'][number]) =>
    oracles.filter(({ status }) => status === 'violated').length;
  const functions = [...report.functions].sort((a, b) => violations(b) - violations(a));
  const all = functions.flatMap(({ oracles }) => oracles);
  const violated = all.filter(({ status }) => status === 'violated').length;
  const checking = report.verified ? `Violated by the code: ${violated}.` : 'None was checked by running.';
  return answer([
    `Assertions predicted from doc comments: ${all.length}. ${checking}`,
    ...functions.flatMap(({ name, location, oracles }) => [
      `${name} at ${at(location)}`,
      ...oracles.flatMap(({ kind, exception, expression, status, input, observed, calls, reason, sentence }) => [
        `   ${kind === 'throws' ? `throws ${exception} if` : `${kind}:`} ${expression}`,
        status === 'violated' && `      VIOLATED: ${input} ${observed}, but the documentation says "${sentence}"`,
        status === 'holds' && `      holds in ${plural(calls ?? 0, 'call')}`,
        status === 'unchecked' && reason && `      unchecked: ${reason}`,
      ]),
    ]),
    ...report.notices,
  ]);
}

/** A diff is never cut, since half of one is of no use. */
export function briefObserved(report: OraclesReport, diffs: string[]): string {
  const { functions, unobserved = [], tests = [], notices } = report;
  const summary = answer([
    `Observed assertions: ${observedIn(report).length}. They say what the code does, not what it should.`,
    ...notices,
    ...functions.flatMap(({ name, location, oracles, faults }) => [
      `${name} at ${at(location)}. ${faults ? tallyInWords(faults) : ''}`,
      ...oracles.flatMap((each) => [
        `   ${each.expression.replaceAll('\n', '\n   ')}${each.exception ? ` raises ${each.exception}` : ''}`,
        `      ${catchesInWords(each)}`,
      ]),
    ]),
    ...unobserved.map(({ name, location, reason }) => `Nothing for ${name} at ${at(location)}. ${reason}`),
  ]);
  const offered = tests.map(
    (each, index) => `These ${each.framework} tests passed three times. No file was changed.\n${diffs[index]}`,
  );
  return [summary, ...offered].join('\n');
}

export function briefAssertion({ functions }: OraclesReport): string {
  return answer(
    functions.flatMap(({ name, oracles }) =>
      oracles.map(({ status, expression, calls, input, observed }) =>
        status === 'holds'
          ? `Holds: ${expression} was true in ${plural(calls ?? 0, 'call')} of ${name}. That is evidence, and no proof.`
          : `Violated: ${expression}\n   ${input} ${observed}`,
      ),
    ),
  );
}

export function briefPair(report: CloneExplanation): string {
  const { clone, type, score, segments, confounding } = report;
  const sideLines = (side: 'a' | 'b') => {
    const own = report[side];
    const listed = segments
      .filter((each) => each.side === side)
      .map(({ value, location, start, end }) => {
        const code = own?.source.slice(start, end).replace(/\s+/g, ' ') ?? '';
        return /\w/.test(code) && `   ${location.startLine} ${valueWords[value]}: ${clip(code, 100)}`;
      });
    return own ? [`${own.name} at ${at(own.location)}`, ...listed] : [];
  };
  return answer([
    `${clone ? `Clones${type ? `: ${typeWords[type]}` : ''}` : 'Not clones'}. Predicted with score ${score.toFixed(2)}; no code was run.`,
    confounding?.note,
    ...sideLines('a'),
    ...sideLines('b'),
    ...report.warnings.map(({ cause, cure }) => `${cause} ${cure}`),
  ]);
}

export function briefCloneEdit(report: CloneEdit): string {
  const { problem, summary, notes, diff, comparison } = report;
  const told = answer([`${editHeadline(report)}.`, problem ? `${problem.cause} ${problem.cure}` : summary, ...notes]);
  // A diff that is cut short would not apply.
  return [told, diff, comparison && !comparison.problem && briefCheck(comparison)].filter(Boolean).join('\n');
}

export function briefClones(report: ClonesReport): string {
  const { groups } = report;
  return answer([
    `Clone groups among ${report.scanned.functions} functions${report.base ? `, new since ${report.base}` : ''}: ${groups.length}.`,
    ...groups.flatMap(({ id, unit, type, score, members, agreement }) => [
      `${type} ${unitWords[unit]}, score ${score.toFixed(2)}, group ${id}:`,
      ...members
        .slice(0, 6)
        .map(
          ({ name, location, isNew }) => `   ${name} at ${at(location)}-${location.endLine}${isNew ? ' (new)' : ''}`,
        ),
      members.length > 6 && `   and ${members.length - 6} more`,
      ...(agreement?.examples.map((example) => `   observed: ${agreedLine(example)}`) ?? []),
    ]),
    report.ran && ranLine(report.ran),
    ...report.drifts.map(({ edited, note }) => `${at(edited.location)}: ${note}`),
    ...report.warnings.map(({ cause, cure }) => `${cause} ${cure}`),
  ]);
}

const at = ({ file, startLine }: Location) => `${file}:${startLine}`;

/** A test may reach code elsewhere in its repository, which a confined agent is not to see. */
export const isWithin = ({ file }: Location) => !file.startsWith('../');

function some(items: string[], most: number, between = ', '): string {
  const rest = items.length > most ? [`and ${items.length - most} more`] : [];
  return [...items.slice(0, most), ...rest].join(between);
}

function answer(parts: Line[]): string {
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
  return kept.join('\n');
}
