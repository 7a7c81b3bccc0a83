import { setTimeout as delay } from 'node:timers/promises';
import { type ChatModel, ModelError } from '../../engine/model/chat-model';
import { takeFileUses } from '../../engine/process/read-log';
import type { Problem } from '../../engine/reports/common';
import { ProblemError } from '../../engine/workspace/problem-error';
import {
  type Answer,
  cleanUpMilliseconds,
  type FromWorker,
  type JobName,
  type JobReport,
  type JobRequest,
  jobs,
  type ModelDescription,
  type Question,
  type ServerModel,
  toWorkerSchema,
} from './protocol';

export interface JobContext<Report> {
  signal: AbortSignal;
  model?: ChatModel;
  onProgress(message: string): void;
  onReport(report: Report): void;
  allowWithoutSandbox(): Promise<boolean>;
}

export type Handlers = {
  [Name in JobName]: (request: JobRequest<Name>, context: JobContext<JobReport<Name>>) => Promise<JobReport<Name>>;
};

/** Runs the jobs that the parent process sends, until it disconnects. `release` ends what outlives a job. */
export function serve(
  handlers: Handlers,
  connect: (model: ServerModel) => ChatModel,
  release?: () => Promise<void>,
): void {
  const running = new Map<number, { controller: AbortController; ended: Promise<void> }>();

  async function run<Name extends JobName>(
    { job, name, request, model }: { job: number; name: Name; request?: unknown; model?: ModelDescription },
    signal: AbortSignal,
  ): Promise<void> {
    try {
      const report = await handlers[name](jobs[name].request.parse(request), {
        signal,
        model: model && (model.kind === 'server' ? connect(model) : editorModel(job, model)),
        onProgress: (message) => send({ type: 'progress', job, message }),
        onReport: (report) => send({ type: 'report', job, report }),
        async allowWithoutSandbox() {
          const answer = await ask(job, { kind: 'allow-without-sandbox' }, signal);
          return answer.kind === 'permission' && answer.allowed;
        },
      });
      send({ type: 'done', job, report });
    } catch (error) {
      send(signal.aborted ? { type: 'cancelled', job } : { type: 'failed', job, problem: describe(error) });
    }
  }

  async function exit(code: number): Promise<void> {
    for (const { controller } of running.values()) controller.abort();
    const endings = [...running.values()].map(({ ended }) => ended);
    await Promise.race([Promise.allSettled([...endings, release?.()]), delay(cleanUpMilliseconds)]);
    process.exit(code);
  }

  process.on('message', (raw) => {
    const message = toWorkerSchema.parse(raw);
    if (message.type === 'answer') waiting.get(message.call)?.(message.answer);
    else if (message.type === 'cancel') {
      send({ type: 'cancelling', job: message.job });
      running.get(message.job)?.controller.abort();
    } else {
      const controller = new AbortController();
      const ended = run(message, controller.signal).finally(() => running.delete(message.job));
      running.set(message.job, { controller, ended });
    }
  });
  // A crashed editor disconnects too, so test processes outlive neither it nor a bug in here.
  process.once('disconnect', () => void exit(0));
  process.once('SIGTERM', () => void exit(1));
  process.once('uncaughtException', (error) => {
    console.error(error);
    if (process.connected) process.disconnect();
  });
}

const waiting = new Map<number, (answer: Answer) => void>();
let lastCall = 0;

function send(message: FromWorker): void {
  const uses = message.type === 'opened' || message.type === 'progress' ? [] : takeFileUses();
  if (uses.length > 0) send({ type: 'opened', uses });
  // The callback takes the error of a channel that has just closed, which `disconnect` deals with.
  process.send?.(message, undefined, undefined, () => {});
}

function ask(job: number, question: Question, signal: AbortSignal): Promise<Answer> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const call = ++lastCall;
    const withdraw = () => {
      waiting.delete(call);
      send({ type: 'withdraw', job, call });
      reject(signal.reason);
    };
    signal.addEventListener('abort', withdraw, { once: true });
    waiting.set(call, (answer) => {
      waiting.delete(call);
      signal.removeEventListener('abort', withdraw);
      resolve(answer);
    });
    send({ type: 'ask', job, call, question });
  });
}

function editorModel(job: number, { name, maxPromptTokens }: Pick<ChatModel, 'name' | 'maxPromptTokens'>): ChatModel {
  return {
    name,
    maxPromptTokens,
    async complete(request, signal, onNotice) {
      const answer = await ask(job, { kind: 'chat', request }, signal);
      if (answer.kind === 'model-error') throw new ModelError(answer.error, answer.message);
      if (answer.kind !== 'reply') throw new Error(`A chat request got an answer of kind ${answer.kind}.`);
      for (const notice of answer.notices) onNotice(notice);
      return answer.reply;
    },
  };
}

function describe(error: unknown): Problem {
  if (error instanceof ProblemError) return error.problem;
  if (error instanceof ModelError) {
    return { code: error.kind, cause: error.message, cure: 'Run "Inquest: Choose Model" to change the model.' };
  }
  console.error(error);
  return {
    code: 'engine-error',
    cause: error instanceof Error ? error.message : String(error),
    cure: 'Run it again. If this repeats, the Inquest channel of the Output panel has the details for a bug report.',
  };
}
