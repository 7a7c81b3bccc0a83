import type { Difference } from '../reports/check';
import type { Workspace } from '../workspace/workspace';
import type { Observation } from './observations';

/** What the old version of a function did on inputs that show a change. */
export interface TestSubject {
  workspace: Workspace;
  /** Absolute. */
  path: string;
  moduleName: string;
  function: string;
  old: Observation;
  /** It may have asked for values that the old one did not. */
  new: Observation;
  difference: Difference;
  /** The project's test files. */
  testFiles: string[];
}

/** A witness holds something that no test can write down. */
export class Unwritable extends Error {}

/** A test that expects the old behaviour. Nobody has run it yet. */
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
    }
  | { outcome: 'declined'; reason: string };
