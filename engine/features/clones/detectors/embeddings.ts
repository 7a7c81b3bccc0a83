import type { EmbeddingModel } from '../../../model/openai-embeddings';
import type { Detector, Judgement } from './detector';

/** Each model has a scale of its own, so this is only somewhere to start. */
export const defaultThreshold = 0.8;

/** Calls two functions clones when the cosine of their embeddings reaches the threshold. */
export function embeddingsDetector(
  model: EmbeddingModel,
  threshold: number,
  onNotice: (notice: string) => void,
): Detector {
  const judgementOf = (similarity: number): Judgement => {
    const clone = similarity >= threshold;
    // The threshold becomes one half, so that a score means the same for every detector.
    const score = clone ? 0.5 + (similarity - threshold) / (2 * (1 - threshold)) : similarity / (2 * threshold);
    return { clone, score: Math.min(1, Math.max(0, score)) };
  };
  return {
    name: `${model.name} (cosine ≥ ${threshold})`,
    origin: 'model',
    budget: 200,
    async judge(pairs, signal = new AbortController().signal) {
      // Nothing is kept between calls, or a second run could not show that a server is inconsistent.
      const texts = [...new Set(pairs.flatMap(({ a, b }) => [a.source, b.source]))];
      const embedded = await model.embed(texts, signal, onNotice);
      const vectors = new Map(texts.map((text, at) => [text, embedded[at]]));
      return pairs.map(({ a, b }) => {
        const [first, second] = [vectors.get(a.source), vectors.get(b.source)];
        const similarity =
          first && second ? dot(first, second) / Math.sqrt(dot(first, first) * dot(second, second)) : Number.NaN;
        return Number.isFinite(similarity) ? judgementOf(similarity) : undefined;
      });
    },
  };
}

const dot = (first: number[], second: number[]): number =>
  first.reduce((sum, each, at) => sum + each * (second[at] ?? 0), 0);
