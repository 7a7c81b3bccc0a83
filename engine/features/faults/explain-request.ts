import * as z from 'zod';
import type { RunnerPool } from '../../experiments/runner-pool';
import type { ChatModel } from '../../model/chat-model';
import type { ExplainReport } from '../../reports/explain';
import { workspaceRequestSchema } from '../../workspace/workspace-request';

export const explainRequestSchema = workspaceRequestSchema.extend({
  /** A test file, a pytest node id, or a source file, in which case the tests that reach it are found and run. `explainPath` takes a folder too. */
  file: z.string(),
  /** The test's own title, or its full name joined by spaces, ` > ` or `::`. */
  test: z.string().optional(),
  /** Picks the test at this line when no name is given. Outside any test, the file's failing tests are explained. */
  line: z.int().positive().optional(),
  /** The `picked.ids` of an earlier report. They stand in for `line`, which edits may have moved. */
  ids: z.array(z.string()).optional(),
  /** A git ref at which the tests are thought to pass. Without it, recent commits are tried within a budget. */
  base: z.string().optional(),
  seed: z.int().nonnegative().optional(),
});
export type ExplainRequest = z.infer<typeof explainRequestSchema>;

export const evaluationRequestSchema = explainRequestSchema.extend({
  at: z.object({ file: z.string(), line: z.int().positive() }),
  expression: z.string(),
});
export type EvaluationRequest = z.infer<typeof evaluationRequestSchema>;

export const patchRequestSchema = explainRequestSchema.extend({
  /** A unified diff of any number of files. */
  patch: z.string(),
  /** The folder that it may not lead out of. Default: the repository, or else the project. */
  within: z.string().optional(),
});
export type PatchRequest = z.infer<typeof patchRequestSchema>;

export interface ExplainOptions {
  model?: ChatModel;
  /** Keeps the runner, and the tests that are loaded for edits, until a file changes. Its owner closes it. */
  pool?: RunnerPool;
  /** Aborting ends every process that was started, and rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Hears what is being done now, in a few words. */
  onProgress?(message: string): void;
  /** Hears the report so far each time that it grows. The finished one is returned instead. */
  onReport?(report: ExplainReport): void;
  /** Asked before edited code runs on a system with no OS sandbox. Without it, the answer is yes. */
  allowWithoutSandbox?(): Promise<boolean>;
}

/** A pytest node id names a file and a test at once. */
export function splitTestId<Request extends ExplainRequest>(request: Request): Request {
  const [file = '', ...titles] = request.file.split('::');
  return titles.length > 0 ? { ...request, file, test: request.test ?? titles.join('::') } : request;
}
