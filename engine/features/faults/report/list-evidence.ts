import type { Evidence, Fix, RecordedCall } from '../../../reports/explain';
import { lineSuspicion } from '../confirmation/plan-edits';
import type { Dossier } from '../evidence/dossier';
import type { Lead } from '../evidence/leads';
import type { Regression } from '../history/regression';
import type { CaseState } from './case-state';
import type { Placed } from './final-order';
import { count, describeCall, describeLooseEnd, describeRegression, describeTally } from './wording';

const leastShareListed = 0.25;

/** The reasons for suspecting a function, the weightiest first. */
export function listEvidence(
  { lab, dossier, experiments, findings }: CaseState,
  { lead, share, fix, regression }: Placed,
): Evidence[] {
  const { unit, signals, reach, hunks } = lead;
  const evidence: Evidence[] = [];
  const observed = (kind: Evidence['kind'], text: string, line?: number) =>
    evidence.push({
      kind,
      origin: 'observed',
      text,
      location: line ? lab.workspace.locate(unit.path, line) : undefined,
    });

  const tally = describeTally(experiments?.tallies.get(unit), dossier.failing.length > 1);
  if (tally && fix) observed('experiment', tally, fix.edit.location.startLine);
  if (regression) {
    const [line] = changedLines(regression, lead);
    observed(
      'change',
      `${describeRegression(regression)} ${line ? 'This is among what it changed.' : 'It brought this code.'}`,
      line,
    );
  } else if (hunks[0]) observed('change', 'It has an uncommitted change.', hunks[0].startLine);
  if (lead.isOrigin) observed('chain', 'The failure depends on its value.');
  if (lead.readBy) observed('call', `\`${lead.readBy.reader.unit.name}\` reads it, on a line that the test ran.`);
  if (lead.refusedCall)
    observed('call', 'It does not take the arguments that it was called with.', unit.location.startLine);
  for (const end of (lead.looseEnds ?? []).filter(({ share }) => share >= leastShareListed).slice(0, 2)) {
    if (end.kind !== 'dropped' || !lead.refusedCall) observed('wiring', describeLooseEnd(end));
  }
  if (lead.warning) observed('chain', `The run warned of it: ${lead.warning.text}`, lead.warning.line);
  const { voidLine, computes } = lead.inSlice ?? {};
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
  else if (reach?.onlyInFixtures && dossier.failing[0]?.failure.phase !== 'import')
    observed('call', "It runs in the test's fixtures.");

  const total = (status: string) => dossier.all.filter((result) => result.status === status).length;
  if (!unit.topLevel && total('passed') + total('failed') > 1) {
    observed(
      'spectrum',
      `It is run by ${lead.failed.length} of ${count(total('failed'), 'failing test')} and ${lead.passed.length} of ${total('passed')} passing.`,
    );
  }
  const avoided = [...lead.lines]
    .filter(([, { passed }]) => passed === 0)
    .map(([line]) => line)
    .sort((a, b) => a - b);
  if (!unit.topLevel && lead.passed.length > 0 && avoided.length > 0) {
    const listed = avoided.slice(0, 6).join(', ') + (avoided.length > 6 ? ', …' : '');
    observed('spectrum', `No passing test runs its ${avoided.length === 1 ? 'line' : 'lines'} ${listed}.`, avoided[0]);
  }
  const [call] = tellingCalls(dossier, lead, fix);
  if (call) observed('values', describeCall(unit.name, call), call.exit.line);
  if (signals.testNameWords.length > 0)
    observed('name', `Its name shares "${signals.testNameWords.join('", "')}" with the test's.`);
  if (tally && !fix) observed('experiment', tally);
  if (share > 0 && findings) {
    evidence.push({
      kind: 'votes',
      origin: 'model',
      text: `${findings.investigation.model} gave it ${Math.round(share * 100)}% of its votes.`,
    });
  }
  if (lead.probability === 0) return evidence;
  evidence.push({
    kind: 'ranker',
    origin: 'predicted',
    text: `From the runs alone, the ranker gives it ${Math.round(lead.probability * 100)}%.`,
  });
  return evidence;
}

/** A function's recorded calls: first those that ran the mended or the most suspect line, and of those the latest. */
export function tellingCalls(dossier: Dossier, lead: Lead, fix: Fix | undefined): RecordedCall[] {
  const { startLine = 0, endLine = 0 } = fix?.edit.location ?? {};
  const weightOf = (line: number) => (startLine <= line && line <= endLine ? 2 : lineSuspicion(lead, line));
  const interest = ({ lines = [] }: RecordedCall) => Math.max(0, ...lines.map(weightOf));
  return (dossier.calls.get(lead.unit) ?? []).toSorted((a, b) => interest(b) - interest(a));
}

const changedLines = ({ changes }: Regression, { unit }: Lead) =>
  changes.flatMap(({ units, hunk }) => (units.includes(unit) ? Math.max(unit.location.startLine, hunk.startLine) : []));

/** The line of a function that the user should look at first. */
export function focusLine({ dossier }: CaseState, { lead, fix, regression }: Placed): number {
  const { startLine } = lead.unit.location;
  const exitLine = tellingCalls(dossier, lead, fix)[0]?.exit.line;
  const weight = (line: number) =>
    lineSuspicion(lead, line) + (lead.inSlice?.lines.has(line) ? 0.02 : 0) + (line === exitLine ? 0.01 : 0);
  const [mostSuspect] = [...lead.lines.keys()].sort((a, b) => weight(b) - weight(a) || b - a);
  const changed = lead.hunks[0] && Math.max(startLine, lead.hunks[0].startLine);
  return (
    (regression && fix?.source !== 'mutation' ? changedLines(regression, lead)[0] : undefined) ??
    fix?.edit.location.startLine ??
    changed ??
    lead.warning?.line ??
    lead.inSlice?.voidLine ??
    (lead.refusedCall ? startLine : undefined) ??
    lead.signals.stack?.line ??
    mostSuspect ??
    startLine
  );
}
