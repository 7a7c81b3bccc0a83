import * as z from 'zod';
import { dismissalRequestSchema } from '../../engine/features/oracles/oracle-actions';
import { oraclesRequestSchema } from '../../engine/features/oracles/oracles-request';
import { callAssertionsSchema, oracleTestSchema } from '../../engine/reports/oracle-tests';
import { oraclesReportSchema } from '../../engine/reports/oracles';
import { assertionHintsSchema, fileOraclesReportSchema } from '../../engine/reports/shown-oracles';

const fileRequestSchema = oraclesRequestSchema.omit({ paths: true }).extend({ file: z.string() });

export const assertionJobs = {
  assertionHints: { request: fileRequestSchema, report: assertionHintsSchema },
  assertions: { request: fileRequestSchema, report: fileOraclesReportSchema },
  observedAssertions: { request: fileRequestSchema, report: oraclesReportSchema },
  callAssertions: { request: fileRequestSchema, report: z.array(callAssertionsSchema) },
  assertionTest: { request: fileRequestSchema.extend({ key: z.string() }), report: oracleTestSchema },
  dismissal: { request: dismissalRequestSchema.extend({ dismiss: z.boolean() }), report: z.null() },
};
