import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { whyItFailed } from '../../../process/child';
import { runProgram } from '../../../process/run-program';
import { makeScratch } from '../../../process/scratch';
import { shippedPath } from '../../../workspace/paths';
import { ProblemError } from '../../../workspace/problem-error';
import { cachePath, digestOf, fillOnce } from './cache';
import { jdkCure } from './jdk';
import { jdkArguments, quickStartFlags } from './launch';
import type { Toolchain } from './toolchain';

/** Compiles folders of probes/java at first use, and gives the folder of their classes and other files. */
export function compileProbe(toolchain: Toolchain, folders: string[], classpath: string[] = []): Promise<string> {
  const { jdk, environment, signal } = toolchain;
  const roots = folders.map((folder) => shippedPath('probes', 'java', folder));
  const sources = roots.flatMap((root) =>
    readdirSync(root, { recursive: true, encoding: 'utf8' })
      .filter((name) => name.endsWith('.java'))
      .sort()
      .map((name) => join(root, name)),
  );
  const key = digestOf([jdk.major, classpath, sources.map((path) => readFileSync(path, 'utf8'))]);
  return fillOnce(cachePath('probes', `${folders.join('-').replace(/\W/g, '-')}-${key}`), async (draft) => {
    const scratch = makeScratch();
    // Joining strings through invokedynamic would add a tenth of a second to each start.
    const flags = ['-nowarn', '-proc:none', '-encoding', 'UTF-8', '-XDstringConcat=inline', '-d', draft];
    const given = jdkArguments(scratch, [...flags, '-cp', [draft, ...classpath].join(delimiter), ...sources]);
    const result = await runProgram({
      command: jdk.javac,
      args: [...quickStartFlags().map((flag) => `-J${flag}`), ...given],
      cwd: scratch,
      env: environment.variables,
      scratch,
      signal,
      seconds: 180,
    });
    if (result.status !== 0) {
      const cause = `${jdk.javac} could not compile Inquest's probe: ${whyItFailed(result, result.stderr)}`;
      throw new ProblemError('no-jdk', cause, jdkCure);
    }
    for (const root of roots) cpSync(root, draft, { recursive: true, filter: (path) => !path.endsWith('.java') });
  });
}
