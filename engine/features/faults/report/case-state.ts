import type { ExplainReport } from '../../../reports/explain';
import type { Investigation } from '../../../reports/investigation';
import type { Experiments } from '../confirmation/experiments';
import type { GatheredEvidence } from '../evidence/gathered-evidence';
import type { RankedSuspect } from '../evidence/rank-suspects';
import type { TestProject } from '../evidence/test-project';
import type { ExplainRequest } from '../explain-request';
import type { Findings } from '../investigation/inquiry';

/** Where an examination has got to. */
export interface CaseState {
  request: ExplainRequest;
  project: TestProject;
  evidence: GatheredEvidence;
  stage: ExplainReport['stage'];
  suspects: RankedSuspect[];
  /** The commit that the request's `base` names. */
  base?: string;
  experiments?: Experiments;
  testLooksWrong?: string;
  investigation?: Investigation;
  findings?: Findings;
}
