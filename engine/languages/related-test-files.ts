import { basename, dirname, extname } from 'node:path';
import { portablePath } from '../workspace/paths';
import type { Workspace } from '../workspace/workspace';
import type { Language } from './language';

/** Code that the wanted tests are likely to run, with how much each piece counts. */
export interface Topic {
  path: string;
  name: string;
  weight: number;
}

const maxTestFiles = 3000;

const stemOf = (path: string) => basename(path, extname(path));

/** The project's test files, those most likely to run the topics first. Those beside `near` have a head start. */
export function relatedTestFiles(
  workspace: Workspace,
  { testing, extensions }: Language,
  topics: Topic[],
  near: string,
): { path: string; affinity: number; size: number }[] {
  const holdsTests = (path: string) =>
    extensions.includes(extname(path)) &&
    Boolean(testing?.supportsTests(portablePath(workspace.project, path))) &&
    Boolean(testing?.holdsTests(path, () => workspace.read(path) ?? ''));
  const foreign = new Set<string>();
  const rated = workspace
    .listFiles(workspace.project, holdsTests)
    .slice(0, maxTestFiles)
    .map((path) => {
      // Read apart from the workspace's own store, which would keep every one of them in memory.
      const text = workspace.unsaved.get(path) ?? workspace.readSaved(path) ?? '';
      const mentions = (word: string) =>
        text.includes(word) && new RegExp(`\\b${word.replace(/\W/g, '.')}\\b`).test(text);
      const affinity = topics.reduce((sum, topic) => {
        const namesake = stemOf(path).includes(stemOf(topic.path).replace(/^_+/, ''));
        const named = topic.name.split('.').filter(mentions).length / topic.name.split('.').length;
        return sum + topic.weight * (2 * Number(namesake) + 2 * named + Number(mentions(stemOf(topic.path))));
      }, 0);
      if (testing?.needsOtherRunner?.(text)) foreign.add(path);
      return { path, size: text.length, affinity: affinity + (dirname(path) === dirname(near) ? 0.5 : 0) };
    });
  // With nothing else to run, trying one of those tells the user why.
  const usable = foreign.size < rated.length ? rated.filter(({ path }) => !foreign.has(path)) : rated;
  return usable.sort((a, b) => b.affinity - a.affinity);
}
