import * as z from 'zod';
import { checkReportSchema, functionVerdictSchema, witnessTestSchema } from '../reports/check';
import { cloneEditSchema } from '../reports/clone-edits';
import { cloneExplanationSchema, clonesReportSchema } from '../reports/clones';
import { explainReportSchema, suspectSchema } from '../reports/explain';
import { testFileSchema } from '../reports/oracle-tests';
import { functionOraclesSchema, oracleSchema, oraclesReportSchema } from '../reports/oracles';
import { runReportSchema } from '../reports/run';
import { evaluationReportSchema, failuresReportSchema, patchReportSchema } from '../reports/trials';

// The parts of each report that a program acts on, under the names that `--json` gives them.

const cut = { isCut: z.boolean().optional().describe('A list was too long, and its end is left out') };
const header = { schemaVersion: true, kind: true, problem: true } as const;

const verdicts = checkReportSchema
  .pick({ verdict: true, baseline: true, inputs: true, notices: true })
  .extend({ functions: z.array(functionVerdictSchema.omit({ inputs: true, test: true })) });
const findings = explainReportSchema
  .pick({
    outcome: true,
    tests: true,
    failure: true,
    chain: true,
    warnings: true,
    testLooksWrong: true,
    introducedBy: true,
    history: true,
  })
  .extend({ suspects: z.array(suspectSchema.omit({ evidence: true, calls: true })) });
const assertion = oracleSchema.omit({ key: true, sentenceLocation: true, scorer: true, test: true });

export const structured = {
  failures: failuresReportSchema.omit(header).extend(cut),
  explanation: findings.extend({ causes: z.array(findings.extend({ explanation: z.string() })).optional(), ...cut }),
  evaluation: evaluationReportSchema.omit(header).extend(cut),
  patch: patchReportSchema.omit(header).extend({ comparison: verdicts.optional(), ...cut }),
  run: runReportSchema.pick({ coverage: true, runs: true, notices: true }).extend(cut),
  check: verdicts.extend(cut),
  test: witnessTestSchema.options[0],
  oracles: oraclesReportSchema.pick({ outcome: true, verified: true, notices: true }).extend({
    functions: z.array(functionOraclesSchema.extend({ oracles: z.array(assertion) })),
    ...cut,
  }),
  observed: oraclesReportSchema.pick({ unobserved: true, notices: true }).extend({
    functions: z.array(
      functionOraclesSchema.extend({
        oracles: z.array(
          oracleSchema.pick({
            expression: true,
            exception: true,
            assertion: true,
            origin: true,
            source: true,
            catches: true,
          }),
        ),
      }),
    ),
    tests: z.array(testFileSchema.omit({ edit: true })).optional(),
    ...cut,
  }),
  assertion,
  clones: clonesReportSchema.pick({ base: true, groups: true, drifts: true, ran: true, warnings: true }).extend(cut),
  cloneEdit: cloneEditSchema
    .omit({ schemaVersion: true, kind: true, edits: true })
    .extend({ comparison: verdicts.optional(), ...cut }),
  pair: cloneExplanationSchema
    .pick({ clone: true, score: true, type: true, segments: true, confounding: true })
    .extend(cut),
};

const mostCharacters = 24_000;

/** What the schema keeps of a report. Some clients show it to their model, so its longest lists are cut until it is short. */
export function structure(schema: z.ZodObject, report: object): Record<string, unknown> {
  const data = schema.parse(report);
  const sizeOf = (value: unknown) => JSON.stringify(value).length;
  while (sizeOf(data) > mostCharacters) {
    const [longest] = listsIn(data).sort((a, b) => sizeOf(b) - sizeOf(a));
    if (!longest || !('isCut' in schema.shape)) break;
    longest.length = Math.ceil(longest.length / 2);
    data.isCut = true;
  }
  return data;
}

/** Those that can still be halved. */
function listsIn(value: unknown): unknown[][] {
  if (Array.isArray(value) && value.length > 1) return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(listsIn) : [];
}
