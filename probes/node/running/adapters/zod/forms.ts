// Reads the schemas of zod 3 and 4. What a schema accepts is always asked of the schema itself.
import { textsMatching } from '../../../../../engine/languages/uses/matching-texts';
import type { Constants } from '../../source/constants';
import { standInOf } from '../../values/invented';

export interface Schema {
  safeParse(value: unknown): { success: boolean; data?: unknown };
}

type Definition = Record<string, unknown>;

/** The values that are worth trying at one place of a schema's input. */
export interface Form {
  /** Whole values that it accepts, the most usual first, and those that it refuses. */
  good: unknown[];
  bad: unknown[];
  fields?: Map<string, Form>;
  element?: Form;
  /** Of a list that it may accept. */
  lengths?: number[];
  items?: Form[];
  /** Of a union. */
  options?: Form[];
  /** Of a record. */
  entry?: Form;
}

const deepest = 5;
const longest = 300;
const texts = ['text', 'Two Words', '', '  ', ' a ', '12', 'ann@example.com', 'https://example.com/a', '2024-01-15'];
const formats = [
  '2024-01-15T09:30:00Z',
  '123e4567-e89b-42d3-a456-426614174000',
  'cjld2cjxh0000qzrmn831i7rn',
  '10.0.0.1',
];
const others = [2, 1, 0, -1, 1.5, 0.5, 1000, true, false, new Date(Date.UTC(2024, 0, 15)), undefined, null];

export const isSchema = (value: unknown): value is Schema =>
  value instanceof Object && !standInOf(value) && 'safeParse' in value && ('_zod' in value || '_def' in value);

const definitionOf = (schema: object): Definition =>
  Reflect.get(schema, '_zod')?.def ?? Reflect.get(schema, '_def') ?? {};

export function accepts(schema: Schema, value: unknown): boolean {
  try {
    return schema.safeParse(value).success;
  } catch {
    // A refinement has to be awaited, or failed on this value.
    return false;
  }
}

export function formOf(schema: Schema, constants: Constants, depth = 0): Form {
  const layers = layersOf(schema);
  const core = layers.at(-1) ?? {};
  const inner = (part: unknown): Form =>
    isSchema(part) && depth < deepest ? formOf(part, constants, depth + 1) : { good: [], bad: [] };
  const checks = layers.flatMap((each) => [
    ...((each.checks as object[]) ?? []),
    each.minLength,
    each.maxLength,
    each.exactLength,
    each,
  ]);
  const limits = checks.flatMap((each) =>
    Object.values(each instanceof Object && '_zod' in each ? definitionOf(each) : Object(each)),
  );
  const bounds = limits.filter((each) => typeof each === 'number');
  const near = [...bounds, ...constants.numbers].flatMap((each) => [each, each - 1, each + 1]);
  const lengths = bounds
    .flatMap((each) => [each, each - 1, each + 1])
    .filter((each) => Number.isInteger(each) && each >= 0 && each < longest);
  const shape = typeof core.shape === 'function' ? core.shape() : core.shape;
  const element = core.element ?? (core.typeName === 'ZodArray' && core.type);
  const parts: Partial<Form> = {
    fields: shape && new Map(Object.entries(shape).map(([name, each]) => [name, inner(each)])),
    element: element ? inner(element) : undefined,
    lengths: [...new Set([1, 2, 0, ...lengths.filter((each) => each < 30)])],
    items: Array.isArray(core.items) ? core.items.map(inner) : undefined,
    options: Array.isArray(core.options) ? core.options.map(inner) : undefined,
    entry: core.valueType ? inner(core.valueType) : undefined,
  };
  const named = [core.value, ...Object.values(Object(core.values ?? core.entries))].filter(
    (each) => each !== undefined,
  );
  const matching = limits.flatMap((each) =>
    each instanceof RegExp && !core.format ? textsMatching({ source: each.source, flags: each.flags }) : [],
  );
  const affixed = limits.flatMap((each) => (typeof each === 'string' ? [`${each}a`, `a${each}`] : []));
  const isWhole = parts.fields ?? parts.element ?? parts.items ?? parts.options ?? parts.entry;
  const scalars = [
    ...named,
    ...texts,
    ...others,
    ...near,
    ...matching,
    ...constants.texts,
    ...lengths.map((each) => 'a'.repeat(each)),
  ];
  const candidates = [...new Set(isWhole ? [undefined, null] : scalars)];
  const good: unknown[] = candidates.filter((each) => accepts(schema, each));
  if (!isWhole && !good.some((each) => each !== undefined && each !== null))
    good.unshift(...[...formats, ...affixed].filter((each) => accepts(schema, each)));
  const refused = candidates.filter((each) => !good.includes(each));
  const isOfItsType = (value: unknown, at: number) =>
    typeof value === typeof good[0] || refused.findIndex((each) => typeof each === typeof value) === at;
  return { ...parts, good, bad: refused.filter((each, at) => each === null || isOfItsType(each, at)) };
}

/** The definitions of the wrappers around a schema, such as `optional` or `transform`, and then its own. */
function layersOf(schema: object): Definition[] {
  const own = definitionOf(schema);
  const lazy = typeof own.getter === 'function' ? own.getter() : undefined;
  const wrapped = [own.innerType, own.schema, own.in, own.typeName === 'ZodBranded' && own.type, lazy].find(isSchema);
  return [own, ...(wrapped ? layersOf(wrapped) : [])];
}
