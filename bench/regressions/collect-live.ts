import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Dossier } from '../../engine/features/faults/evidence/dossier';
import { gatherEvidence } from '../../engine/features/faults/evidence/gather-evidence';
import { Lab } from '../../engine/features/faults/evidence/lab';
import { liveCaseOf } from '../../engine/features/faults/evidence/leads';
import { followTrails } from '../../engine/features/faults/evidence/trail';
import type { LiveCase } from '../../engine/features/faults/ranking/rank-live';
import { cacheFolder, type PythonCase } from './prepared-cases';

/** What the ranker is given for a case: first with the failing test alone, then with its neighbours. */
export async function collectLive(regression: PythonCase, reuse: boolean): Promise<LiveCase[]> {
  const folder = join(cacheFolder, 'evidence');
  const file = join(folder, `${regression.id}.json`);
  if (reuse && existsSync(file)) return JSON.parse(readFileSync(file, 'utf8'));

  const request = {
    cwd: regression.root,
    file: regression.testFile,
    test: regression.test,
    overrides: { python: { interpreter: regression.interpreter } },
  };
  const lab = await Lab.open(request, new AbortController().signal);
  const dossier = new Dossier();
  const stages: LiveCase[] = [];
  const keep = () => stages.push(liveCaseOf(lab, dossier, followTrails(lab, dossier)));
  await gatherEvidence(lab, dossier, request, keep).finally(() => lab.close());
  if (stages.length > 0) keep();
  mkdirSync(folder, { recursive: true });
  writeFileSync(file, JSON.stringify(stages));
  return stages;
}
