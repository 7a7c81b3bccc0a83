import { copyFileSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { ProblemError } from '../../../workspace/problem-error';
import { cachePath, fillOnce } from '../jvm/cache';
import type { Toolchain } from '../jvm/toolchain';
import { askBuild } from './ask-build';
import { findBuildProgram } from './build-program';
import { type Build, findBuild } from './find-build';

const emptyBuilds = {
  Maven: {
    'pom.xml':
      '<project><modelVersion>4.0.0</modelVersion>' +
      '<groupId>inquest</groupId><artifactId>empty</artifactId><version>1</version></project>',
  },
  Gradle: { 'settings.gradle': '', 'build.gradle': 'repositories { mavenCentral() }' },
};

const folderOf = (id: string) => cachePath('libraries', id.replace(/[^\w.-]/g, '_'));
const jarName = (id: string) => `${id.split(':').slice(1).join('-')}.jar`;

/** The jars with these ids (`group:name:version`). The user's own Maven or Gradle fetches each one once. */
export async function fetchLibraries(toolchain: Toolchain, ids: string[]): Promise<string[]> {
  const fetch = ids.filter((id) => !existsSync(folderOf(id)));
  if (fetch.length > 0) {
    const { project } = toolchain.workspace;
    const own = findBuild(project);
    const build = own ?? (await emptyBuild(toolchain, fetch));
    const question = { module: own ? project : build.root, fetch };
    const paths = await askBuild(toolchain, build, question, z.array(z.string()).length(fetch.length));
    for (const [index, id] of fetch.entries()) {
      await fillOnce(folderOf(id), (draft) => copyFileSync(paths[index] ?? '', join(draft, jarName(id))));
    }
  }
  return ids.map((id) => join(folderOf(id), jarName(id)));
}

async function emptyBuild(toolchain: Toolchain, wanted: string[]): Promise<Build> {
  const named = /gradle[^\\/]*$/i.test(toolchain.settings.buildTool ?? '');
  for (const tool of named ? (['Gradle'] as const) : (['Maven', 'Gradle'] as const)) {
    const root = cachePath('libraries', `empty-${tool}`);
    const build = { tool, root, configuration: [] };
    if (!findBuildProgram(toolchain, build)) continue;
    await fillOnce(root, (draft) => {
      for (const [name, text] of Object.entries(emptyBuilds[tool])) writeFileSync(join(draft, name), text);
    });
    return build;
  }
  const cause = `Inquest needs ${wanted.join(', ')}, and neither Maven nor Gradle is on PATH to fetch them.`;
  throw new ProblemError('no-build-tool', cause, 'Install one, or set `java.buildTool` in inquest.json.');
}
