import type { ChatModel } from '../model/chat-model';
import type { EmbeddingModel } from '../model/openai-embeddings';
import { secretsIn } from './secret';
import { Secrets } from './secrets';

/** The same model, sent no secret. Its own earlier turns go back as they came, since providers may sign them. */
export function guardChat(model: ChatModel, secrets: Secrets): ChatModel {
  const clean = cleaner(secrets);
  return {
    name: model.name,
    maxPromptTokens: model.maxPromptTokens,
    screen: async (text) => (await clean([text])).join(''),
    async complete(request, signal, onNotice) {
      const texts = await clean(request.messages.map(({ text }) => text));
      const messages = request.messages.map((message, at) =>
        message.role === 'assistant' ? message : { ...message, text: texts[at] ?? '' },
      );
      return model.complete({ ...request, messages }, signal, onNotice);
    },
  };
}

export function guardEmbeddings(model: EmbeddingModel, secrets: Secrets): EmbeddingModel {
  const clean = cleaner(secrets);
  return {
    name: model.name,
    embed: async (texts, signal, onNotice) => model.embed(await clean(texts), signal, onNotice),
  };
}

/** A key that the scanner has seen whole, as in the source, is from then on hidden in its shortened forms too. */
function cleaner(secrets: Secrets): (texts: readonly string[]) => Promise<string[]> {
  const found = new Set<string>();
  // Each request repeats the turns before it.
  const findings = new Map<string, Promise<string[]>>();
  let scanned = new Secrets([]);
  return async (texts) => {
    const { scanForSecrets } = await import('./scanner');
    const hidden = texts.map((text) => secrets.hide(text));
    for (const text of hidden) if (!findings.has(text)) findings.set(text, scanForSecrets(text));
    const seen = await Promise.all(hidden.map((text) => findings.get(text) ?? []));
    const fresh = seen.flat().filter((text) => !found.has(text));
    for (const text of fresh) found.add(text);
    if (fresh.length > 0) scanned = new Secrets([...found].flatMap((text) => secretsIn(text, { isVariable: true })));
    return hidden.map((text) => scanned.hide(text));
  };
}
