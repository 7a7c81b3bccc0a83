import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { unzipSync } from 'fflate';
import { fetchLibraries } from '../../../engine/languages/java/build/libraries';
import { fillOnce } from '../../../engine/languages/java/jvm/cache';
import { findToolchain } from '../../../engine/languages/java/jvm/toolchain';
import { canonicalPath } from '../../../engine/workspace/paths';
import { Workspace } from '../../../engine/workspace/workspace';
import { cacheFolder } from '../prepared-cases';

/** `artifact` is `group:name`. */
interface Release {
  artifact: string;
  version: string;
}

export const nameOf = (artifact: string): string => artifact.split(':')[1] ?? artifact;

const parts = { main: 'jar:sources', test: 'jar:test-sources', pom: 'pom' };

/** Maven fetches a release's parts together, from wherever the user's settings say. */
async function fetchPart({ artifact, version }: Release, part: keyof typeof parts): Promise<Buffer> {
  mkdirSync(cacheFolder, { recursive: true });
  const toolchain = findToolchain(new Workspace({ cwd: cacheFolder }, canonicalPath(cacheFolder)));
  const ids = Object.values(parts).map((each) => `${artifact}:${each}:${version}`);
  const paths = await fetchLibraries(toolchain, ids);
  return readFileSync(paths[Object.keys(parts).indexOf(part)] ?? '');
}

async function unpack(release: Release, set: 'main' | 'test'): Promise<Map<string, Buffer>> {
  const jar = await fetchPart(release, set);
  const entries = unzipSync(jar, { filter: ({ name }) => !/^META-INF\/|\/$|\.\./.test(name) });
  return new Map(
    Object.entries(entries).map(([name, bytes]) => [
      `src/${set}/${name.endsWith('.java') ? 'java' : 'resources'}/${name}`,
      Buffer.from(bytes),
    ]),
  );
}

/** By path in the project. */
export const mainFilesOf = (release: Release): Promise<Map<string, Buffer>> => unpack(release, 'main');

/** Lays out a release as a Maven project with its own pom, and gives its folder. */
export async function layOut(release: Release): Promise<string> {
  const folder = join(cacheFolder, 'java-mining', `${nameOf(release.artifact)}-${release.version}`);
  await fillOnce(folder, async (draft) => {
    for (const [path, bytes] of [...(await unpack(release, 'test')), ...(await unpack(release, 'main'))]) {
      mkdirSync(dirname(join(draft, path)), { recursive: true });
      writeFileSync(join(draft, path), bytes);
    }
    writeFileSync(join(draft, 'pom.xml'), await fetchPart(release, 'pom'));
  });
  // A run that was cut off has left its fault behind.
  for (const [path, bytes] of await mainFilesOf(release)) {
    if (!readFileSync(join(folder, path)).equals(bytes)) writeFileSync(join(folder, path), bytes);
  }
  return canonicalPath(folder);
}
