import type { ExplainReport } from '../../../reports/explain';
import type { Investigation } from '../../../reports/investigation';
import type { Experiments } from '../confirmation/experiments';
import type { Dossier } from '../evidence/dossier';
import type { Lab } from '../evidence/lab';
import type { Lead } from '../evidence/leads';
import type { ExplainRequest } from '../explain-request';
import type { Findings } from '../investigation/inquiry';

/** Where an examination has got to. */
export interface CaseState {
  request: ExplainRequest;
  lab: Lab;
  dossier: Dossier;
  stage: ExplainReport['stage'];
  leads: Lead[];
  /** The commit that the request's `base` names. */
  base?: string;
  experiments?: Experiments;
  testLooksWrong?: string;
  investigation?: Investigation;
  findings?: Findings;
}
