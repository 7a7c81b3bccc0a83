import { basename } from 'node:path';
import type { Grammar } from '../../../syntax/grammar';
import type { Workspace } from '../../../workspace/workspace';
import { packageOf } from '../syntax/header';
import { javaLinking } from '../syntax/linking';
import { type Clues, cluesOf } from './clues';

const mostRelated = 12;
const longestRead = 20_000;

/** What the constructors of the project's classes that some code names ask of their arguments. */
export function cluesOfRelated(
  grammar: Grammar,
  workspace: Workspace,
  path: string,
  text: string,
  { words }: Clues,
): Clues[] {
  const linking = javaLinking(grammar);
  const read = (file: string) => (file === path ? text : workspace.read(file));
  const resolve = linking.resolver({ root: workspace.root, overlay: new Map(), read });
  const namedIn = (file: string, wanted: Set<string>) =>
    [...linking.read(read(file) ?? '').imports].flatMap(
      ([name, { module }]) => (wanted.has(name) && resolve(module, file)) || [],
    );
  const files = new Set(namedIn(path, words));
  const found: Clues[] = [];
  for (const file of files) {
    const own = read(file) ?? '';
    if (file === path || own.length > longestRead || found.length >= mostRelated) continue;
    const clues = grammar.read(own, (root) => cluesOf(root, () => false));
    // A constructor that tests for null mostly refuses it.
    found.push({ ...clues, tests: clues.tests.filter(({ value }) => value.kind !== 'none') });
    for (const next of namedIn(file, clues.words)) files.add(next);
  }
  return found;
}

/** The import of the project's one class of this name, if it has just one and that lies in a package. */
export function importFor(workspace: Workspace, name: string): string | undefined {
  const [file, other] = workspace.listFiles(workspace.project, (each) => basename(each) === `${name}.java`);
  const home = file && !other && packageOf(workspace.read(file) ?? '');
  return home ? `import ${home}.${name}; ` : undefined;
}
