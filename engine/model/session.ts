import type { TokenUsage } from '../reports/common';
import type { ChatModel } from './chat-model';

interface Listeners {
  signal?: AbortSignal;
  /** Hears each notice once. */
  onNotice(notice: string): void;
  onUsage?(usage: TokenUsage, isEstimate: boolean): void;
}

/** What most servers allow, and enough for a reasoning model's shorter thoughts. */
const firstReplyTokens = 4000;

/** What the conversations of one request share: the model, and what they have learned of it. */
export class ModelSession {
  readonly signal: AbortSignal;
  readonly limits: { promptTokens: number; replyTokens: number; callsTools: boolean };
  tokensUsed = 0;
  private readonly notices = new Set<string>();

  constructor(
    readonly model: ChatModel,
    private readonly listeners: Listeners,
  ) {
    this.signal = listeners.signal ?? new AbortController().signal;
    // A server does not say how large its window is, so that is learned when a prompt overflows it.
    this.limits = { promptTokens: model.maxPromptTokens ?? Infinity, replyTokens: firstReplyTokens, callsTools: true };
  }

  notify(notice: string): void {
    if (this.notices.has(notice)) return;
    this.notices.add(notice);
    this.listeners.onNotice(notice);
  }

  spend(usage: TokenUsage, isEstimate: boolean): void {
    this.tokensUsed += usage.prompt + usage.completion;
    this.listeners.onUsage?.(usage, isEstimate);
  }
}
