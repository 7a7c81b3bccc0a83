import * as z from 'zod';
import { type Span, spanSchema } from '../observations';
import { type PlainType, plainTypeSchema, type ValuePlan, valuePlanSchema } from '../value-plans';

/** What each kind of piece has for `parts`, and what else it carries. */
const kinds = [
  'name', // `name`
  'constant', // `value`
  'pattern', // A regular expression: `name` is its source, and `form` its flags.
  'member', // The owner; `name`.
  'field', // A member of any owner, which is being given a value; `name`.
  'index', // The owner and the index.
  'slice', // The owner, then the bounds.
  'call', // The callee, then the arguments.
  'keyword', // An argument, or a part of a record, with a `name`.
  'entry', // A part of a record: its key and its value.
  'spread', // A collection whose elements are taken.
  'spread-fields', // A mapping whose entries are taken.
  'list', // Its elements. `form` is its plain type.
  'record', // Keywords, entries and spread fields.
  'text', // Constants, and what is shown between them.
  'shown', // A value that becomes text. `form` is its format.
  'operator', // Its operands; `name`.
  'either', // A test, and the two values that it chooses between.
  'last', // Expressions, of which the last gives the value.
  'object', // Something that no plain value can be, such as a class to extend.
  'assign', // A target and a value.
  'default', // A target, and the value that it has if it is given none.
  'function', // Parameters, then statements. `name` is that under which it is a member, and `form` its own slot.
  'parameter', // A target. `name` is its slot, and `form` what callers call it.
  'comprehension', // Loops and tests, then the element.
  'statement', // `number`, if the outline has it. Its expressions, then its blocks.
  'branch', // Statements that may not run.
  'guarded', // Statements whose errors are caught. `names` are their types.
  'test', // A value whose truth is asked.
  'loop', // A target, and what it goes through.
  'return',
  'other',
] as const;

const traits = [
  'optional', // As in `a?.b`.
  'new',
  'awaited',
  'discarded', // A call whose result is not used.
  'handed-back', // A call whose result is only returned by the compared function.
  'declares', // The assignment makes a new variable.
  'constant', // The variable may be taken to keep this value.
  'stored', // The place is given a value, and not read.
  'global', // A run can look the name up.
  'hoisted',
  'target', // The function that is compared.
  'method', // Its first parameter is its instance.
  'called-by-name', // Any call of a member of its name may be one of it.
  'input', // A run knows the parameter by its slot's name.
  'rest',
  'keys', // The loop goes through a mapping's keys.
] as const;
export type Trait = (typeof traits)[number];

/** What an annotation says of a value or, with a `suffix` such as `[]`, of its parts. */
interface Declaration {
  suffix: string;
  type?: PlainType;
  value?: ValuePlan;
  length?: number;
}

/** Code in any language, with as much of its syntax as says how values are used. */
export interface Piece {
  is: (typeof kinds)[number];
  parts: Piece[];
  name?: string;
  names?: string[];
  form?: string;
  number?: number;
  /** Of anything that is a literal as a whole. */
  value?: ValuePlan;
  traits?: Trait[];
  declared?: Declaration[];
  /** Where a missing value would be reported. */
  span?: Span;
}

export const pieceSchema: z.ZodType<Piece> = z.object({
  is: z.enum(kinds),
  get parts() {
    return z.array(pieceSchema);
  },
  name: z.string().optional(),
  names: z.array(z.string()).optional(),
  form: z.string().optional(),
  number: z.int().optional(),
  value: valuePlanSchema.optional(),
  traits: z.array(z.enum(traits)).optional(),
  declared: z
    .array(
      z.object({
        suffix: z.string(),
        type: plainTypeSchema.optional(),
        value: valuePlanSchema.optional(),
        length: z.int().optional(),
      }),
    )
    .optional(),
  span: spanSchema.optional(),
});

export const has = (piece: Piece | undefined, trait: Trait): boolean => piece?.traits?.includes(trait) ?? false;

/** Such as `a.b.c`. */
export function dottedName(piece: Piece | undefined): string | undefined {
  if (piece?.is !== 'member') return piece?.is === 'name' ? piece.name : undefined;
  const owner = dottedName(piece.parts[0]);
  return owner && `${owner}.${piece.name}`;
}
