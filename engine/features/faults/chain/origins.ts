import type { GatheredEvidence } from '../evidence/gathered-evidence';
import type { Cause } from './cause';

export const declaredKind = ({ kind }: Cause) =>
  kind === 'constant' || kind === 'field' || kind === 'default' ? kind : undefined;

/** The constants, fields and defaults that the recorded failures depend on. */
export const valueOrigins = ({ slices, failing }: GatheredEvidence): Cause[] =>
  failing.flatMap((failed) => [...(slices.get(failed)?.distances.keys() ?? [])]).filter(declaredKind);
