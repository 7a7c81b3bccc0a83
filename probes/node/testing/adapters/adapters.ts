import { inspect, types } from 'node:util';
import { clip } from '../../../../engine/reports/clip';
import { elements } from './elements';
import { http } from './http';
import { mocks } from './mocks';
import type { Adapter, Sight } from './sight';
import { zod } from './zod';

const adapters: Adapter[] = [mocks, http, zod, elements];
const longestSight = 300;
const layout = {
  breakLength: Number.POSITIVE_INFINITY,
  compact: true,
  depth: 2,
  maxArrayLength: 8,
  maxStringLength: longestSight,
};
const showPart = (value: unknown) => inspect(value, layout).replace(/\n\s*/g, ' ');

/** Undefined for a value that no adapter knows. */
export function sightOf(value: unknown): Sight | undefined {
  if (Object(value) !== value || types.isProxy(value) || Array.isArray(value)) return undefined;
  try {
    for (const adapter of adapters) {
      const sight = adapter(value as Record<string, unknown>, showPart);
      if (sight) return { text: clip(sight.text, longestSight), parts: sight.parts };
    }
  } catch {
    // It only looked like a library's value.
  }
  return undefined;
}
