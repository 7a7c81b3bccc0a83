/** FNV-1a. */
export function hashText(text: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash;
}

export function mix(first: number, second: number): number {
  const mixed = Math.imul(first ^ (first >>> 15), 0x85ebca6b) + second;
  return Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
}

export function sortedSet(values: ArrayLike<number>): Int32Array {
  const sorted = new Int32Array(values).sort();
  let size = 0;
  for (let i = 0; i < sorted.length; i++) if (i === 0 || sorted[i] !== sorted[i - 1]) sorted[size++] = sorted[i] ?? 0;
  return sorted.slice(0, size);
}

/** Both must be sorted. A value that repeats counts as often as both have it. */
export function countShared(first: Int32Array, second: Int32Array): number {
  let shared = 0;
  for (let i = 0, j = 0; i < first.length && j < second.length; ) {
    const [x, y] = [first[i] ?? 0, second[j] ?? 0];
    if (x === y) shared++;
    if (x <= y) i++;
    if (y <= x) j++;
  }
  return shared;
}

export function jaccard(first: Int32Array, second: Int32Array): number {
  const shared = countShared(first, second);
  return shared / Math.max(1, first.length + second.length - shared);
}

/** The cosine of two sets, as if each had `spare` more values of its own. So two small sets never agree strongly. */
export const overlap = (first: Int32Array, second: Int32Array, spare: number): number =>
  countShared(first, second) / Math.sqrt((first.length + spare) * (second.length + spare));

/** The share of two sequences that their longest common subsequence covers. */
export const likeness = (first: Int32Array, second: Int32Array): number =>
  (2 * commonLength(first, second)) / Math.max(1, first.length + second.length);

/** The length of the longest common subsequence, by Hyyrö's bit-parallel method: 30 cells of the table a step. */
export function commonLength(first: Int32Array, second: Int32Array): number {
  // Copies mostly start and end alike, and those parts need no table.
  const shorter = Math.min(first.length, second.length);
  let [head, tail] = [0, 0];
  while (head < shorter && first[head] === second[head]) head++;
  while (head + tail < shorter && first[first.length - 1 - tail] === second[second.length - 1 - tail]) tail++;
  if (head + tail === shorter) return shorter;
  return head + tail + byTable(first.subarray(head, first.length - tail), second.subarray(head, second.length - tail));
}

/** An open-addressed table from a symbol to its places among 30, which is several times quicker than a `Map`. */
const [keys, masks] = [new Int32Array(128), new Int32Array(128)];

function slotOf(symbol: number): number {
  let slot = Math.imul(symbol, 0x9e3779b1) >>> 25;
  while (masks[slot] !== 0 && keys[slot] !== symbol) slot = (slot + 1) & 127;
  return slot;
}

function byTable(first: Int32Array, second: Int32Array): number {
  const full = 2 ** 30 - 1;
  const carries = new Uint8Array(second.length);
  let length = 0;
  for (let from = 0; from < first.length; from += 30) {
    masks.fill(0);
    for (let bit = 0; bit < 30 && from + bit < first.length; bit++) {
      const symbol = first[from + bit] ?? 0;
      const slot = slotOf(symbol);
      keys[slot] = symbol;
      masks[slot] = (masks[slot] ?? 0) | (1 << bit);
    }
    let row = full;
    for (let j = 0; j < second.length; j++) {
      const matches = row & (masks[slotOf(second[j] ?? 0)] ?? 0);
      const sum = row + matches + (carries[j] ?? 0);
      carries[j] = sum >>> 30;
      row = (sum | (row - matches)) & full;
    }
    for (let zeros = ~row & full; zeros; zeros &= zeros - 1) length++;
  }
  return length;
}
