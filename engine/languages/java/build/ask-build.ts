import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import * as z from 'zod';
import { runProgram } from '../../../process/run-program';
import { makeScratch, removeScratch } from '../../../process/scratch';
import { clip } from '../../../reports/clip';
import { shippedPath } from '../../../workspace/paths';
import { ProblemError } from '../../../workspace/problem-error';
import { cachePath, digestOf, readStored, store } from '../jvm/cache';
import { quickCompilerFlag } from '../jvm/launch';
import { compileProbe } from '../jvm/probe-classes';
import type { Toolchain } from '../jvm/toolchain';
import { buildCommand, findBuildProgram } from './build-program';
import type { Build } from './find-build';

/** Either describes a module, or fetches the jars with these ids from the module's repositories. */
type Question = { module: string } & ({ testSet: string } | { fetch: string[] });

/** A first run may download the build tool and every dependency. */
const buildSeconds = 900;
const mavenAdvice = / -> \[Help \d\]|\[ERROR\] To see the full stack.*/gs;
const unresolved = /Could not (resolve|find|transfer)|Failed to collect dep|Non-resolvable|offline mode/i;

/** Puts a question to Maven or Gradle. Neither compiles the project, nor writes into it. */
export async function askBuild<T>(toolchain: Toolchain, build: Build, question: Question, schema: z.ZodType<T>) {
  const program = findBuildProgram(toolchain, build);
  if (!program) {
    const { buildTool } = toolchain.settings;
    const tried = buildTool ? `${buildTool} was not found` : 'it has no wrapper, and there is none on PATH';
    const cure = `Install ${build.tool}, or set \`java.buildTool\` in inquest.json.`;
    throw new ProblemError('no-build-tool', `The project is built with ${build.tool}, but ${tried}.`, cure);
  }
  const scratch = makeScratch();
  try {
    const answer = join(scratch, 'answer.json');
    const own = await (build.tool === 'Maven' ? mavenArguments(toolchain, build, program) : gradleArguments(scratch));
    const args = [...(toolchain.settings.buildArgs ?? []), ...own];
    const variables = { INQUEST_QUESTION: JSON.stringify({ ...question, answer }) };
    const output = await runBuild(toolchain, build, program, args, variables);
    const answered = readStored(answer, schema);
    if (answered === undefined) throw buildProblem(build, program, output);
    return answered;
  } finally {
    await removeScratch(scratch);
  }
}

async function runBuild(toolchain: Toolchain, build: Build, program: string, given: string[], more = {}) {
  const { environment, signal } = toolchain;
  const { command, args } = buildCommand(program, given);
  // This variable reaches the JVM that Gradle forks too, and halves the work of a short run.
  const quick = { JAVA_TOOL_OPTIONS: `${quickCompilerFlag} ${environment.variables.JAVA_TOOL_OPTIONS ?? ''}` };
  const env = { ...environment.variables, ...quick, ...more };
  const run = { command, args, cwd: build.root, env, signal, scratch: makeScratch(), seconds: buildSeconds };
  const { stdout, stderr, error, excess } = await runProgram(run);
  if (excess) return `It was stopped after ${excess}.`;
  return stripVTControlCharacters(error?.message ?? `${stdout}\n${stderr}`);
}

/** The question is answered by an extension, which is compiled against the user's own Maven. */
async function mavenArguments(toolchain: Toolchain, build: Build, program: string): Promise<string[]> {
  const kept = cachePath('maven', `${digestOf(program)}.json`);
  const jarsIn = (home: string | undefined) => {
    try {
      return home
        ? readdirSync(join(home, 'lib')).flatMap((name) => (name.endsWith('.jar') ? join(home, 'lib', name) : []))
        : [];
    } catch {
      return [];
    }
  };
  let jars = jarsIn(readStored(kept, z.string()));
  if (jars.length === 0) {
    const output = await runBuild(toolchain, build, program, ['--batch-mode', '--version']);
    const home = /^Maven home: (.+?)\s*$/m.exec(output)?.[1];
    jars = jarsIn(home);
    if (jars.length === 0) {
      // It has not looked at the project yet. A wrapper fails here when it cannot download Maven.
      const cure = 'To use the Maven on PATH, set `java.buildTool` to `mvn` in inquest.json.';
      throw new ProblemError('build-failed', `${program} did not start Maven:\n${gistOf(output)}`, cure);
    }
    store(kept, home);
  }
  const extension = await compileProbe(toolchain, ['common', 'maven'], jars);
  return ['--batch-mode', '--quiet', `-Dmaven.ext.class.path=${extension}`, 'validate'];
}

/** The answer reads other modules' classpaths, which Gradle refuses while it keeps modules apart. */
const gradleModesOff = ['configuration-cache', 'configureondemand', 'parallel', 'unsafe.isolated-projects'];

const gradleArguments = (scratch: string): string[] => [
  '--init-script',
  shippedPath('probes', 'java', 'gradle', 'answer.gradle'),
  '--project-cache-dir',
  join(scratch, 'project-cache'),
  '--no-daemon',
  '--quiet',
  '--console=plain',
  ...[...gradleModesOff, 'problems.report'].map((name) => `-Dorg.gradle.${name}=false`),
  'inquestAnswer',
];

function gistOf(output: string): string {
  const text = output.replaceAll('\r', '');
  const gist = /\* What went wrong:\n(.*?)(?:\n\* Try:|$)/s.exec(text)?.[1] ?? text.replace(mavenAdvice, '');
  const lines = gist
    .split('\n')
    .filter((line) => /\w/.test(line.replace('[ERROR]', '')) && !/^\s+at |^WARNING|^Picked up/.test(line));
  return clip(lines.slice(0, 8).join('\n'), 1500) || 'It gave no reason.';
}

function buildProblem({ tool }: Build, program: string, output: string): ProblemError {
  const said = gistOf(output);
  const check = `\`${program} ${tool === 'Maven' ? 'test-compile' : 'testClasses'}\``;
  if (unresolved.test(output)) {
    const cure = `Check their names and versions and that the repository can be reached, until ${check} works.`;
    return new ProblemError('missing-module', `${tool} could not get the project's dependencies:\n${said}`, cure);
  }
  const choice = '`java.buildTool`, `java.buildArgs` and `java.home` in inquest.json choose how it runs.';
  const cure = `Make ${check} work. ${choice}`;
  return new ProblemError('build-failed', `${tool} could not read the project:\n${said}`, cure);
}
