import type { TestResult } from '../../../languages/testing';
import { noSignals } from '../ranking/signals';
import type { Unit } from './function-index';
import type { GatheredEvidence } from './gathered-evidence';
import type { RankedSuspect } from './rank-suspects';
import type { TestProject } from './test-project';
import { reads } from './value-trails';

interface Evidence {
  project: TestProject;
  evidence: GatheredEvidence;
  suspects: RankedSuspect[];
}

/** A lead for code or data that the ranker did not see run. It stands last until other evidence raises it. */
export function suspectFor({ project, evidence, suspects }: Evidence, unit: Unit, failed: TestResult[]): RankedSuspect {
  const { path: _, topLevel: __, ...candidate } = unit;
  return {
    unit,
    candidate: { ...candidate, ochiai: 0 },
    failed,
    passed: evidence.all.filter((result) => result.status === 'passed' && reads(project, evidence, result, unit)),
    lines: new Map(),
    branches: new Map(),
    hunks: [],
    logit: Math.min(0, ...suspects.map(({ logit }) => logit)),
    probability: 0,
    signals: noSignals,
  };
}
