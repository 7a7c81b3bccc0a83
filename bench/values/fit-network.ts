import { valueClasses } from '../../engine/experiments/inputs/prediction/value-classes';
import type { ValueNetwork } from '../../engine/experiments/inputs/prediction/value-network';
import { Descent } from '../common/descent';
import type { TrainingSet } from './training-set';

/** Chosen on the validation projects. */
const defaultSettings = {
  width: 32,
  epochs: 6,
  embeddingRate: 0.025,
  outputRate: 0.004,
  featureDropout: 0.35,
  hiddenDropout: 0.2,
  fragmentShare: 0.4,
  /** Sites beyond this many of one name in one project are sampled less, since they teach its habits alone. */
  namesakes: 6,
};

/** Minimises cross-entropy by stochastic gradient descent. The same data always gives the same weights. */
export function fitNetwork({ rows, examples, frequencies }: TrainingSet, settings = defaultSettings): ValueNetwork {
  const { width, epochs, featureDropout, fragmentShare } = settings;
  const random = seededRandom();
  const noise = (shape: [number, number], size: number) => ({
    shape,
    values: new Float64Array(shape[0] * shape[1]).map(() => (2 * random() - 1) * size),
  });
  const bias = { shape: [valueClasses.length], values: new Float64Array(valueClasses.length) };
  const output = { weight: noise([valueClasses.length, width], 0.3), bias };
  const network = { rows, frequencies, embeddings: noise([rows.size, width], 0.02), output };
  const descent = new Descent(network, settings, random);
  let remaining = epochs * examples.length;
  for (let epoch = 0; epoch < epochs; epoch++) {
    const order = examples.map((example) => ({ example, key: random() })).sort((a, b) => a.key - b.key);
    for (const { example } of order) {
      const view = random() < fragmentShare ? example.inFragment : example.inFile;
      const kept = view.filter(() => random() >= featureDropout);
      if (kept.length > 0 && random() ** 2 < settings.namesakes / example.namesakes.count) {
        descent.step(kept, view.length / kept.length, example.classes, remaining / (epochs * examples.length));
      }
      remaining--;
    }
  }
  return network;
}

/** Marsaglia's 32-bit xorshift, in [0, 1). */
function seededRandom(): () => number {
  let state = 0x2545f491;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}
