import type { FailedResult } from '../../../experiments/checks/test-results';
import type { LineSpan } from '../../../languages/line-span';
import { machineMade } from '../../../workspace/machine-made';
import type { FailingTest } from '../case-file';
import { markCauses } from '../chain/mark-causes';
import type { Dossier } from './dossier';
import type { Unit } from './function-index';
import type { Lab } from './lab';
import { markLooseEnds } from './loose-ends';
import type { Trail } from './trail-marks';

/** The test's own function, and the statement in it that failed. */
export function locateTest(
  lab: Lab,
  dossier: Dossier,
  failed: FailedResult,
): { unit?: Unit; line?: number; statement?: LineSpan } {
  const { definition } = dossier.tests.get(failed.testId) ?? {};
  const unit = definition && lab.functions.functionAt(definition.file, definition.line);
  const inUnit = ({ file, line }: { file: string; line: number }) =>
    file === unit?.path && unit.location.startLine <= line && line <= unit.location.endLine;
  const line = failed.failure.stack.find(inUnit)?.line;
  return { unit, line, statement: unit && line ? lab.functions.statementAt(unit.path, line) : undefined };
}

export function asFailingTest(lab: Lab, dossier: Dossier, failed: FailedResult): FailingTest {
  const { type, message, stack } = failed.failure;
  const file = dossier.fileOf(failed);
  const unit =
    locateTest(lab, dossier, failed).unit ??
    lab.functions.unitAt(file, stack.find((frame) => frame.file === file)?.line ?? 1);
  return {
    name: failed.id.startsWith(`${failed.testId} > `) ? failed.id : failed.testId,
    source: unit.source,
    location: unit.location,
    message: `${type}: ${message}`,
    stack: stack.map((frame) => ({ ...frame, file: lab.workspace.relative(frame.file) })).reverse(),
  };
}

/** Follows the failing tests through the user's code, and counts the other tests that went the same way. */
export function followTrails(lab: Lab, dossier: Dossier): Trail[] {
  const trails = new Map<Unit, Trail>();
  const trailOf = (unit: Unit): Trail => {
    const { startLine, endLine } = unit.location;
    const hunks =
      dossier.changes.get(unit.path)?.hunks.filter((hunk) => hunk.startLine <= endLine && hunk.endLine >= startLine) ??
      [];
    const trail = trails.get(unit) ?? { unit, failed: [], passed: [], lines: new Map(), branches: new Map(), hunks };
    trails.set(unit, trail);
    return trail;
  };
  const owned = new Map<string, boolean>();
  const isExamined = (file: string) => {
    if (!lab.workspace.owns(file)) return false;
    const refusal = lab.functions.refusalOf(file);
    if (refusal) dossier.notes.add(`${refusal.problem.cause} Its functions were left out of the ranking.`);
    return !refusal;
  };
  const owns = (file: string) => owned.get(file) ?? owned.set(file, isExamined(file)).get(file);
  const byPlace = new Map<string, Trail>();
  const reachedByTests = new Set<Trail>();

  for (const failed of dossier.failing) {
    const { statement } = locateTest(lab, dossier, failed);
    const inFailure = (line: number) =>
      statement !== undefined && statement.startLine <= line && line <= statement.endLine;
    const untouched = new Set([...trails.values()].filter(({ reach }) => reach));
    for (const piece of failed.reached ?? []) {
      if (piece.topLevel || !owns(piece.file)) continue;
      const trail = trailOf(lab.functions.unitAt(piece.file, piece.line));
      byPlace.set(`${piece.line}:${piece.file}`, trail);
      for (const line of piece.lines) trail.lines.set(line, { failed: 0, passed: 0 });
      for (const branch of piece.branches ?? []) trail.branches.set(branch, { failed: 0, passed: 0 });
      if (!piece.shared) reachedByTests.add(trail);
      if (piece.droppedArguments && !piece.shared) trail.refusedCall = true;
      if (untouched.has(trail)) continue;
      const newLines = piece.lines.filter((_, index) => inFailure(piece.firstFrom[index] ?? 0));
      // A function's own code comes before its lambdas and comprehensions, which only add lines.
      trail.reach ??= {
        calls: piece.calls,
        depth: piece.depth,
        duringFailure: piece.testLines.some(inFailure),
        onlyInFixtures: piece.testLines.every((line) => line === 0),
        allNew: piece.testLines.every(inFailure),
        newLines: [],
        lastStep: piece.lastStep,
      };
      trail.reach.newLines.push(...newLines);
    }
    for (const { file, line } of failed.failure.stack.filter((frame) => owns(frame.file))) {
      const trail = trailOf(lab.functions.unitAt(file, line));
      trail.lines.set(line, { failed: 0, passed: 0 });
      if (!trail.failed.includes(failed)) trail.failed.push(failed);
    }
    for (const { file, line } of failed.failure.refusedBy?.filter((place) => owns(place.file)) ?? []) {
      const trail = trailOf(lab.functions.unitAt(file, line));
      byPlace.set(`${line}:${file}`, trail);
      trail.refusedCall = true;
    }
  }

  for (const result of dossier.all.filter(({ status }) => status !== 'skipped')) {
    const side = result.status === 'passed' ? 'passed' : 'failed';
    const counted = new Set<object>();
    for (const { file, line } of result.failure?.refusedBy ?? []) byPlace.get(`${line}:${file}`)?.failed.push(result);
    for (const piece of result.reached ?? []) {
      const trail = byPlace.get(`${piece.line}:${piece.file}`);
      if (!trail) continue;
      if (!counted.has(trail) && (side === 'passed' || !trail.failed.includes(result))) trail[side].push(result);
      counted.add(trail);
      const branches = piece.branches?.map((branch) => trail.branches.get(branch)) ?? [];
      for (const counts of [...piece.lines.map((line) => trail.lines.get(line)), ...branches]) {
        if (counts && !counted.has(counts)) counts[side]++;
        if (counts) counted.add(counts);
      }
    }
  }

  for (const trail of new Set(byPlace.values())) {
    if (!reachedByTests.has(trail) && !trail.refusedCall) countAsShared(dossier, trail);
  }

  for (const unit of changedConstants(lab, dossier, [...trails.keys()])) {
    const trail = trailOf(unit);
    if (trail.failed.length === 0) trail.failed.push(...dossier.failing);
    if (trail.passed.length === 0) trail.passed = dossier.all.filter(({ status }) => status === 'passed');
  }
  const suspects = withoutMachineMade(lab, withoutTestCode(lab, dossier, [...trails.values()]));
  // It takes another parse of each file, which the first ranking does not wait for.
  if (dossier.gathered && dossier.failing[0]) markLooseEnds(lab, suspects, dossier.failing[0]);
  markCauses(lab, dossier, suspects);
  return suspects;
}

/** Nobody mends generated code, so it is suspected only where it has changed, or when there is no other. */
function withoutMachineMade({ workspace }: Lab, trails: Trail[]): Trail[] {
  const paths = [...new Set(trails.map(({ unit }) => unit.path))];
  const made = new Set(paths.filter((path) => machineMade(path, workspace.read(path) ?? '')));
  const written = trails.filter(({ unit, hunks }) => !made.has(unit.path) || hunks.length > 0);
  return written.length > 0 ? written : trails;
}

/** What a file's tests all build on has, in effect, been run by each of them. */
function countAsShared(dossier: Dossier, trail: Trail): void {
  const files = new Set(trail.failed.map((failed) => dossier.fileOf(failed)));
  const others = dossier.all.filter(
    (result) => result.status === 'passed' && files.has(dossier.fileOf(result)) && !trail.passed.includes(result),
  );
  trail.passed.push(...others);
  for (const counts of [...trail.lines.values(), ...trail.branches.values()]) counts.passed += others.length;
}

/** Code outside functions runs before any test does, so it is suspected when it changed and reached code names it. */
function changedConstants(lab: Lab, dossier: Dossier, reached: Unit[]): Unit[] {
  const units = [...dossier.changes].flatMap(([path, { hunks }]) =>
    hunks.map(({ startLine }) => lab.functions.unitAt(path, Math.max(1, startLine))).filter(({ topLevel }) => topLevel),
  );
  if (units.length === 0) return [];
  const words = new Set(reached.flatMap(({ source }) => source.match(/[\p{L}\d_]+/gu) ?? []));
  const nameOf = ({ name, source }: Unit) =>
    words.has(name) ? name : /[\p{L}\d_]+(?=\W*$)/u.exec(source.split(/[=(\n]/)[0] ?? '')?.[0];
  return units.filter((unit) => words.has(nameOf(unit) ?? ''));
}

/** A test's helpers are suspects only when the failure arose in a fixture, or when there is no other code. */
function withoutTestCode(lab: Lab, dossier: Dossier, trails: Trail[]): Trail[] {
  const tests = new Set(dossier.failing.map((failed) => locateTest(lab, dossier, failed).unit));
  const inTest = ({ path, location }: Unit) =>
    [...tests].some(
      (test) =>
        test?.path === path &&
        test.location.startLine <= location.startLine &&
        location.endLine <= test.location.endLine,
    );
  const others = trails.filter(({ unit }) => !inTest(unit));
  const product = others.filter(({ unit }) => !lab.supportsTests(unit.path));
  if (product.length === 0) return others;
  const inFixtures = dossier.failing
    .filter(({ failure }) => failure.phase === 'setup' || failure.phase === 'teardown')
    .flatMap(({ failure }) => failure.stack.map(({ file, line }) => lab.functions.functionAt(file, line)));
  return others.filter(({ unit }) => !lab.supportsTests(unit.path) || inFixtures.includes(unit));
}
