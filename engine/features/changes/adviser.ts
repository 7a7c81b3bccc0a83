import { type ChatModel, ModelError } from '../../model/chat-model';
import { ModelSession } from '../../model/session';
import type { CheckOptions } from './check-request';

/** The model of one check. It is asked one thing at a time, and its failure leaves the verdicts as they are. */
export class Adviser {
  readonly session: ModelSession;
  readonly notices: string[] = [];
  private hasFailed = false;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    model: ChatModel,
    private readonly options: Pick<CheckOptions, 'signal' | 'onProgress'>,
  ) {
    const { signal } = options;
    this.session = new ModelSession(model, { signal, onNotice: (notice) => this.notices.push(notice) });
  }

  /** `subject` completes "Asking the model". */
  consult(subject: string, work: () => Promise<unknown>): Promise<void> {
    const done = this.queue.then(async () => {
      try {
        if (this.hasFailed) return;
        this.options.onProgress?.(`Asking ${this.session.model.name} ${subject}`);
        await work();
      } catch (error) {
        if (!(error instanceof ModelError)) throw error;
        this.hasFailed = true;
        this.session.notify(`${this.session.model.name} was asked no further. ${error.message}`);
      }
    });
    this.queue = done.catch(() => {});
    return done;
  }
}
