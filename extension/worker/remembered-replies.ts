import type { ChatModel, ChatReply } from '../../engine/model/chat-model';

const mostReplies = 2000;

/** A model may answer differently each time, but checking or inserting must be about what the user was shown. */
export class RememberedReplies {
  private readonly replies = new Map<string, ChatReply>();

  /** The same model, asked only what it has not answered before. */
  around(model: ChatModel): ChatModel {
    return {
      name: model.name,
      maxPromptTokens: model.maxPromptTokens,
      complete: async (request, signal, onNotice) => {
        const key = JSON.stringify([model.name, request]);
        const reply = this.replies.get(key) ?? (await model.complete(request, signal, onNotice));
        this.replies.set(key, reply);
        const [oldest] = this.replies.keys();
        if (oldest && this.replies.size > mostReplies) this.replies.delete(oldest);
        return reply;
      },
    };
  }
}
