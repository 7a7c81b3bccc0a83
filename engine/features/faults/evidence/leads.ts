import type { FailedResult } from '../../../experiments/checks/test-results';
import type { TestResult } from '../../../languages/testing';
import type { Candidate, CaseFile, FailingTest } from '../case-file';
import type { CloseLook, LiveCase } from '../ranking/live-case';
import { ochiai } from '../ranking/ochiai';
import type { Signals } from '../ranking/rank-candidates';
import { rankLive } from '../ranking/rank-live';
import type { Dossier } from './dossier';
import type { Lab } from './lab';
import { asFailingTest, followTrails } from './trail';
import type { Trail } from './trail-marks';

/** A function's trail, with its place in the ranking. */
export interface Lead extends Trail {
  candidate: Candidate;
  logit: number;
  probability: number;
  signals: Signals;
  /** For a constant or a field: the likeliest function that reads it, and where. */
  readBy?: { reader: Lead; line: number };
  /** It is a value that the failure was seen to depend on. */
  isOrigin?: boolean;
}

const maxFailingTests = 10;

/** Ranks the functions that the failing tests reached, by all that the dossier holds so far. */
export function findLeads(lab: Lab, dossier: Dossier): Lead[] {
  const trails = followTrails(lab, dossier);
  const byId = new Map(trails.map((trail) => [trail.unit.id, trail]));
  const leads = rankLive(liveCaseOf(lab, dossier, trails)).flatMap((ranked) => {
    const trail = byId.get(ranked.candidate.id);
    return trail ? [{ ...trail, ...ranked }] : [];
  });
  return dossier.failing.length > 1 ? shareAmongFailures(leads, dossier.failing.slice(0, maxFailingTests)) : leads;
}

/** Failures may have separate causes, so each one spreads an equal share of belief over the functions that it reached. */
function shareAmongFailures(leads: Lead[], failing: TestResult[]): Lead[] {
  const groups = failing
    .map((failed) => new Set(leads.filter((lead) => lead.failed.includes(failed))))
    .filter(({ size }) => size > 0);
  const totals = groups.map((group) =>
    [...group].reduce((sum, { probability }) => sum + probability, Number.MIN_VALUE),
  );
  return leads
    .map((lead) => {
      const shares = groups.map((group, i) => (group.has(lead) ? lead.probability / (totals[i] ?? 1) : 0));
      const probability = shares.reduce((sum, share) => sum + share / groups.length, 0);
      return { ...lead, probability, logit: Math.log(probability || Number.MIN_VALUE) };
    })
    .sort((a, b) => b.logit - a.logit);
}

/** When a check fails in a callback of the test's own, the code on the stack only handed it the result. */
function asRanked(lab: Lab, dossier: Dossier, failed: FailedResult): FailingTest {
  const test = asFailingTest(lab, dossier, failed);
  const { file, startLine, endLine } = test.location;
  const [innermost] = test.stack;
  const inTest = innermost?.file === file && startLine <= innermost.line && innermost.line <= endLine;
  if (!inTest || failed.failure.kind !== 'assertion') return test;
  return { ...test, stack: test.stack.filter((frame) => frame.file === file) };
}

export function liveCaseOf(lab: Lab, dossier: Dossier, trails: Trail[]): LiveCase {
  const failures = dossier.all.filter(({ status }) => status === 'failed').length;
  const caseFile: CaseFile = {
    failingTests: dossier.failing.slice(0, maxFailingTests).map((failed) => asRanked(lab, dossier, failed)),
    candidates: trails.map(({ unit: { path, topLevel, ...candidate }, failed, passed }) => ({
      ...candidate,
      ochiai: ochiai(failed.length, passed.length, failures),
    })),
  };
  const observations = trails.map(({ failed, passed, lines, reach, hunks, refusedCall = false, inSlice, warning }) => ({
    failed: failed.length,
    passed: passed.length,
    lines: [...lines.values()],
    reach: reach && { ...reach, newLines: reach.newLines.length },
    refusedCall,
    inSlice: inSlice && {
      computes: inSlice.computes,
      makesVoid: inSlice.voidLine !== undefined,
    },
    warned: warning !== undefined,
    changed: hunks.length > 0,
  }));
  const assertion = dossier.failing[0]?.failure.kind === 'assertion';
  const closeLook = dossier.gathered && lab.syntax.wiring ? closeLookAt(lab, dossier, trails) : undefined;
  return { caseFile, failures, assertion, observations, closeLook };
}

function closeLookAt(lab: Lab, dossier: Dossier, trails: Trail[]): CloseLook {
  const passingTests = dossier.all
    .filter(({ status }) => status === 'passed')
    .map(({ id, testId }) => {
      const { definition } = dossier.tests.get(testId) ?? {};
      return { id, source: (definition && lab.functions.functionAt(definition.file, definition.line)?.source) ?? '' };
    });
  const functions = trails.map(({ branches, reach, looseEnds = [] }) => ({
    branches: [...branches.values()],
    lastStep: reach?.lastStep ?? 0,
    looseEnds,
  }));
  return { passingTests, functions };
}
