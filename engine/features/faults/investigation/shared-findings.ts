import { ModelError, type ModelErrorKind } from '../../../model/chat-model';
import { ModelSession } from '../../../model/session';
import type { Investigation, ToolCallRecord } from '../../../reports/investigation';
import { tallyVotes } from '../ranking/fuse-votes';
import type { InvestigationOptions } from './inquiry';

/** After one of these, further requests would only fail in the same way. */
const fatalKinds: ModelErrorKind[] = ['unauthorized', 'quota', 'unreachable'];

/** What the runs of one investigation share: the live report, and what they have learned of the model. */
export class SharedFindings {
  /** Its signal fires when the user cancels or the model fails for good. */
  readonly session: ModelSession;
  firstFailure?: string;
  private readonly halt = new AbortController();
  private readonly report: Investigation;

  constructor(private readonly options: InvestigationOptions) {
    this.session = new ModelSession(options.model, {
      signal: AbortSignal.any([options.signal, this.halt.signal]),
      onNotice: (notice) => {
        this.report.notices.push(notice);
        this.publish();
      },
      onUsage: (usage, isEstimate) => {
        if (isEstimate) this.session.notify('The model reports no token counts, so they are estimated.');
        this.report.tokens.prompt += usage.prompt;
        this.report.tokens.completion += usage.completion;
        this.publish();
      },
    });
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

  get halted(): boolean {
    return this.session.signal.aborted;
  }

  record(call: ToolCallRecord): void {
    this.report.trail.push(call);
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
