import { type Location, locationSchema } from '../../engine/reports/common';

/** Every location anywhere in a report, so that a new kind of report gets links and staleness with no more code. */
export function citedLocations(part: unknown): Location[] {
  if (typeof part !== 'object' || part === null) return [];
  const location = 'startLine' in part ? locationSchema.safeParse(part).data : undefined;
  return location ? [location] : Object.values(part).flatMap(citedLocations);
}
