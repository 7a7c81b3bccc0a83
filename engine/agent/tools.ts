import * as z from 'zod';
import { structured } from './structured';

const line = z.int().min(1);
const file = z.string().min(1).describe('A path inside the workspace, absolute or relative to its root');
const paths = z.array(file).max(200);
const place = z
  .string()
  .regex(/^.+:[1-9]\d*$/)
  .describe('A file and a line, as in src/cart.py:12');
const range = z.string().regex(/^.+:[1-9]\d*(-[1-9]\d*)?$/);
const failing = {
  file: file.describe('The test file, or a source file whose failing tests should be found'),
  test: z.string().optional().describe("The test's title or full name. Default: those that fail"),
};
const base = z.string().optional().describe('The git commit to compare with. Default: HEAD');
const inputs = z
  .array(z.string().min(1))
  .max(50)
  .optional()
  .describe('Calls of your own to try on both versions, written as in the edited file. Statements may come first');

/** What a coding agent is offered. package.json repeats them for the editor. */
export const agentTools = {
  inquest_list_failing_tests: {
    title: 'List Failing Tests',
    description:
      'Runs the tests of the workspace (Python, TypeScript, JavaScript or Java) in containment, and lists those that ' +
      'fail, each with its error. Call it when you do not know which test to look at, or to see that all pass.',
    input: z.strictObject({ paths: paths.optional().describe('Test files and folders. Default: the whole workspace') }),
    output: structured.failures,
  },
  inquest_explain_failing_test: {
    title: 'Explain Failing Test',
    description:
      'Runs a failing test (Python, TypeScript, JavaScript or Java) and names the code or data most likely at fault, with ' +
      'its recorded values, the commit that broke it and, if one was found, an edit that was seen to make the test ' +
      'pass. With a folder or no file, it runs the whole suite and groups the failures by cause. Call it before you ' +
      'guess at the cause of a failure. It changes no file.',
    input: z.strictObject({
      ...failing,
      file: file
        .optional()
        .describe(
          'The test file, a source file whose failing tests should be found, or a folder. Default: the whole workspace',
        ),
      base: z.string().optional().describe('A git commit at which the test passed. Default: recent commits are tried'),
    }),
    output: structured.explanation,
    // The test first runs as it would from a terminal.
    hasEffects: true,
  },
  inquest_evaluate_expression: {
    title: 'Evaluate Expression',
    description:
      "Runs a failing test in containment, and gives an expression's value each time that the test gets to a line, " +
      'just before that line runs. Call it in place of adding a print statement. Later calls for the same test are ' +
      'quick. It changes no file.',
    input: z.strictObject({
      ...failing,
      at: place.describe('The line, in the code or in the test, as in src/cart.py:12'),
      expression: z.string().min(1).describe('One expression, which may use whatever is in scope there'),
    }),
    output: structured.evaluation,
  },
  inquest_try_patch: {
    title: 'Try Patch',
    description:
      'Runs a failing test with a patch in place, in containment, and says whether the patch fixes it, which other ' +
      'tests it breaks, and on which inputs the patched functions now behave differently. Call it before you edit a ' +
      'file to mend a test. It changes no file, so apply the patch yourself once it passes.',
    input: z.strictObject({
      ...failing,
      patch: z
        .string()
        .min(1)
        .describe('A unified diff of any number of files. Its lines must match the files; its line numbers need not'),
      inputs,
    }),
    output: structured.patch,
  },
  inquest_run_fragment: {
    title: 'Run Fragment',
    description:
      'Runs some lines of a Python, TypeScript, JavaScript or Java file by themselves, inventing whatever values they lack. ' +
      'Writes, processes and requests are recorded and not performed. Call it to see what code does without setting ' +
      'up its surroundings. Give code to run lines of your own: with file, after its last line and with all its names.',
    input: z.strictObject({
      file: file.optional(),
      code: z.string().min(1).optional().describe('Lines of your own to run, in place of startLine and endLine'),
      language: z
        .enum(['python', 'typescript', 'typescriptreact', 'javascript', 'javascriptreact', 'java'])
        .optional()
        .describe('Of code that comes with no file'),
      startLine: line.optional().describe('Default: the whole file'),
      endLine: line.optional().describe('Default: startLine'),
      pins: z.record(z.string(), z.string()).optional().describe('Your own values: an expression for each name'),
    }),
    output: structured.run,
  },
  inquest_check_behaviour: {
    title: 'Check Behaviour',
    description:
      'Says whether edits to Python, TypeScript, JavaScript or Java functions changed their behaviour, by running the old ' +
      'and the new version on the same inputs. A change comes with the input that shows it. Call it after every ' +
      'refactoring. If it is inconclusive, call it again with inputs that reach the lines that it names. It needs a ' +
      'git repository, and no tests.',
    input: z.strictObject({
      paths: paths.optional().describe('Files and folders. Default: all that changed'),
      base,
      inputs,
    }),
    output: structured.check,
  },
  inquest_write_witness_test: {
    title: 'Write Witness Test',
    description:
      'Turns the input that shows a change of behaviour into a regression test, which was seen to pass on the old ' +
      'code and fail on the new. Call it for a function that inquest_check_behaviour calls changed. It gives a diff ' +
      'of the test file, and changes no file.',
    input: z.strictObject({
      file: file.describe('The file of the changed function'),
      function: z.string().min(1).describe('Its name as inquest_check_behaviour gives it, such as Cart.total'),
      base,
      inputs,
    }),
    output: structured.test,
  },
  inquest_suggest_assertions: {
    title: 'Suggest Assertions',
    description:
      'Turns doc comments (Python, TypeScript, JavaScript or Java) into assertions of what the documentation ' +
      'promises. Call it before you write tests, or with verify to find code that contradicts its documentation.',
    input: z.strictObject({
      paths: paths.min(1).describe('Files and folders'),
      line: line.optional().describe('Only the function at this line'),
      verify: z.boolean().optional().describe('Also check each assertion by calling its function'),
    }),
    output: structured.oracles,
  },
  inquest_observe_assertions: {
    title: 'Observe Assertions',
    description:
      'Calls the public functions of files (Python, TypeScript, JavaScript or Java) in containment, and gives the few ' +
      'examples and properties that catch the most small faults, with those that the existing tests miss. They say what ' +
      'the code does, not what it should. Call it with tests to get a diff of test files that passed three times, as ' +
      'before you refactor code that has none. It needs no doc comment, and changes no file.',
    input: z.strictObject({
      paths: paths.min(1).describe('Files and folders'),
      line: line.optional().describe('Only the function at this line'),
      tests: z.boolean().optional().describe('Also write the assertions as tests, and run those'),
    }),
    output: structured.observed,
  },
  inquest_check_assertion: {
    title: 'Check Assertion',
    description:
      'Calls a function (Python, TypeScript, JavaScript or Java) on many inputs, in containment, and says whether an ' +
      'assertion of yours holds after every call that returns. A violation comes with its smallest input. Call it to ' +
      'test a belief about a function, such as one that you have just written. It needs no tests and no doc comment.',
    input: z.strictObject({
      at: place.describe('Any line of the function, as in src/cart.py:12'),
      expression: z.string().min(1).describe('It may name the parameters, result, and the instance as self or this'),
    }),
    output: structured.assertion,
  },
  inquest_find_clones: {
    title: 'Find Clones',
    description:
      'Finds functions, blocks and classes (Python, TypeScript, JavaScript or Java) that are copies of each other or do the same job. ' +
      'Give file and line for the clones of one function, such as one that you have just written or fixed.',
    input: z.strictObject({
      paths: paths.optional().describe('Where to look. Default: the whole workspace'),
      file: file.optional().describe('With line: the function whose clones are wanted'),
      line: line.optional().describe('Any line of that function'),
      base: z.string().optional().describe('Only clones that are new since this git commit'),
      behaviour: z
        .boolean()
        .optional()
        .describe('Also run likely pairs, in containment, to find the same job in other code'),
    }),
    output: structured.clones,
  },
  inquest_explain_clones: {
    title: 'Explain Clones',
    description:
      'Says whether two functions are clones, which of their lines are alike, and where they differ. Call it before ' +
      'you merge two functions, or carry a fix from one to the other. It runs no code.',
    input: z.strictObject({
      a: range.describe(
        'Any line of one function, as in src/cart.py:12, or the lines of a block, as in src/cart.py:12-20',
      ),
      b: range.describe('The same for the other'),
    }),
    output: structured.pair,
  },
  inquest_merge_clones: {
    title: 'Merge Clones',
    description:
      'Works out a diff that leaves one copy of repeated code, with its differences as parameters, and runs the callers ' +
      'before and after it. It says why where a merge would not be safe. Call it for a group that inquest_find_clones ' +
      'lists. It changes no file, so apply the diff yourself.',
    input: z.strictObject({
      group: z.string().min(4).optional().describe("The group's id"),
      members: z
        .array(range)
        .max(200)
        .optional()
        .describe('In place of group: the copies to merge, as in src/cart.py:12-20'),
      name: z
        .string()
        .regex(/^[A-Za-z_$][\w$]*$/)
        .optional()
        .describe('The name of the new function'),
      paths: paths.optional().describe('Where the group was found. Default: the whole workspace'),
    }),
    output: structured.cloneEdit,
  },
  inquest_edit_twins: {
    title: 'Edit Twins',
    description:
      'Works out a diff that gives the copies of a function or block the edit that it alone has had, in their own ' +
      'names, and says how their behaviour changes. Call it after you fix code that has clones. It changes no file.',
    input: z.strictObject({ at: place.describe('Any line of the edited code, as in src/cart.py:12'), base }),
    output: structured.cloneEdit,
  },
};

export type ToolName = keyof typeof agentTools;
export type ToolInput<Name extends ToolName> = z.infer<(typeof agentTools)[Name]['input']>;
export const toolNameSchema = z.enum(Object.keys(agentTools) as [ToolName, ...ToolName[]]);

/** `isError` means that the question could not be answered. A finding is an answer, and has `data` by its tool's `output`. */
export const toolResultSchema = z.object({
  text: z.string(),
  isError: z.boolean(),
  data: z.record(z.string(), z.unknown()).optional(),
});
export type ToolResult = z.infer<typeof toolResultSchema>;
