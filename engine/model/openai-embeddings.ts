import { APIError } from 'openai';
import * as z from 'zod';
import { parseAddress, serverName } from './address';
import { ModelError } from './chat-model';
import type { Endpoint } from './endpoint';
import { post } from './openai-client';
import { toModelError, tooLongWords } from './openai-errors';

export interface EmbeddingModel {
  readonly name: string;
  /** One vector a text, in order; undefined for a text that is too long. Rejects with a `ModelError`. */
  embed(texts: readonly string[], signal: AbortSignal, onNotice: (notice: string) => void): Promise<Embedding[]>;
}
type Embedding = number[] | undefined;

// Hugging Face's server takes no more by default.
const batchSize = 32;

const fromBase64 = (text: string): number[] => {
  const bytes = Buffer.from(text, 'base64');
  return Array.from({ length: Math.floor(bytes.length / 4) }, (_, at) => bytes.readFloatLE(4 * at));
};
const vectorSchema = z.union([z.array(z.number()), z.base64().transform(fromBase64)]);
const replySchema = z.object({ data: z.array(z.object({ index: z.int().nullish(), embedding: vectorSchema })) });

/** Embeddings from any OpenAI-compatible server. */
export function createOpenAiEmbeddings(options: Endpoint & { name: string; timeoutSeconds?: number }): EmbeddingModel {
  const { name, timeoutSeconds = 600 } = options;

  async function embedBatch(
    input: string[],
    signal: AbortSignal,
    onNotice: (notice: string) => void,
  ): Promise<Embedding[]> {
    try {
      const patience = { endpoint: options, timeoutSeconds, signal, onNotice };
      // The package's own call asks for base64 and decodes whatever comes, which garbles a reply in plain numbers.
      const reply = await post(parseAddress(options.baseUrl), '/embeddings', { model: name, input }, patience);
      return vectorsIn(reply, input.length);
    } catch (error) {
      signal.throwIfAborted();
      const failure = toModelError(error, options, timeoutSeconds);
      const isTooLong = error instanceof APIError && tooLongWords.test(error.message);
      if (failure.kind !== 'context-overflow' && !isTooLong) throw failure;
    }
    if (input.length === 1) {
      onNotice(`A text is too long for ${name}, and has no embedding.`);
      return [undefined];
    }
    const half = Math.ceil(input.length / 2);
    return [
      ...(await embedBatch(input.slice(0, half), signal, onNotice)),
      ...(await embedBatch(input.slice(half), signal, onNotice)),
    ];
  }

  function vectorsIn(reply: unknown, count: number): number[][] {
    const data = replySchema.safeParse(reply).data?.data ?? [];
    const vectors = data.toSorted((a, b) => (a.index ?? 0) - (b.index ?? 0)).map(({ embedding }) => embedding);
    if (vectors.length === count && vectors.every(({ length }) => length > 0 && length === vectors[0]?.length))
      return vectors;
    const cure = `Check that ${name} is an embedding model, and that the base URL ends in /v1.`;
    throw new ModelError('bad-reply', `${serverName(options)} did not send one embedding for each text. ${cure}`);
  }

  return {
    name,
    async embed(texts, signal, onNotice) {
      const vectors: Embedding[] = [];
      for (let done = 0; done < texts.length; done += batchSize) {
        vectors.push(...(await embedBatch(texts.slice(done, done + batchSize), signal, onNotice)));
      }
      return vectors;
    },
  };
}
