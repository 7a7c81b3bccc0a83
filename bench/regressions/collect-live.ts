import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Dossier } from '../../engine/features/faults/evidence/dossier';
import { gatherEvidence } from '../../engine/features/faults/evidence/gather-evidence';
import { Lab } from '../../engine/features/faults/evidence/lab';
import { liveCaseOf } from '../../engine/features/faults/evidence/leads';
import { followTrails } from '../../engine/features/faults/evidence/trail';
import type { ExplainRequest } from '../../engine/features/faults/explain-request';
import type { LiveCase } from '../../engine/features/faults/ranking/live-case';
import type { TestInfo, TestResult } from '../../engine/languages/testing';
import { cacheFolder } from './prepared-cases';

interface Runs {
  asked: TestResult[];
  neighbours: TestResult[];
  tests: TestInfo[];
}

/** What the ranker is given for a case: first with the failing test alone, then with its neighbours. */
export async function collectLive(id: string, request: ExplainRequest, reuse: boolean): Promise<LiveCase[]> {
  const folder = join(cacheFolder, 'runs');
  const file = join(folder, `${id}.json`);
  const lab = await Lab.open(request, new AbortController().signal);
  try {
    if (!reuse || !existsSync(file)) {
      mkdirSync(folder, { recursive: true });
      writeFileSync(file, JSON.stringify(await record(lab, request)));
    }
    return JSON.parse(readFileSync(file, 'utf8')).map(({ asked, neighbours, tests }: Runs, stage: number) => {
      const dossier = new Dossier();
      dossier.asked = asked;
      dossier.gathered = stage > 0;
      dossier.neighbours.push(...neighbours);
      for (const test of tests) dossier.tests.set(test.id, test);
      return liveCaseOf(lab, dossier, followTrails(lab, dossier));
    });
  } finally {
    await lab.close();
  }
}

/** The runs are kept, not what is made of them, so that a new feature needs no new run. */
async function record(lab: Lab, request: ExplainRequest): Promise<Runs[]> {
  const dossier = new Dossier();
  const stages: Runs[] = [];
  const keep = () => {
    const { asked, neighbours, tests } = dossier;
    stages.push(structuredClone({ asked, neighbours, tests: [...tests.values()] }));
  };
  await gatherEvidence(lab, dossier, request, keep);
  if (stages.length > 0) keep();
  return stages;
}
