import type * as vscode from 'vscode';
import type { ReportAction, ViewReport } from '../../engine/reports/view-messages';
import type { PairMarkKind } from '../clones/pair-styles';
import type { Topic } from '../decisions/decisions';
import type { JobOptions, Outcome } from '../worker/engine-client';
import type { Scope } from '../workspace/freshness';
import type { Reach } from '../workspace/inputs';

/** A question of the user's, and how its feature answers it. The presenter does the rest. */
export interface Task<Report extends ViewReport> extends Scope {
  title: string;
  /** Such a task is refused in an untrusted workspace. */
  runsCode: boolean;
  /** The side view opens without taking the keyboard, for a question that is asked while typing. */
  keepsFocus?: boolean;
  /** Stays in the view while a button's work goes on, so that the reader and the keyboard keep their place. */
  reportSoFar?: Report;
  /** A decision on it makes the report again. */
  topic?: Topic;
  /** Default: `project` if it runs code, and else `sources`. */
  reach?(report: Report): Reach;
  /** Called again by Run Again, so it reads buffers and settings afresh. */
  run(options: JobOptions<Report>): Promise<Outcome<Report>>;
  /** Tells of anything but a file or a setting that puts the report out of date, or that nothing does any more. */
  watch?(setStale: (what: string | undefined) => void): vscode.Disposable;
  marks?(report: Report, selected: number): Mark[];
  act?(action: ReportAction, report: Report, selected: number): Promise<void>;
}

/** Something drawn in the source while the report is current. */
export type Mark = InlineNote | GutterMark | SpanMark;

/** A style on a part of one line. */
export interface SpanMark {
  kind: PairMarkKind;
  file: string;
  line: number;
  range: vscode.Range;
  hover?: vscode.MarkdownString;
  after?: string;
}

export interface GutterMark {
  kind: 'reached' | 'reached-elsewhere' | 'unreached' | 'stopped';
  file: string;
  line: number;
}

/** Text after a line. */
export interface InlineNote {
  kind: 'invented' | 'observed' | 'failure';
  file: string;
  line: number;
  text: string;
  hover: string;
}
