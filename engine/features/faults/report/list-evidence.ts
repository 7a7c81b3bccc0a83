import type { Evidence, Fix, RecordedCall } from '../../../reports/explain';
import { lineSuspicion } from '../confirmation/plan-edits';
import type { GatheredEvidence } from '../evidence/gathered-evidence';
import type { RankedSuspect } from '../evidence/rank-suspects';
import type { Regression } from '../history/regression';
import type { CaseState } from './case-state';
import type { Placed } from './final-order';
import { count, describeCall, describeLooseEnd, describeRegression, describeTally } from './wording';

const leastShareListed = 0.25;

/** The reasons for suspecting a function, the weightiest first. */
export function listEvidence(
  { project, evidence, experiments, findings }: CaseState,
  { suspect, share, fix, regression }: Placed,
): Evidence[] {
  const { unit, signals, reach, hunks } = suspect;
  const items: Evidence[] = [];
  const observed = (kind: Evidence['kind'], text: string, line?: number) =>
    items.push({
      kind,
      origin: 'observed',
      text,
      location: line ? project.workspace.locate(unit.path, line) : undefined,
    });

  const tally = describeTally(experiments?.tallies.get(unit), evidence.failing.length > 1);
  if (tally && fix) observed('experiment', tally, fix.edit.location.startLine);
  if (regression) {
    const [line] = changedLines(regression, suspect);
    observed(
      'change',
      `${describeRegression(regression)} ${line ? 'This is among what it changed.' : 'It brought this code.'}`,
      line,
    );
  } else if (hunks[0]) observed('change', 'It has an uncommitted change.', hunks[0].startLine);
  if (suspect.isOrigin) observed('chain', 'The failure depends on its value.');
  if (suspect.readBy) observed('call', `\`${suspect.readBy.reader.unit.name}\` names it, on a line that the test ran.`);
  if (suspect.refusedCall)
    observed('call', 'It does not take the arguments that it was called with.', unit.location.startLine);
  for (const end of (suspect.looseEnds ?? []).filter(({ share }) => share >= leastShareListed).slice(0, 2)) {
    if (end.kind !== 'dropped' || !suspect.refusedCall) observed('wiring', describeLooseEnd(end));
  }
  for (const { kind, text, line, share: blame } of (suspect.slips ?? []).slice(0, 3)) {
    const isListed = kind === 'unused' && suspect.looseEnds?.some((end) => end.kind === kind);
    if (blame >= leastShareListed && !isListed) observed('wiring', text, line);
  }
  if (suspect.warning) observed('chain', `The run warned of it: ${suspect.warning.text}`, suspect.warning.line);
  const { voidLine, computes } = suspect.inSlice ?? {};
  if (voidLine)
    observed(
      'chain',
      `The null, missing value or NaN that reaches the failure first arises at line ${voidLine}.`,
      voidLine,
    );
  else if (computes && !signals.stack) observed('chain', 'The failure depends on what it computed or decided.');
  if (signals.stack) {
    const { position, line } = signals.stack;
    observed(
      'stack',
      position === 0
        ? `The failure arose in it, at line ${line}.`
        : `It is on the failing stack, ${count(position, 'call')} above the failure.`,
      line,
    );
  }
  if (reach?.depth === 1 && reach.duringFailure) observed('call', "The test's failing line calls it.");
  else if (reach?.allNew) observed('call', "It runs only during the test's failing line.");
  else if (reach?.onlyInFixtures && evidence.failing[0]?.failure.phase !== 'import')
    observed('call', "It runs in the test's fixtures.");

  const total = (status: string) => evidence.all.filter((result) => result.status === status).length;
  if (!unit.topLevel && total('passed') + total('failed') > 1) {
    observed(
      'spectrum',
      `It is run by ${suspect.failed.length} of ${count(total('failed'), 'failing test')} and ${suspect.passed.length} of ${total('passed')} passing.`,
    );
  }
  const avoided = [...suspect.lines]
    .filter(([, { passed }]) => passed === 0)
    .map(([line]) => line)
    .sort((a, b) => a - b);
  if (!unit.topLevel && suspect.passed.length > 0 && avoided.length > 0) {
    const listed = avoided.slice(0, 6).join(', ') + (avoided.length > 6 ? ', …' : '');
    observed('spectrum', `No passing test runs its ${avoided.length === 1 ? 'line' : 'lines'} ${listed}.`, avoided[0]);
  }
  const [call] = tellingCalls(evidence, suspect, fix);
  if (call) observed('values', describeCall(unit.name, call), call.exit.line);
  if (signals.testNameWords.length > 0)
    observed('name', `Its name shares "${signals.testNameWords.join('", "')}" with the test's.`);
  if (tally && !fix) observed('experiment', tally);
  if (share > 0 && findings) {
    items.push({
      kind: 'votes',
      origin: 'model',
      text: `${findings.investigation.model} gave it ${Math.round(share * 100)}% of its votes.`,
    });
  }
  if (suspect.probability === 0) return items;
  items.push({
    kind: 'ranker',
    origin: 'predicted',
    text: `From the runs alone, the ranker gives it ${Math.round(suspect.probability * 100)}%.`,
  });
  return items;
}

/** A function's recorded calls: first those that ran the mended or the most suspect line, and of those the latest. */
export function tellingCalls(evidence: GatheredEvidence, suspect: RankedSuspect, fix: Fix | undefined): RecordedCall[] {
  const { startLine = 0, endLine = 0 } = fix?.edit.location ?? {};
  const weightOf = (line: number) => (startLine <= line && line <= endLine ? 2 : lineSuspicion(suspect, line));
  const interest = ({ lines = [] }: RecordedCall) => Math.max(0, ...lines.map(weightOf));
  return (evidence.calls.get(suspect.unit) ?? []).toSorted((a, b) => interest(b) - interest(a));
}

const changedLines = ({ changes }: Regression, { unit }: RankedSuspect) =>
  changes.flatMap(({ units, hunk }) => (units.includes(unit) ? Math.max(unit.location.startLine, hunk.startLine) : []));

/** The line of a function that the user should look at first. */
export function focusLine({ evidence }: CaseState, { suspect, fix, regression }: Placed): number {
  const { startLine } = suspect.unit.location;
  const exitLine = tellingCalls(evidence, suspect, fix)[0]?.exit.line;
  const weight = (line: number) =>
    lineSuspicion(suspect, line) + (suspect.inSlice?.lines.has(line) ? 0.02 : 0) + (line === exitLine ? 0.01 : 0);
  const [mostSuspect] = [...suspect.lines.keys()].sort((a, b) => weight(b) - weight(a) || b - a);
  const changed = suspect.hunks[0] && Math.max(startLine, suspect.hunks[0].startLine);
  return (
    (regression && fix?.source !== 'mutation' ? changedLines(regression, suspect)[0] : undefined) ??
    fix?.edit.location.startLine ??
    changed ??
    suspect.warning?.line ??
    suspect.slips?.find(({ mend }) => mend)?.line ??
    suspect.inSlice?.voidLine ??
    (suspect.refusedCall ? startLine : undefined) ??
    suspect.signals.stack?.line ??
    mostSuspect ??
    startLine
  );
}
