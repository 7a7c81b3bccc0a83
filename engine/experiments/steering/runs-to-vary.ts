import type { Observation } from '../../languages/observations';
import { choicesOf, type PairedRun, type VersionPair } from '../checks/version-pair';
import { isUnlikely } from '../inputs/plausible-offers';
import type { Random } from '../inputs/random';

interface Route {
  weight: number;
  /** By the types of their inputs. */
  pairedRuns: Map<string, PairedRun>;
}

/** The runs that are worth varying: a few for each way through the code. */
export class RunsToVary {
  private readonly routes = new Map<string, Route>();

  constructor(
    private readonly versionPair: VersionPair,
    /** On each side, the changed statements and the headers around them. */
    private readonly approaches: [number[], number[]],
    private readonly random: Random,
  ) {}

  add(pairedRun: PairedRun): void {
    const { versionPair, approaches } = this;
    const observations = [pairedRun.old.observation, pairedRun.new.observation];
    const choices = choicesOf(pairedRun);
    const touched = observations.flatMap(({ completed }, side) =>
      completed.filter((index) => approaches[side]?.includes(index)),
    );
    // A value of an unlikely type is worth a run, but seldom the many that would vary it.
    const isOdd =
      versionPair.doubtfulStandIns(pairedRun).length > 0 ||
      choices.some(({ slot, value, options }) => !options && isUnlikely(value, versionPair.slot(slot)));
    const nearness = 1 + 30 * (touched.length / Math.max(1, approaches.flat().length)) ** 2;
    const weight = nearness * (pairedRun.fits ? 1 : 0.15) * (isOdd ? 0.2 : 1);
    const name = JSON.stringify([observations.map(routeOf), pairedRun.fits, isOdd]);
    const route = this.routes.get(name) ?? { weight, pairedRuns: new Map<string, PairedRun>() };
    const types = [...new Set(choices.map(({ value }) => value.kind))].sort().join();
    if (!route.pairedRuns.has(types) || this.random.next() < 0.3) route.pairedRuns.set(types, pairedRun);
    this.routes.set(name, route);
  }

  /** The root keeps a route that takes any types from crowding out one that only the right ones reach. */
  pick(): PairedRun | undefined {
    const route = this.random.pick(
      [...this.routes.values()],
      ({ weight, pairedRuns }) => weight * Math.sqrt(pairedRuns.size),
    );
    return route && this.random.pick([...route.pairedRuns.values()]);
  }
}

const routeOf = ({ completed, decided }: Observation): unknown => [completed, decided];
