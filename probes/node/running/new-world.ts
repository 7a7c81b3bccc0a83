import type { RunPlan } from '../../../engine/languages/value-plans';
import { inferredValue } from './adapters/zod/values';
import type { Loaded } from './load';
import { modulesOf } from './outside/modules';
import { Builder } from './values/build';
import { StandIn } from './values/stand-in';
import { World } from './values/world';

export const newWorld = (loaded: Loaded, plan: RunPlan): World =>
  new World(loaded, plan, (world) => {
    const builder = new Builder(world);
    return {
      value(plan, key, slot, isLazy) {
        const invented = builder.build(plan, key, slot, isLazy);
        const schema = invented === undefined && slot.variants ? undefined : loaded.schemaOf(key);
        return schema ? inferredValue(world, schema, key, invented) : invented;
      },
      standIn: (...given) => new StandIn(world, ...given).proxy,
      modules: modulesOf(loaded, plan.program),
    };
  });
