/** `unknown` is a value of which nothing is declared, so any operation compiles. `object` allows only its members. */
export type ValueKind =
  | 'boolean'
  | 'integer'
  | 'real'
  | 'character'
  | 'string'
  | 'array'
  | 'list'
  | 'set'
  | 'collection'
  | 'map'
  | 'function'
  | 'object'
  | 'unknown'
  | 'void';

export interface ValueType {
  kind: ValueKind;
  /** Without its package or type arguments: `List`. */
  name: string;
  /** As declared, or as the doc comment gives it: `List<String>`. Empty if neither says. */
  text: string;
  /** Whether comparing it with null compiles. */
  nullable: boolean;
  /** Whether the declaration itself admits null: `int | None`, `size?: number`. */
  optional?: boolean;
  /** The elements of an array or a collection, or the values of a map. */
  element?: ValueType;
  key?: ValueType;
  /** The project's file that declares this type, once that is known. */
  declaredIn?: string;
  /** Its public fields, where a compiler has told them. */
  fields?: Member[];
}

export interface Member {
  name: string;
  type: ValueType;
  /** Absent for a field or property. */
  parameters?: ValueType[];
  isStatic: boolean;
  /** Whether it may be evaluated in an assertion: it changes nothing and declares no exception. */
  isPure: boolean;
  doc: string;
}

export type Comparison = '==' | '!=' | '<' | '<=' | '>' | '>=';
export type Arithmetic = '+' | '-' | '*' | '/' | '%' | '<<' | '>>' | '>>>' | '&' | '|' | '^';
/** `distinct` is said of a sequence in which no element comes twice. */
export type Quality =
  'null' | 'undefined' | 'empty' | 'blank' | 'nan' | 'finite' | 'infinite' | 'distinct' | 'lowercase' | 'uppercase';

export type Term = { type: ValueType } & (
  | { node: 'parameter'; name: string }
  | { node: 'this' }
  | { node: 'result' }
  /** The element at hand, within `any` or `all`. */
  | { node: 'element' }
  | { node: 'literal'; value: boolean | number | string }
  /** A named constant, spelled as the function's own file would: `Integer.MAX_VALUE`. */
  | { node: 'constant'; name: string }
  /** A field or property if there are no `arguments`, or else a call. */
  | { node: 'member'; of: Term; name: string; arguments?: Term[] }
  | { node: 'size'; of: Term }
  /** The sizes of a sequence's elements, added up. */
  | { node: 'total'; of: Term }
  | { node: 'abs'; of: Term }
  /** The number that a text spells. */
  | { node: 'number'; of: Term }
  | { node: 'arithmetic'; operator: Arithmetic; left: Term; right: Term }
);

export type Condition =
  | { node: 'and' | 'or'; operands: Condition[] }
  | { node: 'not'; operand: Condition }
  /** `==` compares values, so it is `equals` for Java's objects. With `this` on one side it compares identities. */
  | { node: 'compare'; operator: Comparison; left: Term; right: Term }
  | { node: 'is'; quality: Quality; of: Term }
  /** A boolean term is true. */
  | { node: 'holds'; term: Term }
  | { node: 'instance'; of: Term; type: ValueType }
  /** An element of a collection, a key of a map or a part of a string. */
  | { node: 'contains'; container: Term; item: Term }
  /** An argument or the instance looks as it did before the call. See `Notation.kept`. */
  | { node: 'unchanged'; of: Term }
  /** `by` is a term of the `element`. With `anyCase`, texts may also be in the order of a dictionary. */
  | { node: 'sorted'; of: Term; by?: Term; descending?: boolean; anyCase?: boolean }
  | Example
  /** Code as someone wrote it, around the terms that it names. Its `clues` only guide the choice of inputs. */
  | { node: 'written'; pieces: (string | Term)[]; clues: (Condition | Term)[] }
  /** Over a map's values, unless `keys` is set. */
  | { node: 'any' | 'all'; over: Term; keys?: boolean; body: Condition };

/** One call that the documentation shows, in the file's language. Without `expected` it is one that throws. */
export interface Example {
  node: 'example';
  setup: string[];
  call: string;
  /** A value, written out. */
  expected?: string;
}

/** Conditions and guards speak of the state before the call; `consequent` and `alternative` of that after it. */
export type Oracle =
  | { kind: 'pre'; condition: Condition }
  | { kind: 'throws'; exception: string; condition: Condition }
  | { kind: 'post'; guard?: Condition; consequent: Condition; alternative?: Condition };

export const valueType = (kind: ValueKind, name = '', more: Partial<ValueType> = {}): ValueType => ({
  kind,
  name,
  text: name,
  nullable: true,
  ...more,
});

export const isNumeric = ({ kind }: ValueType): boolean => kind === 'integer' || kind === 'real';
export const isContainer = ({ kind }: ValueType): boolean =>
  ['array', 'list', 'set', 'collection', 'map'].includes(kind);

export function childrenOf(part: Condition | Term): (Condition | Term)[] {
  switch (part.node) {
    case 'and':
    case 'or':
      return part.operands;
    case 'not':
      return [part.operand];
    case 'compare':
    case 'arithmetic':
      return [part.left, part.right];
    case 'is':
    case 'instance':
    case 'size':
    case 'total':
    case 'abs':
    case 'number':
    case 'unchanged':
      return [part.of];
    case 'sorted':
      return part.by ? [part.of, part.by] : [part.of];
    case 'member':
      return [part.of, ...(part.arguments ?? [])];
    case 'holds':
      return [part.term];
    case 'contains':
      return [part.container, part.item];
    case 'written':
      return [...part.pieces.filter((each) => typeof each !== 'string'), ...part.clues];
    case 'any':
    case 'all':
      return [part.over, part.body];
    default:
      return [];
  }
}

/** A condition or term and all that is in it, outermost first. */
export const partsOf = (part: Condition | Term): (Condition | Term)[] => [part, ...childrenOf(part).flatMap(partsOf)];

export const conditionsOf = (oracle: Oracle): Condition[] =>
  oracle.kind === 'post'
    ? [oracle.guard, oracle.consequent, oracle.alternative].filter((each) => each !== undefined)
    : [oracle.condition];

/** Someone gave it as code, so it is not read in the function's favour as a sentence is. */
export const isWritten = (oracle: Oracle): boolean => oracle.kind === 'post' && oracle.consequent.node === 'written';

/** An oracle that is an example says nothing of any other call. */
export const exampleIn = (oracle: Oracle): Example | undefined =>
  conditionsOf(oracle).find((each) => each.node === 'example');
