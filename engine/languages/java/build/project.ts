import { existsSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import * as z from 'zod';
import { ProblemError } from '../../../workspace/problem-error';
import { readText } from '../../../workspace/workspace';
import { cachePath, digestOf, readStored, store } from '../jvm/cache';
import type { Toolchain } from '../jvm/toolchain';
import { askBuild } from './ask-build';
import { findBuild } from './find-build';
import { type JavaProject, projectSchema } from './java-project';
import { describeLooseFiles } from './loose-files';

const keptSchema = z.object({ stamp: z.string(), project: projectSchema });

/** The project that a Java file belongs to. The build is asked once, and again when one of its files changes. */
export async function describeProject(toolchain: Toolchain, file: string): Promise<JavaProject> {
  const { workspace, settings, jdk } = toolchain;
  const { buildArgs, buildTool, classpath = [], cwd } = settings;
  for (const [name, path] of [...classpath.map((each) => ['classpath', each]), ['cwd', cwd]]) {
    if (!path || existsSync(path)) continue;
    const cause = `${workspace.relative(path)} does not exist.`;
    throw new ProblemError('bad-settings', cause, `Correct \`java.${name}\` in inquest.json.`);
  }
  const build = findBuild(workspace.project);
  // A Gradle module can hold several sets of tests, each with its own classpath.
  const testSet = /^src[\\/](?!main\b)([^\\/]+)[\\/]/.exec(relative(workspace.project, file))?.[1] ?? 'test';
  const key = digestOf([build ? [workspace.project, testSet] : dirname(file), jdk.home, buildArgs, buildTool]);
  const keptPath = cachePath('projects', key, 'project.json');
  const stampOf = ({ buildFiles }: { buildFiles: string[] }) => digestOf(buildFiles.map(readText));

  const ask = async () => {
    if (!build) return describeLooseFiles(workspace, file);
    const kept = readStored(keptPath, keptSchema);
    const intact = kept?.project.libraries.every(({ path }) => existsSync(path));
    if (kept && intact && kept.stamp === stampOf(kept.project)) return kept.project;
    const project = await askBuild(toolchain, build, { module: workspace.project, testSet }, projectSchema);
    project.buildFiles.push(...build.configuration.map((name) => join(build.root, name)));
    store(keptPath, { stamp: stampOf(project), project });
    return project;
  };
  const project = await ask();
  return {
    ...project,
    key,
    tool: build?.tool ?? 'no build',
    libraries: [...project.libraries, ...classpath.map((path) => ({ path, id: '' }))],
    workingFolder: cwd ?? (existsSync(project.workingFolder) ? project.workingFolder : workspace.project),
  };
}
