import * as z from 'zod';
import { checkReportSchema } from './check';
import { cloneAuditReportSchema } from './clone-audit';
import { cloneEditSchema } from './clone-edits';
import { shownClonesSchema, shownPairSchema } from './clone-views';
import { lineEditSchema, locationSchema, problemSchema } from './common';
import { doctorReportSchema } from './doctor';
import { explainReportSchema } from './explain';
import { runReportSchema } from './run';
import { shownOraclesReportSchema } from './shown-oracles';
import { evaluationReportSchema, patchReportSchema } from './trials';

/** With the pins that were asked for, so that one which was refused or never read can still be taken away. */
const pinnedRunReportSchema = runReportSchema.extend({
  pins: z.array(z.object({ key: z.string(), value: z.string() })),
});
export type PinnedRunReport = z.infer<typeof pinnedRunReportSchema>;

const shownCheckReportSchema = checkReportSchema.extend({
  /** The file that was asked about. */
  location: locationSchema.optional(),
  refactoring: z.boolean(),
  /** The changes that the baseline has taken in. A change that an earlier release accepted has only its file. */
  accepted: z.array(z.object({ file: z.string(), name: z.string().optional() })),
  /** The report is of a whole refactoring. */
  whole: z.enum(['open', 'finished']).optional(),
  /** What came of saving a function's witness as a test. */
  savedTest: z
    .discriminatedUnion('outcome', [
      z.object({ outcome: z.literal('added'), function: z.string(), file: z.string() }),
      z.object({ outcome: z.literal('present'), function: z.string(), file: z.string() }),
      z.object({ outcome: z.literal('declined'), function: z.string(), reason: z.string() }),
    ])
    .optional(),
});
export type ShownCheckReport = z.infer<typeof shownCheckReportSchema>;

/** With the edits that make the patch, if it passed and is not in the editor yet. */
export const shownPatchSchema = patchReportSchema.extend({ edits: z.array(lineEditSchema).optional() });
export type ShownPatch = z.infer<typeof shownPatchSchema>;

/** Every report that the side view can show. */
const viewReportSchema = z.discriminatedUnion('kind', [
  explainReportSchema,
  shownPatchSchema,
  evaluationReportSchema,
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

const taskStatusSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('running'), progress: z.string() }),
  z.object({ kind: z.literal('done') }),
  z.object({ kind: z.literal('cancelled') }),
  z.object({ kind: z.literal('stopped'), problem: problemSchema }),
]);
export type TaskStatus = z.infer<typeof taskStatusSchema>;

const taskStateSchema = z.object({
  title: z.string(),
  status: taskStatusSchema,
  report: viewReportSchema.optional(),
  /** Names this very report, so that a click is read against what the user saw and not against a later one. */
  revision: z.int(),
  /** Which part the view and the source show, where a report has several, such as its runs. */
  selected: z.int().nonnegative(),
  /** The files that the report rests on and that have changed since, and whatever else has. */
  staleFiles: z.array(z.string()),
  /** Data files whose unsaved text the run may not have seen. */
  unsavedData: z.array(z.string()),
  /** The buttons that stand under the report's messages. */
  remedies: z.array(z.object({ message: z.string(), label: z.string() })),
  /** The folder that the report's paths count from, unless a new terminal starts there. */
  folder: z.string().optional(),
});
export type TaskState = z.infer<typeof taskStateSchema>;

/** All that the side view shows. The extension sends it whole after each change. */
export const viewStateSchema = z.object({
  task: taskStateSchema.optional(),
  model: z.string().optional(),
  /** The latest decision, which can be taken back. */
  decision: z.string().optional(),
});
export type ViewState = z.infer<typeof viewStateSchema>;

/** Points at a part of the report. The extension looks the part up, so the view never supplies an edit. */
const reportActionSchema = z.object({
  name: z.enum([
    'select',
    'apply',
    'pin',
    'repin',
    'unpin',
    'diff',
    'accept',
    'accept-all',
    'unaccept',
    'finish',
    'resume',
    'own',
    'whole-file',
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
const viewCommandSchema = z.enum([
  'inquest.explainFailingTest',
  'inquest.explainSuite',
  'inquest.evaluate',
  'inquest.tryPatch',
  'inquest.runSelection',
  'inquest.chooseBaseline',
  'inquest.startRefactoring',
  'inquest.finishRefactoring',
  'inquest.suggestAssertions',
  'inquest.observeFile',
  'inquest.chooseModel',
  'inquest.doctor',
  'inquest.runAgain',
  'inquest.saveAndRunAgain',
  'inquest.undoDecision',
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
  z.object({ type: z.literal('remedy'), message: z.string(), label: z.string() }),
  z.object({ type: z.literal('open'), revision: z.int(), location: locationSchema, line: z.int().positive() }),
  z.object({ type: z.literal('act'), revision: z.int(), action: reportActionSchema }),
]);
export type ViewMessage = z.infer<typeof viewMessageSchema>;
