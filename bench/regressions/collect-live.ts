import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Flows } from '../../engine/features/faults/chain/flows';
import { type Slice, sliceOf } from '../../engine/features/faults/chain/slice';
import { gatherEvidence } from '../../engine/features/faults/evidence/gather-evidence';
import { GatheredEvidence } from '../../engine/features/faults/evidence/gathered-evidence';
import { liveCaseOf, lookForCauses } from '../../engine/features/faults/evidence/rank-suspects';
import { TestProject } from '../../engine/features/faults/evidence/test-project';
import { followTrails } from '../../engine/features/faults/evidence/trail';
import type { ExplainRequest } from '../../engine/features/faults/explain-request';
import type { LiveCase } from '../../engine/features/faults/ranking/live-case';
import type { StepRecord } from '../../engine/languages/step-record';
import type { TestInfo, TestResult } from '../../engine/languages/testing';
import { cacheFolder } from './prepared-cases';

interface Runs {
  asked: TestResult[];
  neighbours: TestResult[];
  tests: TestInfo[];
  /** For each of `asked`. */
  closer: { slice?: Pick<Slice, 'recorded' | 'isFromStart'>; warnings?: StepRecord['warnings'] }[];
}

/** What the ranker is given for a case: first with the failing test alone, then with its neighbours. */
export async function collectLive(id: string, request: ExplainRequest, reuse: boolean): Promise<LiveCase[]> {
  const folder = join(cacheFolder, 'runs');
  const file = join(folder, `${id}.json`);
  const project = await TestProject.open(request, new AbortController().signal);
  try {
    if (!reuse || !existsSync(file)) {
      mkdirSync(folder, { recursive: true });
      writeFileSync(file, JSON.stringify(await record(project, request)));
    }
    return JSON.parse(readFileSync(file, 'utf8')).map(({ asked, neighbours, tests, closer }: Runs, stage: number) => {
      const evidence = new GatheredEvidence();
      evidence.asked = asked;
      evidence.gathered = stage > 0;
      evidence.neighbours.push(...neighbours);
      for (const test of tests) evidence.tests.set(test.id, test);
      for (const [index, result] of asked.entries()) {
        const { slice: kept, warnings } = closer[index] ?? {};
        const slice = kept && sliceOf(kept.recorded, new Flows(project), kept.isFromStart);
        if (slice) evidence.slices.set(result, slice);
        if (warnings) evidence.warnings.set(result, warnings);
      }
      const trails = followTrails(project, evidence);
      return liveCaseOf(project, evidence, trails, lookForCauses(project, evidence, trails));
    });
  } finally {
    await project.close();
  }
}

/** The runs are kept, not what is made of them, so that a new feature needs no new run. */
async function record(project: TestProject, request: ExplainRequest): Promise<Runs[]> {
  const evidence = new GatheredEvidence();
  const stages: Runs[] = [];
  const keep = () => {
    const { asked, neighbours, tests } = evidence;
    const closer = asked.map((result) => {
      const slice = evidence.slices.get(result);
      const warnings = evidence.warnings.get(result);
      return { slice: slice && { recorded: slice.recorded, isFromStart: slice.isFromStart }, warnings };
    });
    stages.push(structuredClone({ asked, neighbours, tests: [...tests.values()], closer }));
  };
  await gatherEvidence(project, evidence, request, keep);
  if (stages.length > 0) keep();
  return stages;
}
