import { ProblemError } from '../../../workspace/problem-error';
import type { Workspace } from '../../../workspace/workspace';
import type { CompileError } from './compiler';
import type { JavaProject } from './java-project';

const cures = {
  Maven: 'Add the dependency to pom.xml. If the build generates that code, run `mvn test-compile` once.',
  Gradle: 'Add the dependency to the build file. If the build generates that code, run `gradle testClasses` once.',
  'no build': 'Name its jar in `java.classpath` in inquest.json, or give the project a Maven or Gradle build.',
};

/** The compiler's message on one line. */
export const gistOf = ({ message }: CompileError): string =>
  message
    .replace(/\n\s+at .*/g, '')
    .trim()
    .replace(/\s*\n\s*/g, '; ')
    .replace(/ +/g, ' ');

export class CompileProblem extends ProblemError {
  constructor(
    readonly errors: CompileError[],
    ...problem: [code: string, cause: string, cure: string]
  ) {
    super(...problem);
  }
}

export function compileProblem(workspace: Workspace, { tool }: JavaProject, errors: CompileError[]): ProblemError {
  const missing = errors.find(({ code }) => code === 'compiler.err.doesnt.exist');
  const error = missing ?? errors[0] ?? { file: '', line: 0, code: '', message: 'no reason was given' };
  const place = error.file ? ` at ${workspace.relative(error.file)}:${error.line}` : '';
  const more = errors.length > 1 ? ` (and ${errors.length - 1} more)` : '';
  const cause = `There is a compile error${place}: ${gistOf(error)}${more}.`;
  return missing
    ? new CompileProblem(errors, 'missing-module', cause, cures[tool])
    : new CompileProblem(errors, 'syntax-error', cause, 'Correct it, then try again.');
}
