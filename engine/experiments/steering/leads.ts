import type { Observation } from '../../languages/observations';
import { type Bout, type Contest, choicesOf } from '../checks/contest';
import { isUnlikely } from '../inputs/plausible-offers';
import type { Random } from '../inputs/random';

interface Route {
  weight: number;
  /** By the types of their inputs. */
  bouts: Map<string, Bout>;
}

/** The runs that are worth varying: a few for each way through the code. */
export class Leads {
  private readonly routes = new Map<string, Route>();

  constructor(
    private readonly contest: Contest,
    /** On each side, the changed statements and the headers around them. */
    private readonly approaches: [number[], number[]],
    private readonly random: Random,
  ) {}

  add(bout: Bout): void {
    const { contest, approaches } = this;
    const observations = [bout.old.observation, bout.new.observation];
    const choices = choicesOf(bout);
    const touched = observations.flatMap(({ completed }, side) =>
      completed.filter((index) => approaches[side]?.includes(index)),
    );
    // A value of an unlikely type is worth a run, but seldom the many that would vary it.
    const isOdd =
      contest.doubtfulStandIns(bout).length > 0 ||
      choices.some(({ slot, value, options }) => !options && isUnlikely(value, contest.slot(slot)));
    const nearness = 1 + 30 * (touched.length / Math.max(1, approaches.flat().length)) ** 2;
    const weight = nearness * (bout.fits ? 1 : 0.15) * (isOdd ? 0.2 : 1);
    const name = JSON.stringify([observations.map(routeOf), bout.fits, isOdd]);
    const route = this.routes.get(name) ?? { weight, bouts: new Map<string, Bout>() };
    const types = [...new Set(choices.map(({ value }) => value.kind))].sort().join();
    if (!route.bouts.has(types) || this.random.next() < 0.3) route.bouts.set(types, bout);
    this.routes.set(name, route);
  }

  /** The root keeps a route that takes any types from crowding out one that only the right ones reach. */
  pick(): Bout | undefined {
    const route = this.random.pick([...this.routes.values()], ({ weight, bouts }) => weight * Math.sqrt(bouts.size));
    return route && this.random.pick([...route.bouts.values()]);
  }
}

const routeOf = ({ completed, decided }: Observation): unknown => [completed, decided];
