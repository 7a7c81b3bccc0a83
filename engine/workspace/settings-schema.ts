import * as z from 'zod';

export const settingsFileName = 'inquest.json';
export const settingsVersion = 1;

const seconds = z.number().min(0).max(86_400);

const surroundings = {
  envFile: z
    .string()
    .describe('A file of environment variables for the tests. Default: `.env`, if there is one. Empty for none.'),
  cwd: z.string().describe("The folder that tests run from. Default: the project's own."),
};

const pythonSchema = z.strictObject({
  interpreter: z.string().min(1).describe('The Python that runs the tests: a path, or a command on PATH.'),
  framework: z
    .enum(['auto', 'pytest', 'unittest', 'django'])
    .describe('`auto` takes the runner that the project uses.'),
  testArgs: z.array(z.string()).describe('More arguments for pytest or `manage.py test`, one item each.'),
  ...surroundings,
});

const nodeSchema = z.strictObject({
  runtime: z.string().min(1).describe('The Node that runs the code: a path, or a command on PATH.'),
  framework: z
    .enum(['auto', 'vitest', 'jest', 'mocha', 'node'])
    .describe("`auto` goes by the test file's imports and by package.json. `node` is node:test."),
  testArgs: z.array(z.string()).describe('More arguments for the test runner, one item each.'),
  ...surroundings,
  envFile: z.string().describe('A file of environment variables for the tests. Default: none.'),
});

const javaSchema = z.strictObject({
  home: z.string().min(1).describe('The folder of the JDK that compiles and runs the code.'),
  buildTool: z
    .string()
    .min(1)
    .describe("Maven or Gradle: a path, or a command on PATH. Default: the project's wrapper."),
  buildArgs: z.array(z.string()).describe('More arguments for the build, such as profiles, one item each.'),
  jvmArgs: z.array(z.string()).describe('More arguments for the JVM that runs the tests, one item each.'),
  classpath: z.array(z.string()).describe('More jars and folders of classes, as for code with no build.'),
  ...surroundings,
});

const budgetsSchema = z.strictObject({
  testSeconds: seconds.positive().describe('How long one test may run before it counts as hanging.'),
  searchSeconds: seconds.positive().describe('Time for finding the tests that reach a source file.'),
  neighbourSeconds: seconds.describe('Time for running neighbouring tests. 0 runs none.'),
  experimentSeconds: seconds.describe('How many edits are tried, in the seconds that quick tests need. 0 tries none.'),
  historySeconds: seconds.describe(
    'How many earlier commits are tried, in the seconds that quick tests need. 0 tries none.',
  ),
  suiteSeconds: seconds.positive().describe('Time for running a whole suite, before its failures are explained.'),
  modelRuns: z.int().min(1).max(20).describe('How many times a language model investigates one failure.'),
  modelTokens: z
    .int()
    .positive()
    .describe("The most tokens that a model may use for one failure, one check or one function's assertions."),
});

const experimentsSchema = z.strictObject({
  allowNetwork: z
    .boolean()
    .describe(
      'Lets tests reach the network and local services, such as a database, while a failure is examined or a patch is tried.',
    ),
});

/** One source of settings. Whatever it leaves out comes from the next source. */
export const settingsLayerSchema = z.strictObject({
  ignore: z.array(z.string()).optional().describe('Files that Inquest passes over, as .gitignore patterns.'),
  python: pythonSchema.partial().optional(),
  node: nodeSchema.partial().optional(),
  java: javaSchema.partial().optional(),
  budgets: budgetsSchema.partial().optional(),
  experiments: experimentsSchema.partial().optional(),
});
export type SettingsLayer = z.infer<typeof settingsLayerSchema>;

export const settingsFileSchema = settingsLayerSchema.extend({
  $schema: z.string().optional(),
  version: z.literal(settingsVersion).optional().describe('The version of this format. Default: 1.'),
});

export interface Settings {
  ignore: string[];
  python: Partial<z.infer<typeof pythonSchema>>;
  node: Partial<z.infer<typeof nodeSchema>>;
  java: Partial<z.infer<typeof javaSchema>>;
  budgets: z.infer<typeof budgetsSchema>;
  experiments: z.infer<typeof experimentsSchema>;
}

export const defaultSettings: Settings = {
  ignore: [],
  python: {},
  node: {},
  java: {},
  budgets: {
    testSeconds: 30,
    searchSeconds: 60,
    neighbourSeconds: 3,
    experimentSeconds: 5,
    historySeconds: 8,
    suiteSeconds: 600,
    modelRuns: 5,
    modelTokens: 200_000,
  },
  experiments: { allowNetwork: false },
};
