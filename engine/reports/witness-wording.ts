import type { Witness } from './check';

/** Completes "From", for a witness whose inputs are real. */
export function originOf({ recorded }: Witness): string {
  if (!recorded) return "the classes' own constructors and public methods";
  const call = recorded.function ? `a call of ${recorded.function} in ` : '';
  return `${call}${recorded.test}${recorded.variation ? `, with ${recorded.variation}` : ''}`;
}
