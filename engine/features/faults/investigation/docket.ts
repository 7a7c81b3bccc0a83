import { type ChatModel, ModelError, type ModelErrorKind } from '../../../model/chat-model';
import type { TokenUsage } from '../../../reports/common';
import type { Investigation, ToolCallRecord } from '../../../reports/investigation';
import { tallyVotes } from '../ranking/fuse-votes';
import type { InvestigationOptions } from './inquiry';

/** After one of these, further requests would only fail in the same way. */
const fatalKinds: ModelErrorKind[] = ['unauthorized', 'quota', 'unreachable'];

/** What the runs of one investigation share: the live report, and what they have learned of the model. */
export class Docket {
  readonly model: ChatModel;
  /** Fires when the user cancels or the model fails for good. */
  readonly signal: AbortSignal;
  readonly limits: { promptTokens: number; replyTokens: number; callsTools: boolean };
  firstFailure?: string;
  private readonly halt = new AbortController();
  private readonly report: Investigation;

  constructor(private readonly options: InvestigationOptions) {
    this.model = options.model;
    this.signal = AbortSignal.any([options.signal, this.halt.signal]);
    const promptTokens = Math.min(options.model.maxPromptTokens ?? Infinity, 16_000);
    this.limits = { promptTokens, replyTokens: 600, callsTools: true };
    this.report = {
      model: options.model.name,
      status: 'running',
      runsPlanned: options.runs,
      runsFinished: 0,
      tokens: { prompt: 0, completion: 0 },
      trail: [],
      notices: [],
    };
    this.publish();
  }

  get tokensUsed(): number {
    return this.report.tokens.prompt + this.report.tokens.completion;
  }

  get halted(): boolean {
    return this.signal.aborted;
  }

  spend(usage: TokenUsage): void {
    this.report.tokens.prompt += usage.prompt;
    this.report.tokens.completion += usage.completion;
    this.publish();
  }

  record(call: ToolCallRecord): void {
    this.report.trail.push(call);
    this.publish();
  }

  notify(notice: string): void {
    if (this.report.notices.includes(notice)) return;
    this.report.notices.push(notice);
    this.publish();
  }

  finishRun(culpritsByRun: string[][]): void {
    this.report.runsFinished = culpritsByRun.length;
    this.report.agreement = tallyVotes(culpritsByRun).topShare;
    this.publish();
  }

  failRun(error: unknown): void {
    if (this.halted) return;
    const cause = error instanceof Error ? error.message : String(error);
    this.firstFailure ??= error instanceof ModelError ? cause : `The model failed (${cause}). Try another model.`;
    if (error instanceof ModelError && fatalKinds.includes(error.kind)) this.halt.abort(error);
  }

  /** The final report. With a `failure`, the model added nothing. */
  close(failure: string | undefined): Investigation {
    this.report.status = failure ? 'failed' : 'done';
    if (failure) this.report.failure = failure;
    else if (this.firstFailure) this.report.notices.push(`Some runs did not finish. ${this.firstFailure}`);
    this.publish();
    return structuredClone(this.report);
  }

  private publish(): void {
    if (!this.options.signal.aborted) this.options.onUpdate(structuredClone(this.report));
  }
}
