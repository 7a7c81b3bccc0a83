import * as z from 'zod';

/** One of `count` parts of a job, counted from 1. */
export const shardSchema = z.object({ index: z.int().positive(), count: z.int().positive() });
export type Shard = z.infer<typeof shardSchema>;

/** Deals the items out in turn. Every machine must list them in the same order. */
export const takeShard = <Item>(items: Item[], shard: Shard | undefined): Item[] =>
  shard ? items.filter((_, at) => at % shard.count === shard.index - 1) : items;
