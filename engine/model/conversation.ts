import { type AssistantMessage, type ChatRequest, ModelError } from './chat-model';
import type { ModelSession } from './session';
import { tidyReply } from './tidy-reply';
import { estimateMessageTokens, estimatePromptTokens, looksTruncated } from './token-count';
import { untilAborted } from './until-aborted';

export type Prompt = Pick<ChatRequest, 'messages' | 'tools'>;

/** Writes a prompt of at most about `room` tokens. */
type PromptWriter = (room: number) => Prompt;

/** Covers a tokenizer that counts higher than the estimate, and the text that a chat template adds. */
const reserveFactor = 1.25;
const templateTokens = 100;
export const usualReplyTokens = 600;
const mostReplyTokens = 32_000;
const smallestWindow = 4000;
const maxOverflows = 4;

/** The tokens to set aside for a request before sending it. */
export function reservation(promptTokens: number, replyTokens: number): number {
  return Math.ceil(promptTokens * reserveFactor) + templateTokens + replyTokens;
}

/** The server works, but the model said nothing. */
export class NoAnswerError extends ModelError {
  constructor(message: string) {
    super('bad-reply', message);
  }
}

/** A series of requests. It keeps them within its tokens and the model's window. */
export class Conversation {
  /** Tokens that the server counts for each estimated one, once it is seen to count higher. */
  private rate = 1;
  private longestReply = usualReplyTokens;

  constructor(
    readonly session: ModelSession,
    private tokensLeft: number,
    private readonly temperature = 0,
  ) {}

  /** What one tool's answer may take. It is paid for again with each later request. */
  get answerTokens(): number {
    return Math.floor(Math.min(this.session.limits.promptTokens / 3, Math.max(800, this.tokensLeft / 40)));
  }

  /** Whether a request of this size could be paid for, and still leave `spare` tokens. */
  affords(promptTokens: number, spare = 0): boolean {
    return reservation(promptTokens * this.rate, this.longestReply) + spare <= this.tokensLeft;
  }

  /** Sends a prompt, spending at most `share` of the tokens left. The reply has text or tool calls. */
  async ask(write: PromptWriter, share = 1): Promise<AssistantMessage> {
    const { limits, model } = this.session;
    let overflows = 0;
    let emptyReplies = 0;
    for (;;) {
      const request = this.fit(write, share);
      const reply = await this.send(request).catch((error: unknown) => {
        if (!(error instanceof ModelError && error.kind === 'context-overflow') || ++overflows > maxOverflows)
          throw error;
        this.shorten(request);
      });
      if (!reply) continue;
      const { message, isCut } = reply;
      const isEmpty = message.text === '' && (request.tools.length === 0 || message.toolCalls.length === 0);
      // A model that was cut off while it rambled would only ramble on. One that was still thinking needs room.
      const wasThinking = isCut && estimateMessageTokens({ ...message, providerFields: {} }) < request.maxTokens / 2;
      if (!isEmpty && !wasThinking) return message;
      limits.replyTokens = Math.max(limits.replyTokens, Math.min(mostReplyTokens, request.maxTokens * 4));
      if (wasThinking && this.replyTokens(share) > request.maxTokens) continue;
      if (!isEmpty) return message;
      if (wasThinking) {
        const what = `${model.name} spent all ${request.maxTokens} tokens of its reply on reasoning, and gave no answer.`;
        throw new NoAnswerError(`${what} Turn its reasoning down, or raise budgets.modelTokens.`);
      }
      if (++emptyReplies > 1) {
        throw new NoAnswerError('The model gave empty answers. Turn its reasoning down, or choose another.');
      }
    }
  }

  private replyTokens(share: number): number {
    return Math.min(this.session.limits.replyTokens, Math.floor((this.tokensLeft * share) / 3));
  }

  private fit(write: PromptWriter, share: number): ChatRequest {
    const maxTokens = this.replyTokens(share);
    const affordable = (this.tokensLeft * share - reservation(0, maxTokens) - 1) / reserveFactor / this.rate;
    const prompt = write(Math.floor(Math.min(this.session.limits.promptTokens, affordable)));
    if (reservation(estimatePromptTokens(prompt) * this.rate, maxTokens) > this.tokensLeft) {
      throw new ModelError(
        'refused',
        'The token cap is too low for a run. Raise `budgets.modelTokens` in inquest.json.',
      );
    }
    return { ...prompt, maxTokens, temperature: this.temperature };
  }

  /** Some servers count the room for the reply against the window too, and that may be the larger part. */
  private shorten(request: ChatRequest): void {
    const { limits } = this.session;
    const smaller = Math.floor(estimatePromptTokens(request) * 0.6);
    limits.promptTokens = Math.min(limits.promptTokens, smaller);
    limits.replyTokens = Math.min(limits.replyTokens, Math.max(usualReplyTokens, smaller));
    this.session.notify("The prompt overflowed the model's context window, so it was shortened.");
  }

  private async send(request: ChatRequest): Promise<{ message: AssistantMessage; isCut: boolean }> {
    const { session } = this;
    const { model, signal, limits } = session;
    signal.throwIfAborted();
    const reply = await untilAborted(
      model.complete(request, signal, (notice) => session.notify(notice)),
      signal,
    );
    const estimate = estimatePromptTokens(request);
    const usage = reply.usage ?? {
      prompt: estimate,
      completion: reply.isCut ? request.maxTokens : Math.min(request.maxTokens, estimateMessageTokens(reply.message)),
    };
    if (looksTruncated(request, usage.prompt))
      limits.promptTokens = Math.min(limits.promptTokens, Math.max(smallestWindow, usage.prompt));
    this.rate = Math.max(this.rate, (usage.prompt - templateTokens) / estimate);
    this.longestReply = Math.max(this.longestReply, usage.completion);
    this.tokensLeft -= usage.prompt + usage.completion;
    session.spend(usage, !reply.usage);
    return { message: tidyReply(reply.message, request), isCut: reply.isCut ?? false };
  }
}
