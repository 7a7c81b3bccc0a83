import type { ReportAction, ViewReport } from '../../engine/reports/view-messages';
import type { JobOptions, Outcome } from '../worker/engine-client';

/** A question of the user's, and how its feature answers it. The presenter does the rest. */
export interface Task<Report extends ViewReport> {
  title: string;
  /** The folder that the report's paths are relative to. */
  cwd: string;
  /** Such a task is refused in an untrusted workspace. */
  runsCode: boolean;
  /** Called again by Run Again, so it reads buffers and settings afresh. */
  run(options: JobOptions<Report>): Promise<Outcome<Report>>;
  inlineNotes?(report: Report): InlineNote[];
  act?(action: ReportAction, report: Report): Promise<void>;
}

/** Text shown after a line of source while the report is current. */
export interface InlineNote {
  file: string;
  line: number;
  text: string;
  hover: string;
}
