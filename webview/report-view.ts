import type { TemplateResult } from 'lit-html';

/** What each kind of report supplies to the frame. */
export interface ReportView {
  /** Replaces the task's title once the report knows better. */
  title?: string;
  /** An icon and a few words, shown when the work is done. */
  verdict: TemplateResult;
  body: TemplateResult;
}
