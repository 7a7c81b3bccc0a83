import { type ChatModel, ModelError } from '../../engine/model/chat-model';
import type { FileUse } from '../../engine/process/read-log';
import type { Problem } from '../../engine/reports/common';
import {
  type Answer,
  cleanUpMilliseconds,
  type FromWorker,
  hearingMilliseconds,
  type JobName,
  type JobReport,
  type JobRequest,
  jobs,
  type ModelDescription,
  type Question,
  type ServerModel,
} from './protocol';
import { WorkerProcess } from './worker-process';

export type Outcome<Report> =
  { kind: 'done'; report: Report } | { kind: 'cancelled' } | { kind: 'stopped'; problem: Problem };

export type JobModel = ({ kind: 'server' } & ServerModel) | { kind: 'editor'; chat: ChatModel };

export interface JobOptions<Report> {
  deadlineSeconds: number;
  signal?: AbortSignal;
  model?: JobModel;
  onProgress?(message: string): void;
  onReport?(report: Report): void;
  /** Without it, the answer is no. */
  allowWithoutSandbox?(): Promise<boolean>;
}

type JobMessage = Exclude<FromWorker, { type: 'opened' }>;

interface Job {
  worker: WorkerProcess;
  hear(message: JobMessage): void;
  end(outcome: Outcome<never>): void;
}

/** Runs jobs in the engine's process, which it starts when needed, replaces when dead and ends when idle. */
export class EngineClient {
  /** Hears of the files that code opened, before any report that rests on them. */
  onFileUses: ((uses: FileUse[]) => void) | undefined;
  private worker: WorkerProcess | undefined;
  private readonly running = new Map<number, Job>();
  private lastJob = 0;
  private idle: NodeJS.Timeout | undefined;

  constructor(
    private readonly script: string,
    private readonly log: (line: string) => void,
    private readonly idleMinutes = 5,
  ) {}

  /** Never rejects. A job that is cancelled or overdue resolves once its processes have been ended, if it hears. */
  run<Name extends JobName>(
    name: Name,
    request: JobRequest<Name>,
    options: JobOptions<JobReport<Name>>,
  ): Promise<Outcome<JobReport<Name>>> {
    if (options.signal?.aborted) return Promise.resolve({ kind: 'cancelled' });
    const job = ++this.lastJob;
    const worker = this.liveWorker();
    const questions = new Map<number, AbortController>();
    let interruption: Outcome<never> | undefined;
    let killer: NodeJS.Timeout | undefined;

    const interrupt = (outcome: Outcome<never>) => {
      if (interruption) return;
      interruption = outcome;
      worker.send({ type: 'cancel', job });
      killer = setTimeout(() => this.abandon(job), hearingMilliseconds);
    };
    const cancel = () => interrupt({ kind: 'cancelled' });
    const deadline = setTimeout(() => interrupt(overdue(options.deadlineSeconds)), options.deadlineSeconds * 1000);
    options.signal?.addEventListener('abort', cancel);

    return new Promise((resolve) => {
      const end = (outcome: Outcome<JobReport<Name>>) => {
        clearTimeout(deadline);
        clearTimeout(killer);
        options.signal?.removeEventListener('abort', cancel);
        for (const question of questions.values()) question.abort();
        this.running.delete(job);
        if (this.running.size === 0) this.idle = setTimeout(() => void this.stop(), this.idleMinutes * 60_000).unref();
        resolve(interruption ?? outcome);
      };
      const hear = (message: JobMessage) => {
        if (message.type === 'cancelled') end({ kind: 'cancelled' });
        else if (message.type === 'cancelling') {
          clearTimeout(killer);
          killer = setTimeout(() => worker.kill(), cleanUpMilliseconds);
        } else if (message.type === 'failed') end({ kind: 'stopped', problem: message.problem });
        else if (message.type === 'withdraw') questions.get(message.call)?.abort();
        else if (message.type === 'progress') options.onProgress?.(message.message);
        else if (message.type === 'ask') {
          const question = new AbortController();
          questions.set(message.call, question);
          void answer(message.question, options, question.signal).then((answer) => {
            questions.delete(message.call);
            worker.send({ type: 'answer', call: message.call, answer });
          });
        } else {
          const report = jobs[name].report.safeParse(message.report);
          if (!report.success) this.log(`The engine sent a malformed report: ${report.error.message}`);
          if (message.type === 'done') end(report.success ? { kind: 'done', report: report.data } : malformed);
          else if (report.success && !interruption) options.onReport?.(report.data);
        }
      };
      this.running.set(job, { worker, hear, end });
      worker.send({ type: 'start', job, name, request, model: options.model && describe(options.model) });
    });
  }

  async stop(): Promise<void> {
    clearTimeout(this.idle);
    await this.worker?.stop();
  }

  /** Killing the engine would end its other jobs too. If it has any, this one stops once the engine is free to hear. */
  private abandon(id: number): void {
    const job = this.running.get(id);
    if (!job) return;
    if ([...this.running.values()].some((other) => other !== job && other.worker === job.worker)) {
      job.end({ kind: 'cancelled' });
    } else job.worker.kill();
  }

  private liveWorker(): WorkerProcess {
    clearTimeout(this.idle);
    if (this.worker?.usable) return this.worker;
    const hear = (message: FromWorker) =>
      message.type === 'opened' ? this.onFileUses?.(message.uses) : this.running.get(message.job)?.hear(message);
    const worker = new WorkerProcess(this.script, hear, this.log);
    void worker.ended.then((how) => {
      for (const job of this.running.values()) if (job.worker === worker) job.end(died(how));
    });
    this.worker = worker;
    return worker;
  }
}

function describe(model: JobModel): ModelDescription {
  if (model.kind === 'server') return model;
  return { kind: 'editor', name: model.chat.name, maxPromptTokens: model.chat.maxPromptTokens };
}

async function answer(question: Question, options: JobOptions<never>, signal: AbortSignal): Promise<Answer> {
  if (question.kind === 'allow-without-sandbox') {
    return { kind: 'permission', allowed: (await options.allowWithoutSandbox?.().catch(() => false)) ?? false };
  }
  try {
    if (options.model?.kind !== 'editor') throw new Error('This job was given none of the editor’s models.');
    const notices: string[] = [];
    const reply = await options.model.chat.complete(question.request, signal, (notice) => notices.push(notice));
    return { kind: 'reply', reply, notices };
  } catch (error) {
    const message = error instanceof Error ? error.message : String(error);
    return { kind: 'model-error', error: error instanceof ModelError ? error.kind : 'bad-reply', message };
  }
}

const stopped = (code: string, cause: string, cure: string): Outcome<never> => ({
  kind: 'stopped',
  problem: { code, cause, cure },
});
const seeLog = 'Run it again. If this repeats, see the Inquest channel of the Output panel.';
const malformed = stopped('engine-error', 'The engine sent a report that could not be read.', seeLog);
const died = (how: string) => stopped('engine-died', `Inquest’s engine ended before it was done (${how}).`, seeLog);
const overdue = (seconds: number) =>
  stopped(
    'deadline',
    `The work was stopped after ${seconds} s.`,
    'Raise the setting inquest.deadlineSeconds, or lower the budgets in inquest.json.',
  );
