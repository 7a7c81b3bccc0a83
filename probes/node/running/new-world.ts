import type { RunPlan } from '../../../engine/languages/value-plans';
import type { Loaded } from './load';
import { modulesOf } from './outside/modules';
import { Builder } from './values/build';
import { StandIn } from './values/stand-in';
import { World } from './values/world';

export const newWorld = (loaded: Loaded, plan: RunPlan): World =>
  new World(loaded, plan, (world) => {
    const builder = new Builder(world);
    return {
      value: (...given) => builder.build(...given),
      standIn: (...given) => new StandIn(world, ...given).proxy,
      modules: modulesOf(loaded, plan.program),
    };
  });
