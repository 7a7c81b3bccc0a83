import { types } from 'node:util';
import { sentSlot } from '../../../engine/languages/typescript/uses/known-members';
import { Yielded } from './values/snapshots';
import type { World } from './values/world';

export const mostYields = 100;

export const isAsyncGenerator = (value: unknown): value is AsyncGenerator =>
  types.isGeneratorObject(value) && Symbol.asyncIterator in value;

export function drain(world: World, generator: Generator): Yielded {
  const items = new Yielded();
  let step = generator.next();
  while (take(world, items, step)) step = generator.next(sent(world, items));
  generator.return(undefined);
  return items;
}

export async function drainLater(world: World, generator: AsyncGenerator): Promise<Yielded> {
  const items = new Yielded();
  let step = await generator.next();
  while (take(world, items, step)) step = await generator.next(sent(world, items));
  await generator.return(undefined);
  return items;
}

/** Whether to read on. A reader that stops early is what tells a `finally` from the statements after a loop. */
function take(world: World, items: Yielded, { done, value }: IteratorResult<unknown>): boolean {
  if (done) items.returned = value;
  if (!done && world.isCompared) world.event('yield', 'yield');
  if (done || items.push(value) >= mostYields) return false;
  if (!world.isCompared || items.length > 1 || !world.loaded.words.has('finally')) return true;
  const name = 'the generator';
  return (
    Boolean(world.chooser.ask(name, world.slots.get(name), 'is read on')) || !world.note(name, 'closed after one item')
  );
}

/** What a `yield` gives, where the code has a use for that. */
function sent(world: World, { length }: Yielded): unknown {
  const slot = world.slots.all.get(sentSlot);
  return slot && world.plan.inject ? world.supply(`${sentSlot} ${length}`, slot) : undefined;
}
