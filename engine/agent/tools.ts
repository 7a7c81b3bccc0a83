import * as z from 'zod';

const line = z.int().min(1);
const file = z.string().min(1).describe('A path inside the workspace, absolute or relative to its root');
const paths = z.array(file).max(200);

/** The five questions as a coding agent is offered them. package.json repeats them for the editor. */
export const agentTools = {
  inquest_explain_failing_test: {
    title: 'Explain Failing Test',
    description:
      'Runs a failing test (Python, TypeScript, JavaScript or Java) and names the function most likely at fault, with ' +
      'its recorded values and, if one was found, an edit that was seen to make the test pass. Call it before you ' +
      'guess at the cause of a failure. It changes no file.',
    input: z.strictObject({
      file: file.describe('The test file, or a source file whose failing tests should be found'),
      test: z.string().optional().describe("The test's title or full name. Default: those that fail"),
    }),
  },
  inquest_run_fragment: {
    title: 'Run Fragment',
    description:
      'Runs some lines of a Python, TypeScript or JavaScript file by themselves, inventing whatever values they lack. ' +
      'Writes, processes and requests are recorded and not performed. Call it to see what code does without setting ' +
      'up its surroundings.',
    input: z.strictObject({
      file,
      startLine: line.optional().describe('Default: the whole file'),
      endLine: line.optional().describe('Default: startLine'),
      pins: z.record(z.string(), z.string()).optional().describe('Your own values: an expression for each name'),
    }),
  },
  inquest_check_behaviour: {
    title: 'Check Behaviour',
    description:
      'Says whether edits to Python, TypeScript or JavaScript functions changed their behaviour, by running the old ' +
      'and the new version on the same inputs. A change comes with the input that shows it. Call it after every ' +
      'refactoring. It needs a git repository, and no tests.',
    input: z.strictObject({
      paths: paths.optional().describe('Files and folders. Default: all that changed'),
      base: z.string().optional().describe('The git commit to compare with. Default: HEAD'),
    }),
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
  },
  inquest_find_clones: {
    title: 'Find Clones',
    description:
      'Finds functions (Python, TypeScript, JavaScript or Java) that are copies of each other or do the same job. ' +
      'Give file and line for the clones of one function, such as one that you have just written or fixed.',
    input: z.strictObject({
      paths: paths.optional().describe('Where to look. Default: the whole workspace'),
      file: file.optional().describe('With line: the function whose clones are wanted'),
      line: line.optional().describe('Any line of that function'),
      base: z.string().optional().describe('Only clones that are new since this git commit'),
    }),
  },
};

export type ToolName = keyof typeof agentTools;
export type ToolInput<Name extends ToolName> = z.infer<(typeof agentTools)[Name]['input']>;
export const toolNameSchema = z.enum(Object.keys(agentTools) as [ToolName, ...ToolName[]]);

/** `isError` means that the question could not be answered. A finding is an answer. */
export const toolResultSchema = z.object({ text: z.string(), isError: z.boolean() });
export type ToolResult = z.infer<typeof toolResultSchema>;
