import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { unzipSync } from 'fflate';
import { runProgram } from '../../engine/process/run-program';
import { shippedPath } from '../../engine/workspace/paths';

export interface Library {
  name: string;
  /** As its registry's client takes it. */
  release: string;
  registry: keyof typeof fetchers;
  /** Its source, within the project that is made of it. */
  source: string;
}

export const javaLibrary = (release: string): Library => ({
  name: release.split(':')[1] ?? release,
  release,
  registry: 'maven',
  source: 'src/main/java',
});

export const pythonLibrary = (release: string, source: string): Library => ({
  name: release.replace(/==.*/, ''),
  release,
  registry: 'pypi',
  source,
});

export const npmLibrary = (release: string, source: string): Library => ({
  name: release.replace(/^@|@[^@]*$/g, '').replace('/', '-'),
  release,
  registry: 'npm',
  source,
});

export const libraries: Library[] = [
  javaLibrary('org.apache.commons:commons-lang3:3.14.0'),
  javaLibrary('commons-codec:commons-codec:1.16.1'),
  pythonLibrary('sortedcontainers==2.4.0', 'sortedcontainers'),
  pythonLibrary('networkx==3.2.1', 'networkx'),
  pythonLibrary('more-itertools==10.2.0', 'more_itertools'),
  npmLibrary('simple-statistics@7.8.8', 'src'),
  npmLibrary('data-structure-typed@1.54.3', 'src'),
];

/** The rules on what counts against the code were settled before these were first checked. */
export const freshLibraries: Library[] = [
  javaLibrary('org.codehaus.plexus:plexus-utils:3.5.1'),
  javaLibrary('org.apache.commons:commons-collections4:4.4'),
  pythonLibrary('toolz==0.12.1', 'toolz'),
  pythonLibrary('humanize==4.9.0', 'humanize'),
  pythonLibrary('pydash==5.1.2', 'pydash'),
  npmLibrary('lodash-es@4.17.21', '.'),
  npmLibrary('ramda@0.29.1', 'es'),
];

/** Makes a project of a release under .cache, once, and gives its folder. */
export async function fetchLibrary({ name, release, registry }: Library): Promise<string> {
  const folder = shippedPath('.cache', 'oracle-libraries', name);
  const stamp = join(folder, '.release');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === release) return folder;
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  await fetchers[registry](release, folder);
  writeFileSync(stamp, release);
  return folder;
}

const fetchers = {
  async maven(release: string, folder: string) {
    await run(folder, 'mvn', '-q', '-B', 'dependency:copy', `-Dartifact=${release}:jar:sources`, '-DoutputDirectory=.');
    for (const [path, bytes] of Object.entries(unzipSync(readFileSync(archiveIn(folder))))) {
      if (!path.endsWith('.java') || path.includes('..')) continue;
      mkdirSync(dirname(join(folder, 'src/main/java', path)), { recursive: true });
      writeFileSync(join(folder, 'src/main/java', path), bytes);
    }
    // A sources jar has no build, and these libraries need nothing but JUnit for their tests.
    writeFileSync(join(folder, 'pom.xml'), readFileSync(shippedPath('examples', 'java-maven', 'pom.xml')));
  },
  async pypi(release: string, folder: string) {
    await run(
      folder,
      'python3',
      '-m',
      'pip',
      'install',
      '-q',
      '--only-binary=:all:',
      '--no-compile',
      '--no-deps',
      '-t',
      '.',
      release,
    );
    writeFileSync(join(folder, 'pyproject.toml'), '[tool.pytest.ini_options]\n');
  },
  async npm(release: string, folder: string) {
    await run(folder, 'npm', 'pack', '--silent', release);
    await run(folder, 'tar', '-xzf', archiveIn(folder), '--strip-components=1');
  },
};

const archiveIn = (folder: string) => join(folder, readdirSync(folder).find((name) => /\.(jar|tgz)$/.test(name)) ?? '');

async function run(cwd: string, command: string, ...args: string[]): Promise<void> {
  const { status, stdout, stderr } = await runProgram({ command, args, cwd, seconds: 600 });
  if (status !== 0)
    throw new Error(`${command} ${args.join(' ')} failed. Check that it can reach its registry.\n${stdout}${stderr}`);
}
