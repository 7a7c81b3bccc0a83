import { countShared } from '../comparing/measures';
import { vocabularyOf } from '../comparing/profile';
import type { Member } from '../indexing/clone-graph';
import type { Group } from '../indexing/form-groups';
import { type Block, blockOf } from './block';
import { closestRun } from './run';

/** The block, in one of these functions, that is most like another. */
export function blockLike(block: Block, functions: readonly Member[]): (Block & { score: number }) | undefined {
  const found = functions.flatMap((holder) => {
    const run = closestRun(block.record.sequence, holder.file.outline, holder.record);
    return run ? [{ ...blockOf(run, holder), score: run.score }] : [];
  });
  const isSame = ({ record }: Block) => Number(record.form === block.record.form);
  return found.sort((a, b) => b.score - a.score || isSame(b) - isSame(a))[0];
}

/** A block of the base that was less alike was no clone. */
const leastKept = 0.8;

/** The blocks that a group has gained. Each block of the base vouches for one, so a moved block is not new. */
export function newBlocks(
  { members }: Group<Block>,
  touched: ReadonlySet<string>,
  earlier: readonly Member[],
): Block[] {
  const spent: Block[] = [];
  const isSpent = ({ path, record }: Block) =>
    spent.some((each) => each.path === path && each.record.start < record.end && record.start < each.record.end);
  const vouches = (now: Block, functions: Member[]) =>
    functions.some((holder) => {
      const old = blockLike(now, [holder]);
      // A function may hold the block twice, and only the closer one is found.
      const isOwn = holder.path === now.path && holder.record.form === now.holder.record.form;
      return old && old.score >= leastKept && (isOwn || !isSpent(old)) && spent.push(old) > 0;
    });
  const mayHold = ({ record }: Block) => {
    const words = vocabularyOf(record.sequence);
    return earlier.filter((old) => countShared(words, old.record.vocabulary) >= 0.6 * words.length);
  };
  return members
    .filter(({ path }) => touched.has(path))
    .filter(
      (now) =>
        !vouches(
          now,
          earlier.filter((old) => old.path === now.path && old.record.name === now.record.name),
        ),
    )
    .filter((now) => !vouches(now, mayHold(now)));
}
