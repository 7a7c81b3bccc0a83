import * as z from 'zod';
import { witnessTestSchema } from '../reports/check';
import { exactTextSchema, hiddenMark, type LineEdit, lineEditSchema, measuredTextSchema } from '../reports/common';
import { oracleTestSchema } from '../reports/oracle-tests';
import type { Secrets } from './secrets';

const offeredTestSchema = z.object({ code: z.string(), edit: lineEditSchema });

/**
 * A copy of a report with its secrets hidden. The schema tells what must stay as it is: tags, paths and edits. Any
 * other text is searched, so a new field is safe from the start.
 */
export function hideInReport<Report>(report: Report, schema: z.ZodType<Report>, secrets: Secrets): Report {
  function visit(value: unknown, given: z.core.$ZodType | undefined): unknown {
    if (given instanceof z.ZodOptional || given instanceof z.ZodNullable) return visit(value, given.unwrap());
    if (given === exactTextSchema || given instanceof z.ZodEnum || given instanceof z.ZodLiteral) return value;
    if (typeof value === 'string')
      return given === measuredTextSchema ? secrets.hideKeepingLength(value) : secrets.hide(value);
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value))
      return value.map((each) => visit(each, given instanceof z.ZodArray ? given.element : undefined));
    if ((given === witnessTestSchema || given === oracleTestSchema) && holdsSecret(value, secrets)) return declined;
    if (given instanceof z.ZodUnion)
      return visit(
        value,
        given.options.find((each) => z.safeParse(each, value).success),
      );
    const shape = given instanceof z.ZodObject ? given.shape : {};
    return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, visit(field, shape[name])]));
  }
  return visit(report, schema) as Report;
}

/** With the value hidden the test would be wrong, and with it shown the secret would get committed. */
const declined = {
  outcome: 'declined',
  reason:
    'The test would hold a value from the environment, an env file or an ignored file, ' +
    `which reports show as ${hiddenMark}. ` +
    'Write it by hand, with a made-up value.',
};

function holdsSecret(test: object, secrets: Secrets): boolean {
  const offered = offeredTestSchema.safeParse(test).data;
  return offered !== undefined && secrets.spansIn(`${offered.code}\n${addedBy(offered.edit)}`).length > 0;
}

function addedBy({ before, after }: LineEdit): string {
  const kept = new Set(before.split('\n'));
  return after
    .split('\n')
    .filter((line) => !kept.has(line))
    .join('\n');
}
