import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { strFromU8, unzipSync } from 'fflate';
import { findProgram } from '../../../process/find-program';
import { canonicalPath } from '../../../workspace/paths';
import { ProblemError } from '../../../workspace/problem-error';
import { readText } from '../../../workspace/workspace';

export interface Jdk {
  home: string;
  java: string;
  javac: string;
  version: string;
  major: number;
  foundBy: string;
}

const oldestMajor = 11;
export const jdkCure = `Install a JDK (${oldestMajor} or later), and set \`java.home\` in inquest.json to its folder.`;

/** Takes the setting alone if there is one. Otherwise JAVA_HOME, then PATH, then the newest that is installed. */
export function findJdk(setting: string | undefined, variables: NodeJS.ProcessEnv): Jdk {
  const onPath = findProgram('javac', { variables });
  const named: [string | undefined, string][] = setting
    ? [[setting, 'the `java.home` setting']]
    : [
        [variables.JAVA_HOME, 'JAVA_HOME'],
        [onPath ? dirname(dirname(canonicalPath(onPath))) : undefined, 'PATH'],
      ];
  const tried: string[] = [];
  for (const [home, foundBy] of named) {
    const jdk = home ? inspect(home, foundBy) : 'names none';
    if (typeof jdk !== 'string') return jdk;
    tried.push(`${foundBy} ${jdk}`);
  }
  const [newest] = (setting ? [] : installedHomes())
    .map((home) => inspect(home, 'a search of the usual folders'))
    .filter((jdk) => typeof jdk !== 'string')
    .sort((a, b) => b.major - a.major);
  if (newest) return newest;
  throw new ProblemError('no-jdk', `No JDK was found: ${tried.join('; ')}.`, jdkCure);
}

/** The JDK in a folder, or why there is none. */
function inspect(folder: string, foundBy: string): Jdk | string {
  // A macOS bundle and a conda environment keep theirs further down.
  const home = ['.', 'Contents/Home', 'lib/jvm']
    .map((part) => join(folder, part))
    .find((each) => existsSync(join(each, 'release')) || existsSync(join(each, 'lib', 'jrt-fs.jar')));
  const version = home && versionIn(home);
  if (!home || !version) return `names ${folder}, which holds no JDK`;
  const program = (name: string) => join(home, 'bin', process.platform === 'win32' ? `${name}.exe` : name);
  const major = majorOf(version);
  if (!existsSync(program('javac'))) return `names ${folder}, a runtime with no compiler`;
  if (major < oldestMajor) return `names ${folder}, which is Java ${major}`;
  return { home, java: program('java'), javac: program('javac'), version, major, foundBy };
}

/** Some builds, such as conda-forge's JDK 11, have no `release` file. Their own jar's manifest says as much. */
function versionIn(home: string): string | undefined {
  const release = readText(join(home, 'release'));
  if (release !== undefined) return /^JAVA_VERSION="(.+)"/m.exec(release)?.[1];
  const jar = unzipSync(readFileSync(join(home, 'lib', 'jrt-fs.jar')), { filter: ({ name }) => name.endsWith('.MF') });
  return /^Implementation-Version: (\S+)/m.exec(strFromU8(jar['META-INF/MANIFEST.MF'] ?? new Uint8Array()))?.[1];
}

export const majorOf = (version: string): number => Number.parseInt(version.replace(/^1\./, ''), 10);

function installedHomes(): string[] {
  const own = ['.sdkman/candidates/java', '.jdks', 'Library/Java/JavaVirtualMachines'];
  const programs = process.env.ProgramFiles;
  return [
    '/usr/lib/jvm',
    '/Library/Java/JavaVirtualMachines',
    ...own.map((folder) => join(homedir(), folder)),
    ...(programs ? ['Java', 'Eclipse Adoptium', 'Microsoft'].map((vendor) => join(programs, vendor)) : []),
  ].flatMap((folder) => (existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : []));
}
