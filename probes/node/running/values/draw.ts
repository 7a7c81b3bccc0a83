import { offerOf } from '../../../../engine/experiments/inputs/mutate';
import type { Variant } from '../../../../engine/languages/typescript/types/shapes';
import type { Offers, RunPlan, ValuePlan } from '../../../../engine/languages/value-plans';
import { type Slot, variantPlan } from '../slots/slots';
import { isRecursive } from './keys';

export interface Drawer {
  loaded: { offers: Offers };
  plan: RunPlan;
  isVaried: boolean;
  chance(key: string): number;
}

/** The value for a key that the plan leaves open. It is never one that the slot's declared type excludes. */
export function draw(world: Drawer, key: string, slot: Slot, usual: ValuePlan | undefined): ValuePlan {
  const { offers } = world.loaded;
  const { prefer } = world.plan;
  const { variants } = slot;
  const isOffered = Object.hasOwn(offers, slot.name);
  if (variants && !isOffered) return filler(variants, slot, isRecursive(key));
  // Where the kind of value is known, as for an effect's result, the predictor has nothing to add.
  if (usual && slot.admits(usual) && (!isOffered || prefer !== 'weighted')) return usual;
  const offer = offerOf(slot.name, offers);
  let candidates = offer?.candidates.filter(({ value }) => slot.admits(value)) ?? [];
  const ending = isRecursive(key) ? candidates.find(({ value }) => isEmpty(value)) : undefined;
  if (ending) return ending.value;
  if (prefer !== 'weighted') {
    const plan = offer?.[prefer];
    // With no declared type, only the likeliest kind is known to suit the code.
    const alike = candidates.filter(({ value }) => variants || value.kind === plan?.kind || value.kind === 'raise');
    if (world.isVaried && alike.length > 0) return weighted(alike, world.chance(key)) ?? { kind: 'object' };
    return plan && slot.admits(plan) ? plan : variants ? filler(variants, slot, false) : { kind: 'object' };
  }
  // Options and the like are mostly left out, and a branch may need many of them to be so at once.
  const nothing = candidates.find(({ value }) => value.kind === 'none')?.value;
  const mayBeLeftOut = nothing && (variants || slot.values.some(({ kind }) => kind === 'none')) && key.includes('.');
  if (mayBeLeftOut && world.chance('a sparse run') < 0.35 && world.chance(`${key} left out`) < 0.85) return nothing;
  if (!variants && slot.name.endsWith('[]')) {
    // The elements of a list are of one kind.
    const kind = weighted(candidates, world.chance(slot.name))?.kind;
    candidates = candidates.filter(({ value }) => value.kind === kind);
  }
  return weighted(candidates, world.chance(key)) ?? { kind: 'object' };
}

function weighted(candidates: { value: ValuePlan; weight: number }[], chance: number): ValuePlan | undefined {
  let left = chance * candidates.reduce((sum, { weight }) => sum + weight, 0);
  return candidates.find(({ weight }) => {
    left -= weight;
    return left <= 0;
  })?.value;
}

const isEmpty = (plan: ValuePlan) =>
  plan.kind === 'none' || ('length' in plan && plan.length === 0) || (plan.kind === 'literal' && plan.text === 'null');

/** The plainest value of a type. */
export function filler(variants: Variant[], slot: Slot, isDeep: boolean): ValuePlan {
  const plans = variants.map((variant, index): ValuePlan => {
    switch (variant.kind) {
      case 'value':
        return variant.plan;
      case 'none':
        return { kind: 'none' };
      case 'bool':
        return { kind: 'bool', value: false };
      case 'number':
        return { kind: 'int', value: 1 };
      case 'str':
        return { kind: 'str', value: slot.name.match(/\w+/g)?.at(-1) ?? 'text' };
      case 'list':
      case 'set':
        return { kind: variant.kind, length: isDeep ? 0 : 1 };
      case 'dict':
        return { kind: 'dict', keys: [] };
      default:
        return variantPlan(index);
    }
  });
  return plans.find(isEmpty) ?? plans[0] ?? { kind: 'none' };
}
