import type { FailedResult } from '../../../experiments/checks/test-results';
import type { TestResult } from '../../../languages/testing';
import type { Candidate, CaseFile, FailingTest } from '../case-file';
import type { CauseLook, CloseLook, LiveCase } from '../ranking/live-case';
import { ochiai } from '../ranking/ochiai';
import type { Signals } from '../ranking/rank-candidates';
import { rankLive } from '../ranking/rank-live';
import { markSlips } from '../slips/mark-slips';
import type { GatheredEvidence } from './gathered-evidence';
import { ProjectWords } from './project-words';
import type { TestProject } from './test-project';
import { asFailingTest, followTrails } from './trail';
import type { Trail } from './trail-marks';
import { followValues, type ValueTrail } from './value-trails';

/** A function's trail, with its place in the ranking. */
export interface RankedSuspect extends Trail {
  candidate: Candidate;
  logit: number;
  probability: number;
  signals: Signals;
  /** For a constant or a field: the likeliest function that reads it, and where. */
  readBy?: { reader: RankedSuspect; line: number };
  /** It is a value that the failure was seen to depend on. */
  isOrigin?: boolean;
  /** That, or something of its name. */
  isFollowed?: boolean;
}

const maxFailingTests = 10;
const mostValues = 10;
/** Roughly the places in a line that could be written otherwise. */
const piecesOfWork = /[-+*/%<>!&|]=?|==|\b(and|or|not|in)\b|\b\d[\d.]*|"[^"]*"|'[^']*'|\.\w+\(/g;

/** Ranks the functions that the failing tests reached, by all that the evidence holds so far. */
export function rankSuspects(project: TestProject, evidence: GatheredEvidence): RankedSuspect[] {
  const trails = followTrails(project, evidence);
  const values = lookForCauses(project, evidence, trails);
  const byId = new Map([...trails, ...values].map((trail) => [trail.unit.id, trail]));
  const ranked: RankedSuspect[] = rankLive(liveCaseOf(project, evidence, trails, values)).flatMap((each) => {
    const trail = byId.get(each.candidate.id);
    return trail ? [{ ...trail, ...each }] : [];
  });
  const suspects =
    evidence.failing.length > 1 ? shareAmongFailures(ranked, evidence.failing.slice(0, maxFailingTests)) : ranked;
  const byUnit = new Map(suspects.map((suspect) => [suspect.unit, suspect]));
  for (const { unit, reading } of values) {
    const reader = reading && byUnit.get(reading.reader.unit);
    Object.assign(byUnit.get(unit) ?? {}, { readBy: reader && { reader, line: reading.line } });
  }
  const unlikely = new Set(suspects.filter(({ unit }) => values.some((each) => each.unit === unit)).slice(mostValues));
  return suspects.filter((suspect) => !unlikely.has(suspect));
}

/** Marks the slips on the trails, and finds the values. The first ranking does not wait for that. */
export function lookForCauses(project: TestProject, evidence: GatheredEvidence, trails: Trail[]): ValueTrail[] {
  if (!evidence.gathered || trails.length === 0) return [];
  const words = new ProjectWords(
    project,
    trails.map(({ unit }) => unit.path),
  );
  markSlips(project, evidence, words, trails);
  return followValues(project, evidence, words, trails);
}

/** Failures may have separate causes, so each one spreads an equal share of belief over the functions that it reached. */
function shareAmongFailures(suspects: RankedSuspect[], failing: TestResult[]): RankedSuspect[] {
  const groups = failing
    .map((failed) => new Set(suspects.filter((suspect) => suspect.failed.includes(failed))))
    .filter(({ size }) => size > 0);
  const totals = groups.map((group) =>
    [...group].reduce((sum, { probability }) => sum + probability, Number.MIN_VALUE),
  );
  return suspects
    .map((suspect) => {
      const shares = groups.map((group, i) => (group.has(suspect) ? suspect.probability / (totals[i] ?? 1) : 0));
      const probability = shares.reduce((sum, share) => sum + share / groups.length, 0);
      return { ...suspect, probability, logit: Math.log(probability || Number.MIN_VALUE) };
    })
    .sort((a, b) => b.logit - a.logit);
}

/** When a check fails in a callback of the test's own, the code on the stack only handed it the result. */
function asRanked(project: TestProject, evidence: GatheredEvidence, failed: FailedResult): FailingTest {
  const test = asFailingTest(project, evidence, failed);
  const { file, startLine, endLine } = test.location;
  const [innermost] = test.stack;
  const inTest = innermost?.file === file && startLine <= innermost.line && innermost.line <= endLine;
  if (!inTest || failed.failure.kind !== 'assertion') return test;
  return { ...test, stack: test.stack.filter((frame) => frame.file === file) };
}

export function liveCaseOf(
  project: TestProject,
  evidence: GatheredEvidence,
  trails: Trail[],
  values: ValueTrail[],
): LiveCase {
  const failures = evidence.all.filter(({ status }) => status === 'failed').length;
  const caseFile: CaseFile = {
    failingTests: evidence.failing.slice(0, maxFailingTests).map((failed) => asRanked(project, evidence, failed)),
    candidates: trails.map(({ unit: { path, topLevel, ...candidate }, failed, passed }) => ({
      ...candidate,
      ochiai: ochiai(failed.length, passed.length, failures),
    })),
  };
  const observations = trails.map(
    ({ unit, failed, passed, lines, reach, hunks, refusedCall = false, inSlice, warning, threwAt, slips }) => ({
      failed: failed.length,
      passed: passed.length,
      lines: [...lines.values()],
      reach: reach && { ...reach, newLines: reach.newLines.length },
      refusedCall,
      inSlice: inSlice && {
        computes: inSlice.computes,
        makesVoid: inSlice.voidLine !== undefined,
        lines: [...inSlice.lines].flatMap((line) => lines.get(line) ?? []),
        work: [...inSlice.ownLines].flatMap(
          (line) => project.functions.textAt(unit.path, line).match(piecesOfWork) ?? [],
        ).length,
        depth: inSlice.depth,
        delegated: [...inSlice.lines].filter((line) => !inSlice.ownLines.has(line)).length / inSlice.lines.size,
      },
      threw: threwAt !== undefined,
      slips,
      warned: warning !== undefined,
      changed: hunks.length > 0,
    }),
  );
  const assertion = evidence.failing[0]?.failure.kind === 'assertion';
  if (!evidence.gathered) return { caseFile, failures, assertion, observations };
  const passingTests = passingTestsOf(project, evidence);
  const closeLook = project.syntax.wiring && { passingTests, functions: trails.map(closeLookAt) };
  const causeLook = { passingTests, values: values.map((value) => describeValue(value, failures)) };
  return { caseFile, failures, assertion, observations, closeLook, causeLook };
}

function describeValue(
  { unit, key, reading, isFollowed, isData }: ValueTrail,
  failures: number,
): CauseLook['values'][number] {
  const { path: _, topLevel: __, ...candidate } = unit;
  const { failed = 0, passed = 0 } = reading?.reader.lines.get(reading.line) ?? {};
  const readingScore = ochiai(failed, passed, failures);
  return {
    candidate: { ...candidate, ochiai: 0 },
    key,
    readerId: reading?.reader.unit.id,
    readingScore,
    isFollowed,
    isData,
    isAtError: reading !== undefined && reading.reader.threwAt === reading.line,
  };
}

function passingTestsOf(project: TestProject, evidence: GatheredEvidence): CloseLook['passingTests'] {
  return evidence.all
    .filter(({ status }) => status === 'passed')
    .map(({ id, testId }) => {
      const { definition } = evidence.tests.get(testId) ?? {};
      return {
        id,
        source: (definition && project.functions.functionAt(definition.file, definition.line)?.source) ?? '',
      };
    });
}

const closeLookAt = ({ branches, reach, looseEnds = [] }: Trail): CloseLook['functions'][number] => ({
  branches: [...branches.values()],
  lastStep: reach?.lastStep ?? 0,
  looseEnds,
});
