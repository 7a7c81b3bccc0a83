import * as z from 'zod';
import { runDraft } from '../../../experiments/checks/run-draft';
import { languageOf } from '../../../languages/languages';
import type { TestResult } from '../../../languages/testing';
import { findSandbox } from '../../../process/sandbox';
import { type CallAssertions, callAssertionsSchema } from '../../../reports/oracle-tests';
import { withoutSecrets } from '../../../secrets/without-secrets';
import { applyEdit } from '../../../workspace/line-edits';
import { ProblemError } from '../../../workspace/problem-error';
import { subjectOf } from '../dismissals';
import type { CallAssertionsRequest } from '../oracle-actions';
import type { OraclesOptions } from '../oracles-request';
import { candidatesForCalls } from './call-assertions';

type Candidate = CallAssertions['assertions'][number];

/** The documented postconditions of the calls in a test. Each is offered only once it has passed in that test. */
export function assertionsForCalls(
  request: CallAssertionsRequest,
  options: OraclesOptions = {},
): Promise<CallAssertions[]> {
  const subject = { request, paths: [request.file], schema: z.array(callAssertionsSchema) };
  return withoutSecrets(subject, options, async ({ signal, allowWithoutSandbox, onProgress }) => {
    const calls = await candidatesForCalls(request);
    const mayRun =
      calls.length > 0 && ((await findSandbox()) !== undefined || ((await allowWithoutSandbox?.()) ?? true));
    const tried: CallAssertions[] = [];
    for (const call of calls) {
      const [assertions, leftOut]: [Candidate[], CallAssertions['leftOut']] = [[], []];
      for (const each of call.assertions) {
        onProgress?.(`Running the test with ${each.statement}`);
        const reason = mayRun
          ? await objectionTo(each, call, request, signal)
          : 'This system has no sandbox, so nothing was run.';
        if (reason) leftOut.push({ statement: each.statement, reason });
        else assertions.push(each);
      }
      tried.push({ ...call, assertions, leftOut });
    }
    return tried;
  });
}

async function objectionTo(
  { statement, edit }: Candidate,
  { location }: CallAssertions,
  request: CallAssertionsRequest,
  signal?: AbortSignal,
): Promise<string | undefined> {
  const { workspace, path } = subjectOf(request);
  const testing = languageOf(path)?.testing;
  const before = workspace.read(path) ?? '';
  const text = applyEdit(before, edit);
  if (!testing || text === undefined) return 'The test cannot be run.';
  // An edit may also add imports above the call.
  const line = location.endLine + text.split('\n').length - before.split('\n').length;
  try {
    const { results, wasFound } = await runDraft(
      { file: path, text, name: statement },
      { workspace, testing, line, signal },
    );
    const ran = results.filter(({ status }) => status !== 'skipped');
    const failure = ran.find((each) => !gotPast(line, path, each))?.failure;
    if (failure) return `The test fails with it: ${failure.type}: ${failure.message.split('\n')[0]}`;
    return wasFound && ran.length > 0 ? undefined : 'Its test did not run.';
  } catch (error) {
    if (error instanceof ProblemError) return `Its test could not be run. ${error.message}`;
    throw error;
  }
}

/** A test that is still being written may well fail further down. */
const gotPast = (line: number, path: string, { status, failure }: TestResult): boolean =>
  status === 'passed' || (failure?.stack.find(({ file }) => file === path)?.line ?? 0) > line;
