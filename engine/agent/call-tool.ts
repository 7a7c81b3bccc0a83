import { dirname } from 'node:path';
import * as z from 'zod';
import type { RunnerPool } from '../experiments/runner-pool';
import { checkChanges } from '../features/changes/check-changes';
import { exportWitness } from '../features/changes/export-witness';
import { addSameJobs } from '../features/clones/behaviour/same-jobs';
import { explainClones } from '../features/clones/explain-clones';
import { findClones } from '../features/clones/find-clones';
import { explainPath } from '../features/faults/explain-path';
import { evaluateExpression } from '../features/faults/trials/evaluate-expression';
import { listFailures } from '../features/faults/trials/list-failures';
import { runFragment } from '../features/fragments/run-fragment';
import type { RunRequest } from '../features/fragments/run-request';
import { observeOracles } from '../features/oracles/observe-oracles';
import { suggestOracles } from '../features/oracles/suggest-oracles';
import { languageOf } from '../languages/languages';
import type { Problem } from '../reports/common';
import type { Cause } from '../reports/explain';
import { canonicalPath, isInside } from '../workspace/paths';
import { ProblemError } from '../workspace/problem-error';
import { Workspace } from '../workspace/workspace';
import type { WorkspaceRequest } from '../workspace/workspace-request';
import {
  briefAssertion,
  briefCheck,
  briefCloneEdit,
  briefClones,
  briefEvaluation,
  briefExplanation,
  briefFailures,
  briefObserved,
  briefOracles,
  briefPair,
  briefPatch,
  briefRun,
  briefTest,
  isHistoryWithin,
  isWithin,
  refusal,
} from './briefs';
import { editAndCompare } from './edit-and-compare';
import { structure } from './structured';
import { testDiff } from './test-diff';
import { agentTools, type ToolInput, type ToolName, type ToolResult } from './tools';
import { tryAndCompare } from './try-and-compare';

interface ToolOptions {
  pool?: RunnerPool;
  signal?: AbortSignal;
  onProgress?(message: string): void;
  allowWithoutSandbox?(): Promise<boolean>;
}

const mostSuspects = 5;

/** The text for a model to read, and the report from which the structured result is taken. */
type Handler<Name extends ToolName> = (
  input: ToolInput<Name>,
  workspace: WorkspaceRequest,
  options: ToolOptions,
) => Promise<[text: string, report: object]>;

const handlers: { [Name in ToolName]: Handler<Name> } = {
  async inquest_list_failing_tests({ paths = [] }, workspace, options) {
    confine(workspace, paths);
    const report = answered(await listFailures({ ...workspace, paths }, options));
    return [briefFailures(report), report];
  },
  async inquest_explain_failing_test({ file = '.', test, base }, workspace, options) {
    confine(workspace, [withoutTest(file)]);
    const report = answered(await explainPath({ ...workspace, file, test, base }, options));
    return [briefExplanation(report), { ...report, ...withinRoot(report), causes: report.causes?.map(withinRoot) }];
  },
  async inquest_evaluate_expression({ file, test, at, expression }, workspace, options) {
    confine(workspace, [withoutTest(file)]);
    const request = { ...workspace, file, test, at: placeAt(workspace, at), expression };
    const report = answered(await evaluateExpression(request, options));
    return [briefEvaluation(report), report];
  },
  async inquest_try_patch({ file, test, patch, inputs }, workspace, options) {
    confine(workspace, [withoutTest(file)]);
    const request = { ...workspace, file, test, patch, inputs, within: canonicalPath(workspace.cwd) };
    const report = answered(await tryAndCompare(request, options));
    return [briefPatch(report), report];
  },
  async inquest_run_fragment(input, workspace, options) {
    confine(workspace, input.file ? [input.file] : []);
    const report = answered(await runFragment({ ...(await fragmentOf(input, workspace)), pins: input.pins }, options));
    return [briefRun(report), report];
  },
  async inquest_check_behaviour({ paths = [], base = 'HEAD', inputs }, workspace, options) {
    confine(workspace, paths);
    const request = { ...workspace, paths, inputs, baseline: { kind: 'ref', ref: base } as const };
    const report = answered(await checkChanges(request, options));
    return [briefCheck(report), report];
  },
  async inquest_write_witness_test({ base = 'HEAD', ...input }, workspace, options) {
    confine(workspace, [input.file]);
    const test = await exportWitness({ ...workspace, ...input, baseline: { kind: 'ref', ref: base } }, options);
    if (test.outcome === 'declined') throw new ProblemError('no-test', test.reason, 'Other inputs may give a test.');
    return [briefTest(test, await testDiff(workspace, test, options.signal)), test];
  },
  async inquest_suggest_assertions(input, workspace, options) {
    confine(workspace, input.paths);
    const report = answered(await suggestOracles({ ...workspace, ...input }, options));
    return [briefOracles(report), report];
  },
  async inquest_observe_assertions({ tests: withTests, ...input }, workspace, options) {
    confine(workspace, input.paths);
    const report = answered(await observeOracles({ ...workspace, ...input, withTests }, options));
    const diffs = await Promise.all((report.tests ?? []).map((each) => testDiff(workspace, each, options.signal)));
    return [briefObserved(report, diffs), report];
  },
  async inquest_check_assertion({ at, expression: assertion }, workspace, options) {
    const { file, line } = placeAt(workspace, at);
    const report = answered(await suggestOracles({ ...workspace, paths: [file], line, assertion }, options));
    return [briefAssertion(report), report.functions[0]?.oracles[0] ?? {}];
  },
  async inquest_find_clones({ paths = [], file, line, base, behaviour }, workspace, options) {
    if ((file === undefined) !== (line === undefined)) throw badInput('file and line go together.');
    confine(workspace, file ? [...paths, file] : paths);
    const of = file && line ? { file, line } : undefined;
    if (behaviour && (of || base)) throw badInput('behaviour goes with paths alone.');
    const request = { ...workspace, paths, of, base };
    const scan = answered(await findClones(request, options));
    const found = behaviour ? await addSameJobs(request, scan, options) : scan;
    const groups = found.groups
      .map((group) => ({
        ...group,
        members: group.members.filter(({ location }) => isWithin(location)),
        parts: group.parts?.filter(({ members }) => members.every(({ location }) => isWithin(location))),
      }))
      .filter(({ members }) => members.length > 1);
    return [briefClones({ ...found, groups }), { ...found, groups }];
  },
  async inquest_explain_clones({ a, b }, workspace, options) {
    const request = { ...workspace, a: rangeAt(workspace, a), b: rangeAt(workspace, b) };
    const report = answered(await explainClones(request, options));
    return [briefPair(report), report];
  },
  async inquest_merge_clones({ group: id, members = [], name, paths = [] }, workspace, options) {
    if ((id === undefined) === (members.length === 0)) throw badInput('Give either group or members.');
    confine(workspace, paths);
    const request = {
      ...workspace,
      action: 'merge' as const,
      id,
      name,
      paths,
      members: members.map((each) => rangeAt(workspace, each)),
    };
    const report = answered(await editAndCompare(request, options));
    return [briefCloneEdit(report), report];
  },
  async inquest_edit_twins({ at, base }, workspace, options) {
    const request = { ...workspace, action: 'follow' as const, members: [placeAt(workspace, at)], base };
    const report = answered(await editAndCompare(request, options));
    return [briefCloneEdit(report), report];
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
    const [text, report] = await handlers[name](parsed.data as ToolInput<Name>, workspace, options);
    return { text, isError: false, data: structure(agentTools[name].output, report) };
  } catch (error) {
    if (error instanceof ProblemError) return refusal(error.problem);
    throw error;
  }
}

/** The findings on a failure, less what lies outside the workspace. */
function withinRoot(cause: Cause): Cause {
  const { failure, history } = cause;
  return {
    ...cause,
    tests: cause.tests.filter(({ status }) => status === 'failed'),
    suspects: cause.suspects.filter(({ location }) => isWithin(location)).slice(0, mostSuspects),
    failure: failure && { ...failure, stack: failure.stack.filter(({ location }) => isWithin(location)) },
    history: history && isHistoryWithin(history) ? history : undefined,
  };
}

function answered<Report extends { outcome: string; problem?: Problem }>(report: Report): Report {
  if (report.outcome !== 'not-run') return report;
  const { code = 'not-run', cause = 'Nothing ran.', cure = '' } = report.problem ?? {};
  throw new ProblemError(code, cause, cure);
}

/** Lines of a file, code by itself, or code at the end of a file as if it had been typed there. */
async function fragmentOf(input: ToolInput<'inquest_run_fragment'>, workspace: WorkspaceRequest): Promise<RunRequest> {
  const { file, code, language, startLine, endLine } = input;
  if (code !== undefined && (startLine || endLine)) throw badInput('Give code or lines, not both.');
  if (!file) {
    if (!code || !language) throw badInput('Give a file, or code with its language.');
    return { ...workspace, file: 'the code', untitled: { text: code, language } };
  }
  if (code === undefined) {
    const selection =
      startLine || endLine ? { startLine: startLine ?? 1, endLine: endLine ?? startLine ?? 1 } : undefined;
    if (selection && selection.startLine > selection.endLine) throw badInput('startLine lies after endLine.');
    return { ...workspace, file, selection };
  }
  const path = canonicalPath(file, workspace.cwd);
  const files = new Workspace(workspace, dirname(path));
  const own = files.read(path)?.trimEnd();
  if (own === undefined) throw files.whyUnread(path);
  const syntax = await languageOf(path)?.loadSyntax();
  const [before, after] = syntax?.aroundStatements?.(own) ?? [`${own}\n\n`, ''];
  const upToEnd = before + code.trimEnd();
  const selection = { startLine: before.split('\n').length, endLine: upToEnd.split('\n').length };
  const text = upToEnd + after;
  return { ...workspace, file, selection, unsaved: { ...workspace.unsaved, [path]: text } };
}

const withoutTest = (file: string) => file.replace(/::.*/s, '');

function placeAt(workspace: WorkspaceRequest, text: string): { file: string; line: number } {
  const at = text.lastIndexOf(':');
  confine(workspace, [text.slice(0, at)]);
  return { file: text.slice(0, at), line: Number(text.slice(at + 1)) };
}

function rangeAt(workspace: WorkspaceRequest, text: string): { file: string; line: number; endLine?: number } {
  const [, place = text, end] = /^(.*:\d+)-(\d+)$/.exec(text) ?? [];
  return { ...placeAt(workspace, place), endLine: Number(end) || undefined };
}

function confine({ cwd }: WorkspaceRequest, paths: string[]): void {
  const outside = paths.find((path) => path.includes('\0') || !isInside(canonicalPath(path, cwd), canonicalPath(cwd)));
  if (outside === undefined) return;
  throw new ProblemError('outside-root', `${outside} leads out of the workspace.`, 'Give a path inside it.');
}

const badInput = (cause: string) => new ProblemError('bad-input', cause, 'Correct the arguments and call again.');
