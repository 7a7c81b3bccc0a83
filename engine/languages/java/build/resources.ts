import { isUtf8 } from 'node:buffer';
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import ignore from 'ignore';
import { portablePath } from '../../../workspace/paths';
import { cachePath, digestOf, fillOnce } from '../jvm/cache';
import type { JavaProject } from './java-project';
import { buildPatterns, filesUnder } from './sources';

type Resource = JavaProject['resources'][number];

/** The folders of resources for the classpath. Those that the build would copy unchanged are used where they lie. */
export function resourceFolders(project: JavaProject): Promise<string[]> {
  const asItLies = ({ target, filtered, includes, excludes }: Resource) =>
    !target && !filtered && includes.length + excludes.length === 0;
  const present = project.resources.filter(({ folder }) => existsSync(folder));
  return Promise.all(present.map((each) => (asItLies(each) ? each.folder : copyOf(project, each))));
}

function copyOf({ key, properties }: JavaProject, resource: Resource): Promise<string> {
  const { folder, target, includes, excludes, filtered } = resource;
  const [wanted, unwanted] = [buildPatterns(includes.length > 0 ? includes : ['**']), buildPatterns(excludes)];
  // A build often takes a named file or two from its own top folder, which is not worth walking.
  const named = includes.length > 0 && !/[*?]|\/$/m.test(includes.join('\n'));
  const names = (named ? includes : filesUnder(folder).map((path) => portablePath(folder, path)))
    .filter((name) => ignore.isPathValid(name) && wanted.ignores(name) && !unwanted.ignores(name))
    .filter((name) => statSync(join(folder, name), { throwIfNoEntry: false })?.isFile());
  const stamp = digestOf([resource, properties, names.map((name) => [name, statSync(join(folder, name)).mtimeMs])]);
  const fillIn = (text: string) =>
    text.replace(/\$\{([\w.-]+)\}|@([\w.-]+)@/g, (whole, a?: string, b?: string) => properties[a ?? b ?? ''] ?? whole);
  return fillOnce(cachePath('projects', key, 'resources', stamp), (draft) => {
    for (const name of names) {
      const [bytes, path] = [readFileSync(join(folder, name)), join(draft, target.replaceAll('..', '.'), name)];
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, filtered && isUtf8(bytes) ? fillIn(bytes.toString()) : bytes);
    }
  });
}
