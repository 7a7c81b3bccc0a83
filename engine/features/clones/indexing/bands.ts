import { mix } from '../comparing/measures';
import { blanked, type Profile } from '../comparing/profile';

const orderBands = 14;
const topicBands = 8;

/**
 * Locality-sensitive hashes, by MinHash: functions that share much of their runs of symbols, or of their vocabulary,
 * very likely share one of these, and others seldom do. Only functions that share one are ever compared.
 */
export function bandsOf({ sequence, vocabulary, words, title }: Profile): Int32Array {
  const runs = sequence.subarray(2).map((third, i) => mix(mix(sequence[i] ?? 0, sequence[i + 1] ?? 0), third));
  const topic = new Int32Array(vocabulary.length + words.length);
  topic.set(vocabulary);
  topic.set(words, vocabulary.length);
  const bands: number[] = [];
  const add = (values: Int32Array, rows: number) => {
    let band = bands.length;
    for (let row = 0; row < rows; row++) band = mix(band, least(values, 4 * bands.length + row));
    bands.push(band);
  };
  for (let band = 0; band < orderBands; band++) add(runs, 3);
  for (let band = 0; band < topicBands; band++) add(topic, 3);
  bands.push(sequence.reduce((hash, symbol) => mix(hash, blanked(symbol)), 2));
  if (title.length > 0) bands.push(title.reduce(mix, 1));
  // Keys of 31 bits stay small integers in every build of V8.
  return new Int32Array(bands.map((band) => band >> 1));
}

function least(values: Int32Array, seed: number): number {
  const salt = mix(seed + 1, 0x9e3779b9);
  let smallest = 0x7fffffff;
  for (let i = 0; i < values.length; i++) {
    const mixed = Math.imul((values[i] ?? 0) ^ salt, 0x85ebca6b);
    const hash = Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35);
    if (hash < smallest) smallest = hash;
  }
  return smallest;
}
