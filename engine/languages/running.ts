import * as z from 'zod';
import type { Workspace } from '../workspace/workspace';
import { type Observation, type Span, spanSchema } from './observations';
import type { WitnessWriter } from './test-writer';
import { type Offers, plainTypeSchema, type RunPlan, valuePlanSchema } from './value-plans';

/** Running incomplete code, contained, with the values that it lacks built from plans. */
export interface Running {
  /** Finds the project's runtime. Workspaces with the same `identity` can share a runner. */
  locate(workspace: Workspace, signal?: AbortSignal): Promise<{ identity: string; start(): Promise<Runner> }>;
  /** Whether its runner heeds a plan's `constructs`. */
  constructs?: boolean;
  /** Starting a second runner would cost more than it saves. */
  isSlowToStart?: boolean;
  /** For a language whose runs are cheap: how often a search that leaves something untried may go on. */
  spareRounds?: number;
  /** The name of the value predictor's weights for this language. Default: Python's. */
  valueWeights?: string;
  witnessWriter: WitnessWriter;
}

/** A warm process. It serves one caller at a time, and replaces itself if it dies. */
export interface Runner {
  /** Such as `Python 3.12.1`, once something has been loaded. */
  readonly runtime: string | undefined;
  readonly sandbox: string | undefined;
  /** Takes the place of whatever was loaded before. Several programs are versions of one, and share their slots. */
  load(workspace: Workspace, programs: ProgramSource[]): Promise<Loading>;
  /** By the language's own compiler. It also drops whatever was loaded. */
  findSyntaxError(
    workspace: Workspace,
    source: ProgramSource,
  ): Promise<{ message: string; line: number | null } | undefined>;
  /** Says which values may go in the loaded slots, and loads the imports. Returns why any of those were unusable. */
  offer(offers: Offers): Promise<string[]>;
  /** No run sees anything that another did, unless that one was `batched`. May reject with a `NativeCodeProblem`. */
  run(plans: RunPlan[]): Promise<Observation[]>;
  areLiterals(texts: string[]): Promise<boolean[]>;
  /** Ends the process at once, and for good. */
  close(): Promise<void>;
}

/** The rest of the text supplies real values, each when it is first read. */
export interface ProgramSource {
  /** Absolute. The file need not exist, nor hold this text. */
  path: string;
  text: string;
  /** Where `text` leaves statements out: what a module that imports the file gets. */
  wholeText?: string;
  /** By absolute path: the other files that read differently in this version. Default: none. */
  neighbours?: Record<string, string>;
  selection?: Span;
  /** The statements above the selection that give it its values run first. They are not `selected`. */
  withEarlier?: boolean;
  /** By key: the user's own expressions, which may need other parts of the file. */
  pins?: Record<string, string>;
  /** Instead of a selection: a function's dotted name, such as `Cart.total`. It becomes the outline's `target`. */
  function?: string;
  /**
   * Code to run in the file's scope, in place of a call of that function with invented arguments: an expression, perhaps
   * after some statements. The run's result is its value. Code that does not compile is `rejected`.
   */
  call?: string;
  /** Its tests have run, so a name that its module lacks is an error and no value to invent. A runner may invent it all the same. */
  isComplete?: boolean;
  /** Callers use that function as a constructor, whatever its form. */
  isCalledWithNew?: boolean;
  /** The line of that function's header, where several have its name. Default: the last of them. */
  line?: number;
  /** For each function of the file whose assertions are being checked, so that one compilation serves them all. */
  asserts?: Asserts[];
}

/** Conditions in the file's language, which each run evaluates around its call of one function. */
export interface Asserts {
  function: string;
  line: number;
  /** What they call its parameters, in order, and its result. The instance is `self` or `this`. */
  variables: string[];
  result: string;
  before: string[];
  /** Texts that are worked out before the call, and that the conditions after it may name. */
  kept: { name: string; value: string }[];
  after: string[];
  /** The parameters that take what a plan says, with their elements, even where their types exclude it. */
  lax: string[];
}

export const ownAsserts = ({ asserts, function: name, line }: ProgramSource): Asserts | undefined =>
  asserts?.find((each) => each.function === name && each.line === line);

const statementSchema = z.object({
  line: z.int(),
  /** Less any block that it opens. */
  endLine: z.int(),
  /** False for statements elsewhere in the file that the selection may need. */
  selected: z.boolean(),
  /** What its block is to its parent. */
  role: z.enum(['body', 'handler', 'function']),
  parent: z.int().nullable(),
  /** The statement before it in its block. */
  previous: z.int().nullable(),
  /** Those whose values flow into it, nearest first. */
  slots: z.array(z.string()),
  /** For a way of a condition, which steering numbers as a statement: the code that has to come out so. */
  condition: z.string().optional(),
});
export type Statement = z.infer<typeof statementSchema>;

export interface ConditionPart {
  /** Its number in the program. */
  part: number;
  text: string;
}
/** A condition, down to the parts that are worked out one by one. */
export type Test = ConditionPart | { join: 'and' | 'or' | 'not'; of: Test[] };

const testSchema: z.ZodType<Test> = z.union([
  z.object({ part: z.int(), text: z.string() }),
  z.object({ join: z.enum(['and', 'or', 'not']), of: z.array(z.lazy(() => testSchema)) }),
]);

const outlineSchema = z.object({
  /** A parent comes before its children. */
  statements: z.array(statementSchema),
  functions: z.array(z.object({ name: z.string(), statement: z.int() })),
  target: z.int().nullable(),
  /** The keys of the target's arguments. A renamed parameter keeps the name that it has in the first program. */
  parameters: z.array(z.string()),
  literals: z.array(valuePlanSchema),
  /** For a program that is a function. `arms` is the text of what a conditional expression chooses between. */
  conditions: z.array(z.object({ statement: z.int(), test: testSchema, arms: z.string().optional() })).optional(),
  /** Equal for two targets that compile to the same code, apart from the names of their local variables. */
  compiled: z.string().nullish(),
  /** The helpers whose code `compiled` has taken in. */
  inlined: z.array(z.string()).optional(),
  /** Where the edit to its decorators is one that calls can show in full: the statements of those decorators. */
  wrapping: z.array(z.int()).nullish(),
  /** The names of the other methods within its reach that differ from the first program's. */
  editedBeside: z.array(z.string()).optional(),
  /** The members that a keyword makes private, whatever they are named. */
  privateNames: z.array(z.string()).optional(),
});
export type Outline = z.infer<typeof outlineSchema>;

/** A kind of place that may need a value, with all that the code says about it. */
const slotSchema = z.object({
  name: z.string(),
  /** Its first use. `name` is the last name in the span, or the called one. */
  site: z
    .object({
      kind: z.enum(['variable', 'attribute', 'return', 'item']),
      name: z.string(),
      span: spanSchema,
      program: z.int(),
    })
    .optional(),
  /** It is a call whose result the code never uses, so one that is made for its effect. */
  discarded: z.boolean(),
  /** The plain types on which every use works. A stand-in always does. */
  fits: z.array(plainTypeSchema),
  suggested: z.array(plainTypeSchema),
  /** By type tests. */
  tested: z.array(plainTypeSchema),
  /** By annotations. */
  declared: z.array(z.union([z.object({ type: plainTypeSchema }), z.object({ value: valuePlanSchema })])),
  /** Those come from the docs or from an assertion instead, and exclude nothing. */
  isGuessed: z.boolean().optional(),
  /** What it is compared with or matched against. */
  values: z.array(valuePlanSchema),
  /** Rare values that the code's operators treat in a way of their own, such as `null` or `NaN`. */
  oddities: z.array(valuePlanSchema).optional(),
  /** What is looked up in it. */
  keys: z.array(valuePlanSchema),
  lengths: z.array(z.int()),
  /** The exceptions that the code is ready for here. */
  raises: z.array(z.string()),
});
export type Slot = z.infer<typeof slotSchema>;

export const loadedSchema = z.object({
  event: z.literal('loaded'),
  programs: z.array(outlineSchema),
  slots: z.array(slotSchema),
  notices: z.array(z.string()),
});
export type Loaded = z.infer<typeof loadedSchema>;

export const rejectedSchema = z.object({
  event: z.literal('rejected'),
  reason: z.enum(['syntax', 'no-function']),
  program: z.int(),
  message: z.string(),
  line: z.int().nullable(),
  /** Those of all the errors, from a compiler that goes on after the first. */
  lines: z.array(z.int()).optional(),
});
export type Loading = Loaded | z.infer<typeof rejectedSchema>;
