import { currentWorld, type World } from '../values/world';

interface Cell {
  value: unknown;
  dependencies: unknown[] | undefined;
}

const ofWorlds = new WeakMap<World, Renders>();

/** What React's hooks keep from one render for the next. As in React, a hook is known by its turn. */
export class Renders {
  /** By key: the value that a piece of state may move on to. */
  readonly laterStates = new Map<string, unknown>();
  /** The piece of state that has moved on for this render. */
  moved: string | undefined;
  isLater = false;
  private readonly cells: Cell[] = [];
  private turn = 0;

  static of(world = currentWorld()): Renders {
    const renders = ofWorlds.get(world) ?? new Renders();
    ofWorlds.set(world, renders);
    return renders;
  }

  /** Each later render follows straight on the first, so that none depends on which others there were. */
  startLater(moved?: string): void {
    Object.assign(this, { moved, isLater: true, turn: 0 });
  }

  /** The value of the first render, unless a dependency is another now. */
  kept<T>(make: () => T, dependencies: unknown): T {
    const list = Array.isArray(dependencies) ? dependencies : undefined;
    const turn = this.turn++;
    const cell = this.isLater ? this.cells[turn] : undefined;
    if (cell && list && cell.dependencies?.every((each, at) => Object.is(each, list[at]))) return cell.value as T;
    const value = make();
    if (!this.isLater) this.cells[turn] = { value, dependencies: list };
    return value;
  }
}
