import { type AssistantMessage, type ChatRequest, ModelError } from '../../../model/chat-model';
import { tidyReply } from '../../../model/tidy-reply';
import { estimateMessageTokens, estimatePromptTokens } from '../../../model/token-count';
import type { Docket } from './docket';
import { untilAborted } from './share-inquiry';

export type Prompt = Pick<ChatRequest, 'messages' | 'tools'>;

/** Writes a prompt of at most about `room` tokens. */
export type PromptWriter = (room: number) => Prompt;

/** High enough for runs to differ, without which their votes would say nothing. */
const temperature = 0.7;
/** Covers a tokenizer that counts higher than the estimate, and the text that a chat template adds. */
const reserveFactor = 1.25;
const templateTokens = 100;
const thinkingReplyTokens = 6000;
const maxOverflows = 4;

/** The tokens to set aside for a request before sending it. */
export function reservation(promptTokens: number, replyTokens: number): number {
  return Math.ceil(promptTokens * reserveFactor) + templateTokens + replyTokens;
}

/** The requests of one run. It keeps them within the run's tokens and the model's window. */
export class Conversation {
  /** Tokens that the server counts for each estimated one, once it is seen to count higher. */
  private rate = 1;

  constructor(
    private readonly docket: Docket,
    private tokensLeft: number,
  ) {}

  /** Whether this many requests of this size could still be paid for. */
  affords(requests: number, promptTokens: number): boolean {
    return requests * reservation(promptTokens * this.rate, this.docket.limits.replyTokens) <= this.tokensLeft;
  }

  /** Sends a prompt, spending at most `share` of the tokens left. The reply has text or tool calls. */
  async ask(write: PromptWriter, share = 1): Promise<AssistantMessage> {
    const { docket } = this;
    let overflows = 0;
    let emptyReplies = 0;
    for (;;) {
      const request = this.fit(write, share);
      try {
        const message = await this.send(request);
        if (message.text !== '' || (request.tools.length > 0 && message.toolCalls.length > 0)) return message;
      } catch (error) {
        if (!(error instanceof ModelError && error.kind === 'context-overflow') || ++overflows > maxOverflows)
          throw error;
        const smaller = Math.floor(estimatePromptTokens(request) * 0.6);
        docket.limits.promptTokens = Math.min(docket.limits.promptTokens, smaller);
        docket.notify("The prompt overflowed the model's context window, so it was shortened.");
        continue;
      }
      if (++emptyReplies > 1) {
        throw new ModelError('bad-reply', 'The model gave empty answers. Turn its reasoning down, or choose another.');
      }
      // A reasoning model may think until the limit and never reach its answer.
      docket.limits.replyTokens = thinkingReplyTokens;
    }
  }

  private fit(write: PromptWriter, share: number): ChatRequest {
    const { limits } = this.docket;
    const spendable = Math.floor(this.tokensLeft * share);
    const maxTokens = Math.min(limits.replyTokens, Math.floor(spendable / 3));
    const affordable = (spendable - reservation(0, maxTokens) - 1) / reserveFactor / this.rate;
    const prompt = write(Math.floor(Math.min(limits.promptTokens, affordable)));
    if (reservation(estimatePromptTokens(prompt) * this.rate, maxTokens) > this.tokensLeft) {
      throw new ModelError('refused', 'The token cap is too low for a run. Raise budgets.modelTokens in inquest.json.');
    }
    return { ...prompt, maxTokens, temperature };
  }

  private async send(request: ChatRequest): Promise<AssistantMessage> {
    const { docket } = this;
    docket.signal.throwIfAborted();
    const pending = docket.model.complete(request, docket.signal, (notice) => docket.notify(notice));
    const reply = await untilAborted(pending, docket.signal);
    const estimate = estimatePromptTokens(request);
    if (!reply.usage) docket.notify('The model reports no token counts, so they are estimated.');
    const usage = reply.usage ?? {
      prompt: estimate,
      completion: Math.min(request.maxTokens, estimateMessageTokens(reply.message)),
    };
    this.rate = Math.max(this.rate, (usage.prompt - templateTokens) / estimate);
    this.tokensLeft -= usage.prompt + usage.completion;
    docket.spend(usage);
    return tidyReply(reply.message, request);
  }
}
