import * as z from 'zod';
import { checkReportSchema } from './check';
import { cloneAuditReportSchema } from './clone-audit';
import { cloneEditSchema } from './clone-edits';
import { shownClonesSchema, shownPairSchema } from './clone-views';
import { locationSchema, problemSchema } from './common';
import { doctorReportSchema } from './doctor';
import { explainReportSchema } from './explain';
import { runReportSchema } from './run';
import { shownOraclesReportSchema } from './shown-oracles';

/** With the pins that were asked for, so that one which was refused or never read can still be taken away. */
const pinnedRunReportSchema = runReportSchema.extend({
  pins: z.array(z.object({ key: z.string(), value: z.string() })),
});
export type PinnedRunReport = z.infer<typeof pinnedRunReportSchema>;

const shownCheckReportSchema = checkReportSchema.extend({
  /** The file, so that the report goes out of date even if it cites no function. */
  location: locationSchema,
  refactoring: z.boolean(),
  /** What came of saving a function's witness as a test. */
  savedTest: z
    .discriminatedUnion('outcome', [
      z.object({ outcome: z.literal('added'), function: z.string(), file: z.string() }),
      z.object({ outcome: z.literal('declined'), function: z.string(), reason: z.string() }),
    ])
    .optional(),
});
export type ShownCheckReport = z.infer<typeof shownCheckReportSchema>;

/** Every report that the side view can show. */
export const viewReportSchema = z.discriminatedUnion('kind', [
  explainReportSchema,
  pinnedRunReportSchema,
  shownCheckReportSchema,
  shownOraclesReportSchema,
  doctorReportSchema,
  shownClonesSchema,
  shownPairSchema,
  cloneEditSchema,
  cloneAuditReportSchema,
]);
export type ViewReport = z.infer<typeof viewReportSchema>;

export const taskStatusSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('running'), progress: z.string() }),
  z.object({ kind: z.literal('done') }),
  z.object({ kind: z.literal('cancelled') }),
  z.object({ kind: z.literal('stopped'), problem: problemSchema }),
]);
export type TaskStatus = z.infer<typeof taskStatusSchema>;

export const taskStateSchema = z.object({
  title: z.string(),
  status: taskStatusSchema,
  report: viewReportSchema.optional(),
  /** Names this very report, so that a click is read against what the user saw and not against a later one. */
  revision: z.int(),
  /** Which part the view and the source show, where a report has several, such as its runs. */
  selected: z.int().nonnegative(),
  /** The files that the report cites and that have changed since, and whatever else it rests on that has. */
  staleFiles: z.array(z.string()),
});
export type TaskState = z.infer<typeof taskStateSchema>;

/** All that the side view shows. The extension sends it whole after each change. */
export const viewStateSchema = z.object({ task: taskStateSchema.optional(), model: z.string().optional() });
export type ViewState = z.infer<typeof viewStateSchema>;

/** Points at a part of the report. The extension looks the part up, so the view never supplies an edit. */
export const reportActionSchema = z.object({
  name: z.enum([
    'select',
    'apply',
    'pin',
    'repin',
    'unpin',
    'diff',
    'accept',
    'save-test',
    'compare',
    'merge',
    'strike',
    'toggle',
    'behaviour',
    'verify',
    'ask-model',
    'built-in',
    'insert',
    'dismiss',
    'restore',
  ]),
  index: z.int().nonnegative(),
});
export type ReportAction = z.infer<typeof reportActionSchema>;

/** The only commands that the view may start. */
export const viewCommandSchema = z.enum([
  'inquest.explainFailingTest',
  'inquest.runSelection',
  'inquest.chooseBaseline',
  'inquest.startRefactoring',
  'inquest.finishRefactoring',
  'inquest.suggestAssertions',
  'inquest.chooseModel',
  'inquest.doctor',
  'inquest.runAgain',
  'inquest.cancel',
  'inquest.findClones',
  'inquest.chooseCloneDetector',
  'inquest.labelClone',
  'inquest.labelNotClone',
  'inquest.unlabelPair',
  'workbench.trust.manage',
]);
export type ViewCommand = z.infer<typeof viewCommandSchema>;

export const viewMessageSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ready') }),
  z.object({ type: z.literal('command'), command: viewCommandSchema }),
  z.object({ type: z.literal('copy'), text: z.string() }),
  z.object({ type: z.literal('open'), revision: z.int(), location: locationSchema, line: z.int().positive() }),
  z.object({ type: z.literal('act'), revision: z.int(), action: reportActionSchema }),
]);
export type ViewMessage = z.infer<typeof viewMessageSchema>;
