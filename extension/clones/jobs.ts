import * as z from 'zod';
import { auditRequestSchema } from '../../engine/features/clones/audit/audit-request';
import {
  cloneEditRequestSchema,
  clonesRequestSchema,
  explainClonesRequestSchema,
} from '../../engine/features/clones/clone-requests';
import { detectorChoiceSchema } from '../../engine/features/clones/detectors/detector-choice';
import {
  dismissRequestSchema,
  importRequestSchema,
  labelRequestSchema,
  receiptedChangeSchema,
  takeBackRequestSchema,
} from '../../engine/features/clones/labels/label-requests';
import { endpointSchema } from '../../engine/model/endpoint';
import { cloneAuditReportSchema } from '../../engine/reports/clone-audit';
import { cloneBehaviourSchema } from '../../engine/reports/clone-behaviour';
import { cloneEditSchema } from '../../engine/reports/clone-edits';
import { cloneLabelsReportSchema, labelChangeSchema } from '../../engine/reports/clone-labels';
import { cloneExplanationSchema, clonesReportSchema } from '../../engine/reports/clones';
import { locationSchema } from '../../engine/reports/common';
import { workspaceRequestSchema } from '../../engine/workspace/workspace-request';

const endpoint = endpointSchema.optional();
const detector = detectorChoiceSchema.optional();

/** The worker's jobs for clones. */
export const cloneJobs = {
  /** With `changed`, only those files are looked at again. */
  clones: {
    request: clonesRequestSchema.extend({
      changed: z.array(z.string()).optional(),
      behaviour: z.boolean().optional(),
      detector,
      endpoint,
    }),
    report: clonesReportSchema,
  },
  listFunctions: {
    request: workspaceRequestSchema.extend({ files: z.array(z.string()) }),
    report: z.array(z.object({ name: z.string(), location: locationSchema })),
  },
  explainClones: { request: explainClonesRequestSchema.extend({ detector, endpoint }), report: cloneExplanationSchema },
  cloneBehaviour: { request: explainClonesRequestSchema, report: cloneBehaviourSchema },
  editClones: { request: cloneEditRequestSchema, report: cloneEditSchema },
  auditClones: { request: auditRequestSchema.extend({ endpoint }), report: cloneAuditReportSchema },
  labelClones: { request: labelRequestSchema, report: receiptedChangeSchema },
  importCloneLabels: { request: importRequestSchema, report: labelChangeSchema },
  dismissClones: { request: dismissRequestSchema, report: receiptedChangeSchema },
  takeBackOnClones: { request: takeBackRequestSchema, report: labelChangeSchema },
  listCloneLabels: { request: workspaceRequestSchema, report: cloneLabelsReportSchema },
};
