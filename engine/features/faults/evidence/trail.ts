import type { FailedResult } from '../../../experiments/checks/test-results';
import type { LineSpan } from '../../../languages/line-span';
import type { TestResult } from '../../../languages/testing';
import { machineMade } from '../../../workspace/machine-made';
import type { FailingTest } from '../case-file';
import { markCauses } from '../chain/mark-causes';
import type { Unit } from './function-index';
import type { GatheredEvidence } from './gathered-evidence';
import { markLooseEnds } from './loose-ends';
import { wordsIn } from './project-words';
import type { TestProject } from './test-project';
import type { Trail } from './trail-marks';

/** The test's own function, and the statement in it that failed. */
export function locateTest(
  project: TestProject,
  evidence: GatheredEvidence,
  failed: FailedResult,
): { unit?: Unit; line?: number; statement?: LineSpan } {
  const { definition } = evidence.tests.get(failed.testId) ?? {};
  const unit = definition && project.functions.functionAt(definition.file, definition.line);
  const inUnit = ({ file, line }: { file: string; line: number }) =>
    file === unit?.path && unit.location.startLine <= line && line <= unit.location.endLine;
  const line = failed.failure.stack.find(inUnit)?.line;
  return { unit, line, statement: unit && line ? project.functions.statementAt(unit.path, line) : undefined };
}

export function asFailingTest(project: TestProject, evidence: GatheredEvidence, failed: FailedResult): FailingTest {
  const { type, message, stack } = failed.failure;
  const file = evidence.fileOf(failed);
  const unit =
    locateTest(project, evidence, failed).unit ??
    project.functions.unitAt(file, stack.find((frame) => frame.file === file)?.line ?? 1);
  return {
    name: failed.id.startsWith(`${failed.testId} > `) ? failed.id : failed.testId,
    source: unit.source,
    location: unit.location,
    message: `${type}: ${message}`,
    stack: stack.map((frame) => ({ ...frame, file: project.workspace.relative(frame.file) })).reverse(),
  };
}

/** Follows the failing tests through the user's code, and counts the other tests that went the same way. */
export function followTrails(project: TestProject, evidence: GatheredEvidence): Trail[] {
  const trails = new Map<Unit, Trail>();
  const trailOf = (unit: Unit): Trail => {
    const { startLine, endLine } = unit.location;
    const hunks =
      evidence.changes.get(unit.path)?.hunks.filter((hunk) => hunk.startLine <= endLine && hunk.endLine >= startLine) ??
      [];
    const trail = trails.get(unit) ?? { unit, failed: [], passed: [], lines: new Map(), branches: new Map(), hunks };
    trails.set(unit, trail);
    return trail;
  };
  const owned = new Map<string, boolean>();
  const isExamined = (file: string) => {
    if (!project.workspace.owns(file)) return false;
    const refusal = project.functions.refusalOf(file);
    if (refusal) evidence.notes.add(`${refusal.problem.cause} Its functions were left out of the ranking.`);
    return !refusal;
  };
  const owns = (file: string) => owned.get(file) ?? owned.set(file, isExamined(file)).get(file);
  const byPlace = new Map<string, Trail>();
  const reachedByTests = new Set<Trail>();

  for (const failed of evidence.failing) {
    const { statement } = locateTest(project, evidence, failed);
    const inFailure = (line: number) =>
      statement !== undefined && statement.startLine <= line && line <= statement.endLine;
    const untouched = new Set([...trails.values()].filter(({ reach }) => reach));
    for (const piece of failed.reached ?? []) {
      if (piece.topLevel || !owns(piece.file)) continue;
      const trail = trailOf(project.functions.unitAt(piece.file, piece.line));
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
      const trail = trailOf(project.functions.unitAt(file, line));
      trail.lines.set(line, { failed: 0, passed: 0 });
      if (!trail.failed.includes(failed)) trail.failed.push(failed);
    }
    for (const { file, line } of failed.failure.refusedBy?.filter((place) => owns(place.file)) ?? []) {
      const trail = trailOf(project.functions.unitAt(file, line));
      byPlace.set(`${line}:${file}`, trail);
      trail.refusedCall = true;
    }
  }

  for (const result of evidence.all.filter(({ status }) => status !== 'skipped')) {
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
    if (!reachedByTests.has(trail) && !trail.refusedCall) countAsShared(evidence, trail);
  }

  for (const trail of new Set(byPlace.values())) countSharedFixture(project, evidence, trail);

  for (const unit of changedConstants(project, evidence, [...trails.keys()])) {
    const trail = trailOf(unit);
    if (trail.failed.length === 0) trail.failed.push(...evidence.failing);
    if (trail.passed.length === 0) trail.passed = evidence.all.filter(({ status }) => status === 'passed');
  }
  const suspects = withoutMachineMade(project, withoutTestCode(project, evidence, [...trails.values()]));
  // It takes another parse of each file, which the first ranking does not wait for.
  if (evidence.gathered && evidence.failing[0]) markLooseEnds(project, suspects, evidence.failing[0]);
  markCauses(project, evidence, suspects);
  return suspects;
}

/** Nobody mends generated code, so it is suspected only where it has changed, or when there is no other. */
function withoutMachineMade({ workspace }: TestProject, trails: Trail[]): Trail[] {
  const paths = [...new Set(trails.map(({ unit }) => unit.path))];
  const made = new Set(paths.filter((path) => machineMade(path, workspace.read(path) ?? '')));
  const written = trails.filter(({ unit, hunks }) => !made.has(unit.path) || hunks.length > 0);
  return written.length > 0 ? written : trails;
}

/** What a file's tests all build on has, in effect, been run by each of them. */
function countAsShared(evidence: GatheredEvidence, trail: Trail): void {
  const files = new Set(trail.failed.map((failed) => evidence.fileOf(failed)));
  const others = evidence.all.filter(
    (result) => result.status === 'passed' && files.has(evidence.fileOf(result)) && !trail.passed.includes(result),
  );
  trail.passed.push(...others);
  for (const counts of [...trail.lines.values(), ...trail.branches.values()]) counts.passed += others.length;
}

/** A fixture that tests share runs for the first of them alone. The others name it, and run nothing before they start. */
function countSharedFixture(project: TestProject, evidence: GatheredEvidence, trail: Trail): void {
  const [first] = trail.failed;
  if (!first || !trail.reach?.onlyInFixtures) return;
  const fixturesOf = ({ testId }: TestResult) => {
    const { definition } = evidence.tests.get(testId) ?? {};
    const signature = definition && project.functions.functionAt(definition.file, definition.line)?.signature;
    return wordsIn(signature?.slice(signature.indexOf('(')) ?? '').filter((name) => name !== 'self');
  };
  const own = fixturesOf(first);
  for (const result of evidence.all) {
    const side = result.status === 'passed' ? 'passed' : 'failed';
    if (result.status === 'skipped' || trail[side].includes(result)) continue;
    const isSetUp = result.reached?.some(
      ({ file, testLines }) => testLines.includes(0) && !project.supportsTests(file),
    );
    if (isSetUp || evidence.fileOf(result) !== evidence.fileOf(first)) continue;
    if (!fixturesOf(result).some((name) => own.includes(name))) continue;
    trail[side].push(result);
    for (const counts of trail.lines.values()) counts[side]++;
  }
}

/** Code outside functions runs before any test does, so it is suspected when it changed and reached code names it. */
function changedConstants(project: TestProject, evidence: GatheredEvidence, reached: Unit[]): Unit[] {
  const units = [...evidence.changes].flatMap(([path, { hunks }]) =>
    hunks
      .map(({ startLine }) => project.functions.unitAt(path, Math.max(1, startLine)))
      .filter(({ topLevel }) => topLevel),
  );
  if (units.length === 0) return [];
  const words = new Set(reached.flatMap(({ source }) => source.match(/[\p{L}\d_]+/gu) ?? []));
  const nameOf = ({ name, source }: Unit) =>
    words.has(name) ? name : /[\p{L}\d_]+(?=\W*$)/u.exec(source.split(/[=(\n]/)[0] ?? '')?.[0];
  return units.filter((unit) => words.has(nameOf(unit) ?? ''));
}

/** A test's helpers are suspects only when the failure arose in a fixture, or when there is no other code. */
function withoutTestCode(project: TestProject, evidence: GatheredEvidence, trails: Trail[]): Trail[] {
  const tests = new Set(evidence.failing.map((failed) => locateTest(project, evidence, failed).unit));
  const inTest = ({ path, location }: Unit) =>
    [...tests].some(
      (test) =>
        test?.path === path &&
        test.location.startLine <= location.startLine &&
        location.endLine <= test.location.endLine,
    );
  const others = trails.filter(({ unit }) => !inTest(unit));
  const product = others.filter(({ unit }) => !project.supportsTests(unit.path));
  if (product.length === 0) return others;
  const inFixtures = evidence.failing
    .filter(({ failure }) => failure.phase === 'setup' || failure.phase === 'teardown')
    .flatMap(({ failure }) => failure.stack.map(({ file, line }) => project.functions.functionAt(file, line)));
  return others.filter(({ unit }) => !project.supportsTests(unit.path) || inFixtures.includes(unit));
}
