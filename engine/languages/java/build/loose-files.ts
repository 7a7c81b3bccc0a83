import { existsSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import type { Workspace } from '../../../workspace/workspace';
import { packageOf } from '../syntax/header';
import type { JavaProject } from './java-project';

/** Code with no build: its package says where its sources start, and the jars in `lib` are its libraries. */
export function describeLooseFiles(workspace: Workspace, file: string): Omit<JavaProject, 'tool' | 'key'> {
  const packagePath = sep + packageOf(workspace.read(file) ?? '').replaceAll('.', sep);
  const folder = dirname(file);
  const root = folder.endsWith(packagePath) ? folder.slice(0, -packagePath.length) : folder;
  const beside = ['src/main/java', 'src'].map((name) => join(workspace.project, name)).find(existsSync);
  const jars = workspace.listFiles(join(workspace.project, 'lib'), (path) => path.endsWith('.jar'));
  return {
    sourceRoots: [...new Set([root, beside ?? root])],
    libraries: jars.map((path) => ({ path, id: '' })),
    testRoots: [],
    resources: [],
    properties: {},
    compileOnly: [],
    processors: [],
    compilerFlags: [],
    release: '',
    encoding: '',
    jvmFlags: ['-ea'],
    variables: {},
    excludedTags: [],
    buildFiles: [],
    excludes: {},
    testPatterns: { includes: [], excludes: [] },
    workingFolder: workspace.project,
  };
}
