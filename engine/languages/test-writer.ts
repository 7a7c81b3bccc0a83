import * as z from 'zod';
import type { Difference } from '../reports/check';
import type { Bindings } from './contracts';
import type { Links, Use } from './linking';
import { factSchema, type Observation } from './observations';
import type { LiveCall, Variation } from './recording';
import type { TestHome } from './test-homes';
import type { TestInfo } from './testing';

/** The function that a regression test is about, in one version of the project. */
export interface TestSubject extends TestHome {
  moduleName: string;
  function: string;
  /** Of its file. */
  links: Links;
}

/** What both versions did with invented or constructed inputs. The new one may have asked for more values. */
export interface InventedWitness {
  old: Observation;
  new: Observation;
  difference: Difference;
  /** The keys of the old version's arguments. */
  parameters: string[];
  /** For something that is no function. */
  use?: Use;
  /** The code of an input that someone gave, which then makes the call. */
  given?: string;
  /** The keys of the arguments that the test needs variables for. */
  named?: string[];
}

/** A test of one assertion, on a call that was really made. */
export interface AssertionTest {
  observation: Observation;
  /** What the test shows, in plain words: `raises ValueError when n is less than 0`. */
  title: string;
  /** The documentation's own words. */
  sentence: string;
  expectation:
    | { kind: 'raises'; exception: string; home?: string; late: boolean }
    /** `keys` are those of the parameters that it names, by their names. `names` are its constants and types. */
    | {
        kind: 'ensures';
        keys: Record<string, string>;
        names: string[];
        kept(bindings: Bindings): string[];
        condition(bindings: Bindings): string;
      };
}

/** The call of such a test, as the witness of no difference. */
export const witnessOf = ({ observation, expectation }: AssertionTest): InventedWitness => ({
  old: observation,
  new: observation,
  difference: { aspect: 'result', path: 'result', old: '', new: '' },
  parameters: [],
  named: expectation.kind === 'ensures' ? Object.values(expectation.keys) : [],
});

/** The statements before its call and the condition after it, given the variable that its set-up has for a key. */
export function conditionIn(
  { observation, expectation }: Pick<AssertionTest, 'observation' | 'expectation'>,
  variableOf: (key: string) => string | undefined,
  result = 'result',
): { kept: string[]; condition: string } {
  if (expectation.kind !== 'ensures') return { kept: [], condition: '' };
  const parameters = Object.entries(expectation.keys).map(([name, key]) => [name, variableOf(key) ?? key]);
  const receiver = variableOf(observation.details?.call?.receiver ?? '');
  const bindings = { result, receiver, parameters: Object.fromEntries(parameters) };
  return { kept: expectation.kept(bindings), condition: expectation.condition(bindings) };
}

/** A call that one of the project's tests made, as the old version received it. */
export interface RecordedWitness {
  test: TestInfo;
  /** Its place among the tests that one definition makes, and their number. */
  variant: { at: number; of: number };
  call: LiveCall | undefined;
  /** The call's place among that function's. */
  ordinal: number;
  variation?: Variation;
  /** The modules that import the function by its name. */
  importers: string[];
}

/** A witness holds something that no test can write down. */
export class Unwritable extends Error {}

export type Fact = z.infer<typeof factSchema>;

/** All that a test could assert once it has made its call. The plainest facts come first. */
export const surveySchema = z.object({
  /** `isAtOnce`: it was thrown by the call, and not by the promise that the call gave. */
  error: z.object({ type: z.string(), module: z.string().optional(), isAtOnce: z.boolean().optional() }).nullish(),
  facts: z.array(factSchema),
});
export type Survey = z.infer<typeof surveySchema>;

/** What a finished test asserts. */
export interface Expected extends Pick<Survey, 'error'> {
  fact?: Fact;
}

/** One way to bring about a witness's call. It drafts a test that surveys, or one that asserts. */
export type Staging = (expected: Expected | 'survey') => Promise<TestDraft>;

/** Each gives the ways that it has, the most readable first. It may throw `Unwritable`. */
export interface WitnessWriter {
  invented(subject: TestSubject, witness: InventedWitness): Promise<Staging[]>;
  recorded(subject: TestSubject, witness: RecordedWitness): Promise<Staging[]>;
  assertion(subject: TestSubject, test: AssertionTest): Promise<TestDraft>;
  /** The call as a person would write it, given the text of each argument and of the instance. */
  call(
    name: string,
    call: NonNullable<NonNullable<Observation['details']>['call']>,
    textOf: (key: string) => string,
  ): string;
}

/** A test that nobody has run yet. */
export type TestDraft =
  | {
      outcome: 'drafted';
      name: string;
      framework: string;
      /** The test by itself. */
      code: string;
      /** Absolute. It need not exist. */
      file: string;
      /** The whole of that file, with the test in it. */
      text: string;
      /** The same, made to run from any folder. Missing where the runner can take a file that is not on disk. */
      portableText?: string;
      /** A test file whose place that text can take, for a runner that looks only among the project's own files. */
      carrier?: string;
      /** A folder of packages that has to lie beside that text. */
      packages?: string;
    }
  | { outcome: 'declined'; reason: string };
