import type { ChatModel } from '../../../model/chat-model';
import type { SourceShelf } from '../../../model/source-tools';
import type { ToolAnswer } from '../../../model/tool';
import type { LineEdit } from '../../../reports/common';
import type { RecordedCall } from '../../../reports/explain';
import type { Investigation, ModelExplanation } from '../../../reports/investigation';
import type { Candidate, FailingTest } from '../case-file';

/** All that a model may see and do. Its tools read nothing but this, so they cannot reach other files. */
export interface Inquiry {
  test: FailingTest;
  /** The line of `test.source` at which it failed, counted in the file. */
  failingLine?: number;
  /** Every function that the test reached, in the order of the evidence, best first. */
  candidates: Candidate[];
  /** What the edits that were tried before have shown. */
  experiments?: string;
  sources: SourceShelf;
  /** The lines of a function that the failing test ran. */
  linesReached(candidate: Candidate): number[];
  /** The calls recorded for a function, the nearest to the failure first. It may run the test again to get them. */
  recordedCalls(candidate: Candidate): Promise<RecordedCall[]>;
  /** The uncommitted changes to the files that the test reached, as a unified diff. Empty when there are none. */
  recentDiff(): Promise<string>;
  /** Runs the test and its neighbours with an edit, out of the user's sight. */
  tryEdit(candidate: Candidate, edit: LineEdit): Promise<EditVerdict>;
  /** The same for the new texts of any of the `sources`, by file. */
  tryPatch(texts: Record<string, string>): Promise<EditVerdict>;
  /** Runs the test again, to see an expression's values at a line of one of the `sources`. */
  evaluate(file: string, line: number, expression: string): Promise<ToolAnswer>;
}

export interface EditVerdict {
  status: 'confirmed' | 'still-fails' | 'breaks-others' | 'special-case' | 'invalid' | 'not-tried';
  /** One or two sentences on what happened. */
  detail: string;
}

export interface InvestigationOptions {
  model: ChatModel;
  runs: number;
  maxTokens: number;
  signal: AbortSignal;
  onUpdate(investigation: Investigation): void;
}

export interface Findings {
  investigation: Investigation;
  /** The ids that each finished run blamed. A run that named no known function has none. */
  culpritsByRun: string[][];
  /** The merged, checked explanations, the best first, each with the ids that it blames. */
  explanations: { candidateIds: string[]; explanation: ModelExplanation }[];
}
