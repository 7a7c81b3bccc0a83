import type { Framework } from './passes';

/** How one of package.json's scripts starts a test runner. */
export interface TestScript {
  framework: Framework;
  runnerArgs: string[];
  nodeArgs: string[];
  env: Record<string, string>;
}

const programs: [RegExp, Framework][] = [
  [/(^|\/)vitest(\.mjs)?$/, 'vitest'],
  [/(^|\/)jest(\.js)?$/, 'jest'],
  [/(^|\/)_?mocha(\.js)?$/, 'mocha'],
  [/^(--test|borp)$/, 'node'],
];

/** The options that decide how tests load. Those that choose files, or report, or watch, are passed over. */
const optionsWithValue: Record<Framework, RegExp> = {
  vitest: /^(-c|-r|--(config|root|dir|environment|pool|project|mode|testTimeout))$/,
  jest: /^(-c|--(config|rootDir|env|testEnvironment|preset|testTimeout|setupFiles(AfterEnv)?))$/,
  mocha: /^(-[rutn]|--(require|ui|timeout|config|package|file|loader|import|node-option|extension))$/,
  node: /^(-[rC]|--(require|import|(experimental-)?loader|conditions|test-global-setup|env-file(-if-exists)?))$/,
};
const nodeSwitches =
  /^--((no-)?experimental-(?!test-(coverage|isolation))|enable-source-maps|expose[-_]gc|no-warnings)/;
const runnerSwitches = /^--(globals|dom|no-timeouts?|check-leaks)$/;

/** `test` comes first, then the other scripts for tests. */
export function testScriptsOf(scripts: Record<string, string>): TestScript[] {
  const order = (name: string) => ['test', 'test:unit', 'test-unit', 'unit'].indexOf(name) >>> 0;
  return Object.entries(scripts)
    .filter(([name]) => /test|unit|spec/.test(name))
    .sort(([a], [b]) => order(a) - order(b))
    .flatMap(([, script]) => script.split(/&&|\|\||;/))
    .flatMap((command) => readCommand(wordsOf(command)) ?? []);
}

const wordsOf = (command: string) =>
  (command.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));

function readCommand(words: string[]): TestScript | undefined {
  const frameworkOf = (word: string) => programs.find(([pattern]) => pattern.test(word))?.[1];
  const position = words.findIndex(frameworkOf);
  const framework = frameworkOf(words[position] ?? '');
  if (!framework) return undefined;
  const before = words.slice(0, position);
  const assignments = before.flatMap((word) => (/^\w+=[^$]*$/.test(word) ? [word.split(/=(.*)/s, 2)] : []));
  // To borp, `-C` means coverage and `-r` a reporter.
  const forNode = words[position] === 'borp' ? words.filter((word) => !/^-[rC]$/.test(word)) : words;
  const nodeArgs = optionsIn(framework === 'node' ? forNode : before, optionsWithValue.node, nodeSwitches);
  if (before.includes('tsx') && !nodeArgs.includes('tsx')) nodeArgs.push('--import', 'tsx');
  const runnerArgs =
    framework === 'node' ? [] : optionsIn(words.slice(position), optionsWithValue[framework], runnerSwitches);
  return { framework, runnerArgs, nodeArgs, env: Object.fromEntries(assignments) };
}

function optionsIn(words: string[], withValue: RegExp, switches: RegExp): string[] {
  return words.flatMap((word, index) => {
    if (withValue.test(word)) return words.slice(index, index + 2);
    return withValue.test(word.split('=')[0] ?? '') || switches.test(word) ? [word] : [];
  });
}
