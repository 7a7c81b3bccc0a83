import { type FailedResult, idToRerun, runListed, secondsFor } from '../../../experiments/checks/test-results';
import type { TestRig } from '../../../experiments/checks/test-rig';
import { clip } from '../../../reports/clip';
import type { Parting, RecordedCall } from '../../../reports/explain';
import { ownName, type Unit } from '../evidence/function-index';
import type { GatheredEvidence } from '../evidence/gathered-evidence';
import type { RankedSuspect } from '../evidence/rank-suspects';
import type { TestProject } from '../evidence/test-project';
import { type Change, undone } from './changes';

const mostWatched = 6;

interface Runs {
  project: TestProject;
  evidence: GatheredEvidence;
  rig: TestRig;
  target: FailedResult;
  changes: Change[];
}

/**
 * Where the failing run and the passing one first part: in the innermost watched call that both begin with the same
 * arguments, the first variable, branch or result that differs.
 */
export async function findParting(runs: Runs, suspects: RankedSuspect[]): Promise<Parting | undefined> {
  const { project, evidence, rig, target, changes } = runs;
  if (target.failure.phase === 'import') return undefined;
  const isChanged = ({ unit }: RankedSuspect) => Number(changes.some(({ units }) => units.includes(unit)));
  const watched = suspects
    .filter(({ unit, failed }) => !unit.topLevel && failed.includes(target))
    .toSorted((a, b) => isChanged(b) - isChanged(a))
    .slice(0, mostWatched)
    .sort((a, b) => isChanged(b) - isChanged(a) || (b.reach?.depth ?? 0) - (a.reach?.depth ?? 0))
    .map(({ unit }) => unit);
  if (watched.length === 0) return undefined;

  const record = (undos: Change[]) => {
    const watch = watched.map(({ path, name, location }) => ({
      file: path,
      name: ownName(name),
      startLine: earlierLine(undos, path, location.startLine),
      endLine: earlierLine(undos, path, location.endLine + 1) - 1,
      calls:
        target.reached?.find(({ file, line }) => project.functions.functionAt(file, line)?.name === name)?.calls ?? 0,
    }));
    const run = { record: 'values', watch, testSeconds: secondsFor(target, rig.testSeconds) } as const;
    const ids = [idToRerun(target)];
    const opening = { files: [evidence.fileOf(target)], overlay: undone(project, undos), expected: { ...run, ids } };
    return rig.inSession(opening, async (session) => {
      const results = ids[0] === target.testId ? await runListed(session, ids, run) : await session.run(ids, run);
      return results.find(({ id }) => id === target.id)?.calls ?? [];
    });
  };
  // Values that were recorded already are those of the first failing test to reach the function.
  const isRecorded = target === evidence.failing[0] && evidence.calls.has(watched[0] as Unit);
  const now = isRecorded ? watched.map((unit) => evidence.calls.get(unit) ?? []) : await record([]);
  const before = await record(changes);
  for (const [index, unit] of watched.entries()) {
    const earlier = (before[index] ?? []).toReversed();
    for (const call of (now[index] ?? []).toReversed()) {
      const at = earlier.findIndex((other) => argumentsOf(other) === argumentsOf(call));
      const [twin] = at < 0 ? [] : earlier.splice(at, 1);
      const parting = twin && firstDifference(runs, unit, call, twin);
      if (parting) return parting;
    }
  }
  return undefined;
}

/** The line that a present one stands on once the changes are taken back. */
function earlierLine(changes: Change[], path: string, line: number): number {
  const above = changes.filter((change) => change.path === path && change.hunk.endLine < line);
  return above.reduce((shifted, { hunk }) => shifted + hunk.earlierLines.length - hunk.length, line);
}

/** Addresses, ids and times differ between any two runs. */
const steady = (value: string) =>
  value
    .replace(/0x[\da-f]+|@[\da-f]{5,}|[\da-f-]{32,}|\d{9,}|\d+[:,] ?\d+[:,] ?[\d.]+[Z+]/gi, '')
    // Only a time that was read from a clock has a fraction of a second.
    .replace(/datetime\((\d+, ){6}\d+|\d\d:\d\d:\d\d\.\d+/g, '');

/** A long value is cut short, and a time with more digits moves the cut. */
function isAlike(one: string, other: string): boolean {
  const [a, b] = [steady(one), steady(other)];
  const shared = Math.min(a.length, b.length) - 1;
  return a.endsWith('…') && b.endsWith('…') ? a.slice(0, shared) === b.slice(0, shared) : a === b;
}

const argumentsOf = (call: RecordedCall) => steady(call.arguments.map(({ value }) => value).join('\0'));

const endOf = ({ exit }: RecordedCall) =>
  exit.kind === 'running' ? 'was still running' : `${exit.kind} ${exit.value}`;

function firstDifference(
  { project, changes }: Runs,
  unit: Unit,
  now: RecordedCall,
  before: RecordedCall,
): Parting | undefined {
  const { path } = unit;
  const own = changes.filter((change) => change.path === path);
  const isRewritten = (line: number) => own.some(({ hunk }) => hunk.startLine <= line && line <= hunk.endLine);
  const variables = now.locals.flatMap(({ name, value, line }) => {
    const earlier = before.locals.find((other) => other.name === name)?.value;
    if (earlier === undefined || isAlike(earlier, value)) return [];
    return { line, now: `${name} = ${value}`, before: `${name} = ${earlier}` };
  });
  const hasRun = (call: RecordedCall, line: number) => call.lines?.includes(line);
  const { startLine, endLine } = unit.location;
  const branches = Array.from({ length: endLine - startLine + 1 }, (_, at) => startLine + at).flatMap((line) => {
    const [runs, ran] = [hasRun(now, line), hasRun(before, earlierLine(own, path, line))];
    if (isRewritten(line) || runs === undefined || ran === undefined || runs === ran) return [];
    const code = clip(project.functions.textAt(path, line).trim(), 80);
    return { line, now: `${runs ? 'runs' : 'skips'} ${code}`, before: `${ran ? 'ran' : 'skipped'} it` };
  });
  const ending = { line: now.exit.line, now: endOf(now), before: endOf(before) };
  const endings = steady(ending.now) === steady(ending.before) ? [] : [ending];
  const [first] = [...variables, ...branches, ...endings].sort((a, b) => a.line - b.line);
  if (!first) return undefined;
  const location = project.workspace.locate(path, Math.max(startLine, first.line));
  return { function: unit.name, location, now: clip(first.now, 200), before: clip(first.before, 200) };
}
