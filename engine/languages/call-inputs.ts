import * as z from 'zod';

/** A value to call a function with, in full. Each language builds it and writes it as source. */
export type Input =
  | { kind: 'null'; form?: 'undefined' }
  | { kind: 'boolean'; value: boolean }
  /** A `form` is the language's name for the exact type, such as `long` or `tuple`. */
  | { kind: 'integer' | 'real'; form: string; value: number }
  | { kind: 'text' | 'character' | 'bytes'; value: string }
  | { kind: 'sequence'; form: string; items: Input[] }
  | { kind: 'mapping'; form: string; entries: [Input, Input][] }
  /** By the real code: a constructor, factory or constant, and then calls that change it. */
  | (Application & { kind: 'made'; steps: Application[] })
  /** The very object that an earlier place of the call holds. */
  | { kind: 'same'; place: number };

export interface Application {
  maker: Maker;
  /** Null for an optional one that is left out. */
  arguments: (Input | null)[];
}

/** The values that a place can take. `any` is declared to take everything; of `unknown`, nothing is declared. */
export type InputType =
  | { kind: 'null'; form?: 'undefined' }
  | { kind: 'boolean' | 'text' | 'character' | 'bytes' | 'any' | 'unknown' }
  | { kind: 'integer' | 'real'; form: string }
  | { kind: 'constant'; value: boolean | number | string }
  /** `unique`: equal items collapse, as in a set. */
  | { kind: 'sequence'; form: string; element: InputType; unique?: boolean }
  | { kind: 'mapping'; form: string; key: InputType; value: InputType }
  /** Its makers are asked for by name. */
  | { kind: 'made'; name: string }
  | { kind: 'union'; options: InputType[] };

/** Every language's describer answers to this name with something that takes any call. */
export const standInType = '<stand-in>';

export const inputTypeSchema: z.ZodType<InputType> = z.lazy(() =>
  z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('null'), form: z.literal('undefined').optional() }),
    z.object({ kind: z.enum(['boolean', 'text', 'character', 'bytes', 'any', 'unknown']) }),
    z.object({ kind: z.enum(['integer', 'real']), form: z.string() }),
    z.object({ kind: z.literal('constant'), value: z.union([z.boolean(), z.number(), z.string()]) }),
    z.object({
      kind: z.literal('sequence'),
      form: z.string(),
      element: inputTypeSchema,
      unique: z.boolean().optional(),
    }),
    z.object({ kind: z.literal('mapping'), form: z.string(), key: inputTypeSchema, value: inputTypeSchema }),
    z.object({ kind: z.literal('made'), name: z.string() }),
    z.object({ kind: z.literal('union'), options: z.array(inputTypeSchema) }),
  ]),
);

/** A name that source code needs in scope. `from` is a module, or a file's path. */
export const importSchema = z.object({ from: z.string(), name: z.string() });
export type Import = z.infer<typeof importSchema>;

export const placeSchema = z.object({
  name: z.string(),
  type: inputTypeSchema,
  optional: z.boolean().optional(),
  /** Default: by position. `named` can be either, and `rest` spreads a sequence. */
  passing: z.enum(['named', 'keyword', 'rest']).optional(),
  /** The type comes from a default value or a hint in the docs, so it excludes nothing. */
  guessed: z.boolean().optional(),
  /** Null fits although the type does not say so, as with any Java object. */
  nullable: z.boolean().optional(),
  /** The type to give a variable that holds it, where variables have one. */
  declaration: z.string().optional(),
});
/** Where an input goes: a parameter, or the receiver. */
export type Place = z.infer<typeof placeSchema>;

export const makerSchema = z.object({
  id: z.string(),
  /** Its source is the arguments between these two. */
  open: z.string(),
  close: z.string(),
  parameters: z.array(placeSchema),
  imports: z.array(importSchema),
  /** It imitates the real thing, so nothing that it answers counts against the code. */
  standIn: z.boolean().optional(),
  /** The declared type may well exclude what it makes, so no call with that counts against the code. */
  unsure: z.boolean().optional(),
  /** The arguments are the fields of a record, and are written with their names. */
  record: z.boolean().optional(),
});
export type Maker = z.infer<typeof makerSchema>;

/** The ways to get a value of a type, the plainest first, and the methods that then change it. */
export const recipesSchema = z.object({ makers: z.array(makerSchema), steps: z.array(makerSchema) });
export type Recipes = z.infer<typeof recipesSchema>;

/** An input and all that it is built from. */
export function inputsIn(input: Input | null): Input[] {
  if (!input) return [];
  const inner =
    input.kind === 'sequence'
      ? input.items
      : input.kind === 'mapping'
        ? input.entries.flat()
        : input.kind === 'made'
          ? [input, ...input.steps].flatMap((each) => each.arguments)
          : [];
  return [input, ...inner.flatMap(inputsIn)];
}

/** Whether a declared type admits an input. */
export function fits(input: Input, type: InputType): boolean {
  switch (type.kind) {
    case 'any':
    case 'unknown':
      return true;
    case 'union':
      return type.options.some((option) => fits(input, option));
    case 'null':
      return input.kind === 'null' && input.form === type.form;
    case 'constant':
      return 'value' in input && input.value === type.value;
    case 'real':
      return input.kind === 'real' || input.kind === 'integer';
    case 'sequence':
      if (input.kind !== 'sequence') return input.kind === 'same';
      // A list is no set and no typed array.
      if (/^set$|\dArray$/.test(type.form) && input.form !== type.form) return false;
      return input.items.every((item) => fits(item, type.element));
    default:
      return input.kind === type.kind || input.kind === 'same';
  }
}
