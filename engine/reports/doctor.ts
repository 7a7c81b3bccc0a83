import * as z from 'zod';
import { schemaVersion } from './common';

const doctorCheckSchema = z.object({
  name: z.string(),
  status: z.enum(['found', 'missing']),
  detail: z.string(),
  cure: z.string().optional(),
});
export type DoctorCheck = z.infer<typeof doctorCheckSchema>;

export const doctorReportSchema = z.object({
  schemaVersion: z.literal(schemaVersion),
  kind: z.literal('doctor'),
  checks: z.array(doctorCheckSchema),
});
export type DoctorReport = z.infer<typeof doctorReportSchema>;
