import * as z from 'zod';
import type { RunnerPool } from '../experiments/runner-pool';
import { checkChanges } from '../features/changes/check-changes';
import { findClones } from '../features/clones/find-clones';
import { explainFailure } from '../features/faults/explain-failure';
import { runFragment } from '../features/fragments/run-fragment';
import { suggestOracles } from '../features/oracles/suggest-oracles';
import { canonicalPath, isInside } from '../workspace/paths';
import { ProblemError } from '../workspace/problem-error';
import type { WorkspaceRequest } from '../workspace/workspace-request';
import { briefCheck, briefClones, briefExplanation, briefOracles, briefRun, refusal } from './briefs';
import { agentTools, type ToolInput, type ToolName, type ToolResult } from './tools';

export interface ToolOptions {
  pool?: RunnerPool;
  signal?: AbortSignal;
  onProgress?(message: string): void;
  allowWithoutSandbox?(): Promise<boolean>;
}

type Handler<Name extends ToolName> = (
  input: ToolInput<Name>,
  workspace: WorkspaceRequest,
  options: ToolOptions,
) => Promise<ToolResult>;

const handlers: { [Name in ToolName]: Handler<Name> } = {
  async inquest_explain_failing_test({ file, test }, workspace, options) {
    confine(workspace, [file.replace(/::.*/s, '')]);
    return briefExplanation(await explainFailure({ ...workspace, file, test }, options));
  },
  async inquest_run_fragment({ file, startLine, endLine, pins }, workspace, options) {
    confine(workspace, [file]);
    const selection =
      startLine || endLine ? { startLine: startLine ?? 1, endLine: endLine ?? startLine ?? 1 } : undefined;
    if (selection && selection.startLine > selection.endLine) throw badInput('startLine lies after endLine.');
    return briefRun(await runFragment({ ...workspace, file, selection, pins }, options));
  },
  async inquest_check_behaviour({ paths = [], base = 'HEAD' }, workspace, options) {
    confine(workspace, paths);
    return briefCheck(await checkChanges({ ...workspace, paths, baseline: { kind: 'ref', ref: base } }, options));
  },
  async inquest_suggest_assertions(input, workspace, options) {
    confine(workspace, input.paths);
    return briefOracles(await suggestOracles({ ...workspace, ...input }, options));
  },
  async inquest_find_clones({ paths = [], file, line, base }, workspace, options) {
    if ((file === undefined) !== (line === undefined)) throw badInput('file and line go together.');
    confine(workspace, file ? [...paths, file] : paths);
    const of = file && line ? { file, line } : undefined;
    return briefClones(await findClones({ ...workspace, paths, of, base }, options));
  },
};

/** The working directory is the root, and no path may lead out of it. No language model takes part. */
export async function callTool<Name extends ToolName>(
  name: Name,
  input: unknown,
  workspace: WorkspaceRequest,
  options: ToolOptions = {},
): Promise<ToolResult> {
  try {
    const parsed = agentTools[name].input.safeParse(input ?? {});
    if (!parsed.success) throw badInput(z.prettifyError(parsed.error));
    return await handlers[name](parsed.data as ToolInput<Name>, workspace, options);
  } catch (error) {
    if (error instanceof ProblemError) return refusal(error.problem);
    throw error;
  }
}

function confine({ cwd }: WorkspaceRequest, paths: string[]): void {
  const outside = paths.find((path) => path.includes('\0') || !isInside(canonicalPath(path, cwd), canonicalPath(cwd)));
  if (outside === undefined) return;
  throw new ProblemError('outside-root', `${outside} leads out of the workspace.`, 'Give a path inside it.');
}

const badInput = (cause: string) => new ProblemError('bad-input', cause, 'Correct the arguments and call again.');
