import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { foldersUpFrom } from '../../../workspace/paths';
import { readText } from '../../../workspace/workspace';

export interface Build {
  tool: 'Maven' | 'Gradle';
  /** The folder of the whole build, of which the project may be one module. */
  root: string;
  /** Files beside the build's own that change what it says, relative to `root`. */
  configuration: string[];
}

const gradleSettings = ['settings.gradle', 'settings.gradle.kts'];
const gradleFiles = ['build.gradle', 'build.gradle.kts', ...gradleSettings];
export const buildMarkers = ['pom.xml', ...gradleFiles];

const holdsAny = (folder: string, names: string[]) => names.some((name) => existsSync(join(folder, name)));

export function findBuild(module: string): Build | undefined {
  if (holdsAny(module, ['pom.xml'])) {
    const configuration = ['.mvn/maven.config', '.mvn/extensions.xml'];
    return { tool: 'Maven', root: outermostAggregator(module), configuration };
  }
  const root = foldersUpFrom(module).find((folder) => holdsAny(folder, gradleSettings));
  if (!holdsAny(module, gradleFiles) && !(root && isGradleModule(module))) return undefined;
  const configuration = [...gradleFiles, 'gradle.properties', 'gradle/libs.versions.toml'];
  return { tool: 'Gradle', root: root ?? module, configuration };
}

/** A module that the root project configures needs no build file of its own. */
export const isGradleModule = (folder: string): boolean =>
  holdsAny(folder, ['src/main/java', 'src/test/java']) &&
  foldersUpFrom(folder).some((each) => holdsAny(each, gradleSettings));

/** A pom further up belongs to the build only if it lists the module, directly or through others. */
function outermostAggregator(module: string): string {
  let root = module;
  for (const folder of foldersUpFrom(module).slice(1)) {
    const pom = (readText(join(folder, 'pom.xml')) ?? '').replace(/<!--.*?-->/gs, '');
    const listed = [...pom.matchAll(/<(?:module|subproject)>\s*([^<]+?)[/\s]*(?:pom\.xml\s*)?</g)];
    if (listed.some(([, path = '']) => [root, module].includes(join(folder, path)))) root = folder;
  }
  return root;
}
