import * as z from 'zod';
import { toolNameSchema, toolResultSchema } from '../../engine/agent/tools';
import {
  acceptRequestSchema,
  checkRequestSchema,
  witnessTestRequestSchema,
} from '../../engine/features/changes/check-request';
import {
  evaluationRequestSchema,
  explainRequestSchema,
  patchRequestSchema,
} from '../../engine/features/faults/explain-request';
import { runRequestSchema } from '../../engine/features/fragments/run-request';
import { chatReplySchema, chatRequestSchema, modelErrorKindSchema } from '../../engine/model/chat-model';
import { endpointSchema } from '../../engine/model/endpoint';
import { fileUseSchema } from '../../engine/process/read-log';
import { checkReportSchema, witnessTestSchema } from '../../engine/reports/check';
import { problemSchema } from '../../engine/reports/common';
import { doctorReportSchema } from '../../engine/reports/doctor';
import { explainReportSchema } from '../../engine/reports/explain';
import { runReportSchema } from '../../engine/reports/run';
import { evaluationReportSchema } from '../../engine/reports/trials';
import { shownPatchSchema } from '../../engine/reports/view-messages';
import { workspaceRequestSchema } from '../../engine/workspace/workspace-request';
import { assertionJobs } from '../assertions/jobs';
import { checkpointSchema } from '../changes/baseline-store';
import { cloneJobs } from '../clones/jobs';

/** What the worker can do. A new job needs a line here and a handler in worker-main.ts. */
const schemas = {
  explain: { request: explainRequestSchema, report: explainReportSchema },
  evaluate: { request: evaluationRequestSchema, report: evaluationReportSchema },
  tryPatch: { request: patchRequestSchema, report: shownPatchSchema },
  run: { request: runRequestSchema.extend({ cursorLine: z.int().positive().optional() }), report: runReportSchema },
  check: { request: checkRequestSchema, report: checkReportSchema },
  acceptChange: { request: acceptRequestSchema, report: z.record(z.string(), z.string()) },
  witnessTest: { request: witnessTestRequestSchema, report: witnessTestSchema },
  checkpoint: { request: z.array(z.string()), report: checkpointSchema },
  ...assertionJobs,
  agentTool: {
    request: z.object({ name: toolNameSchema, input: z.unknown(), workspace: workspaceRequestSchema }),
    report: toolResultSchema,
  },
  doctor: { request: workspaceRequestSchema.extend({ within: z.string().optional() }), report: doctorReportSchema },
  listModels: { request: endpointSchema, report: z.array(z.string()) },
  ...cloneJobs,
};

export type JobName = keyof typeof schemas;
export type JobRequest<Name extends JobName> = z.infer<(typeof schemas)[Name]['request']>;
export type JobReport<Name extends JobName> = z.infer<(typeof schemas)[Name]['report']>;

/** The same table, typed so that a job's name ties its request to its report in generic code. */
export const jobs: {
  [Name in JobName]: { request: z.ZodType<JobRequest<Name>>; report: z.ZodType<JobReport<Name>> };
} = schemas;

const serverModelSchema = endpointSchema.extend({ name: z.string(), timeoutSeconds: z.number().optional() });
export type ServerModel = z.infer<typeof serverModelSchema>;

/** The worker talks to a server itself. An editor's model lives in the extension host, so requests go back there. */
const modelSchema = z.discriminatedUnion('kind', [
  serverModelSchema.extend({ kind: z.literal('server') }),
  z.object({ kind: z.literal('editor'), name: z.string(), maxPromptTokens: z.number().optional() }),
]);
export type ModelDescription = z.infer<typeof modelSchema>;

/** What a running job may ask of the editor. */
const questionSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('chat'), request: chatRequestSchema }),
  z.object({ kind: z.literal('allow-without-sandbox') }),
]);
export type Question = z.infer<typeof questionSchema>;

const answerSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('reply'), reply: chatReplySchema, notices: z.array(z.string()) }),
  z.object({ kind: z.literal('model-error'), error: modelErrorKindSchema, message: z.string() }),
  z.object({ kind: z.literal('permission'), allowed: z.boolean() }),
]);
export type Answer = z.infer<typeof answerSchema>;

const job = z.int();
const call = z.int();

export const toWorkerSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('start'),
    job,
    name: z.object(schemas).keyof(),
    request: z.unknown(),
    model: modelSchema.optional(),
  }),
  z.object({ type: z.literal('cancel'), job }),
  z.object({ type: z.literal('answer'), call, answer: answerSchema }),
]);
export type ToWorker = z.infer<typeof toWorkerSchema>;

/** `done`, `cancelled` and `failed` end a job, and come only once it has cleaned up. */
export const fromWorkerSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('progress'), job, message: z.string() }),
  z.object({ type: z.literal('report'), job, report: z.unknown() }),
  z.object({ type: z.literal('ask'), job, call, question: questionSchema }),
  z.object({ type: z.literal('withdraw'), job, call }),
  z.object({ type: z.literal('done'), job, report: z.unknown() }),
  /** Files that code has opened, in any job. */
  z.object({ type: z.literal('opened'), uses: z.array(fileUseSchema) }),
  /** It has heard the cancel, and is cleaning up. */
  z.object({ type: z.literal('cancelling'), job }),
  z.object({ type: z.literal('cancelled'), job }),
  z.object({ type: z.literal('failed'), job, problem: problemSchema }),
]);
export type FromWorker = z.infer<typeof fromWorkerSchema>;

/** How long aborted jobs get to end their processes and remove their scratch folders. */
export const cleanUpMilliseconds = 3000;

/** An engine that has not heard a cancel by then is busy with work that it cannot break off. */
export const hearingMilliseconds = 600;
