import type * as z from 'zod';
import type { ChatModel } from '../model/chat-model';
import { ProblemError } from '../workspace/problem-error';
import type { WorkspaceRequest } from '../workspace/workspace-request';
import { gatherSecrets } from './gather';
import { guardChat } from './guard-models';
import { hideInReport } from './hide-in-report';
import type { Secrets } from './secrets';

/** The ways out of a request, other than its result. */
interface Outlets<Report> {
  signal?: AbortSignal;
  model?: ChatModel;
  onProgress?(message: string): void;
  onReport?(report: Report): void;
}

interface Subject<Report> {
  request: WorkspaceRequest;
  /** The files and folders that it is about. With none, the working directory. */
  paths: string[];
  schema: z.ZodType<Report>;
}

/**
 * Every entry function does its work inside this. The work sees real values, so that it compares them rightly, and
 * all that leaves it has its secrets hidden: the result, reports on the way, progress, errors and model requests.
 */
export async function withoutSecrets<Report, Options extends Outlets<Report>>(
  { request, paths, schema }: Subject<Report>,
  options: Options,
  work: (options: Options, secrets: Secrets) => Promise<Report>,
): Promise<Report> {
  const { signal, model, onProgress, onReport } = options;
  const secrets = await gatherSecrets(request, paths, signal);
  try {
    const report = await work(
      {
        ...options,
        model: model && guardChat(model, secrets),
        onProgress: onProgress && ((message: string) => onProgress(secrets.hide(message))),
        onReport: onReport && ((soFar: Report) => onReport(hideInReport(soFar, schema, secrets))),
      },
      secrets,
    );
    return hideInReport(report, schema, secrets);
  } catch (error) {
    throw hideInError(error, secrets);
  }
}

export function hideInError(error: unknown, secrets: Secrets): unknown {
  if (error instanceof ProblemError) {
    const { code, cause, cure } = error.problem;
    return new ProblemError(code, secrets.hide(cause), secrets.hide(cure));
  }
  if (!(error instanceof Error)) return error;
  for (const field of ['message', 'stack'] as const) {
    const value = secrets.hide(error[field] ?? '');
    // Some errors have only a getter for their message.
    if (value !== error[field]) Object.defineProperty(error, field, { value, configurable: true, writable: true });
  }
  return error;
}
