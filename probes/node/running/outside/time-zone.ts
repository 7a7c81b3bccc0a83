import { timeZoneKey, type ValuePlan } from '../../../../engine/languages/value-plans';
import type { World } from '../values/world';

/** The real one, which a run's own `process.env` hides. */
const { env } = process;
const own = env.TZ;
const here = "this machine's";
const zones = [here, 'America/Los_Angeles', 'Pacific/Auckland', 'Asia/Kolkata'].map(
  (value): ValuePlan => ({ kind: 'str', value }),
);

/** Local time and UTC may well agree on this machine, so code that handles dates is compared in other zones too. */
export function enterTimeZone(world: World): void {
  // What is observed must hold in any zone.
  if ((world.plan.elsewhen ?? 0) > 1)
    env.TZ = (world.plan.elsewhen ?? 0) % 2 ? 'Pacific/Auckland' : 'America/Los_Angeles';
  if (!world.isCompared || !world.loaded.handlesDates) return;
  const zone = String(world.chooser.ask(timeZoneKey, world.slots.get(timeZoneKey), 'is', zones));
  if (zone !== here) env.TZ = world.note(timeZoneKey, zone);
}

export function leaveTimeZone(): void {
  if (env.TZ === own) return;
  if (own === undefined) delete env.TZ;
  else env.TZ = own;
}
