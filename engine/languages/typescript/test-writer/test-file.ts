import { basename, dirname, extname, join, relative } from 'node:path';
import { foldersUpFrom, isInside } from '../../../workspace/paths';
import type { TestHome } from '../../test-homes';
import { needsOtherRunner } from '../testing/find-runner';

const testFolder = /^(tests?|__tests__|spec)$/;
const listed = new WeakMap<string[], string[]>();

/** Without those of another runner, such as a browser's: no test can be put among them, or written like them. */
export function unitTestFiles({ workspace, testFiles }: TestHome): string[] {
  // Every draft asks, and the answer takes reading every file.
  const files = listed.get(testFiles) ?? testFiles.filter((file) => !needsOtherRunner(workspace.read(file) ?? ''));
  listed.set(testFiles, files);
  return files;
}

/** A file's name is its stem, and around that what marks it as a test. */
function partsOf(path: string): { stem: string; form: string } {
  const name = basename(path, extname(path));
  const [, before = '', stem = name, after = ''] = /^(test[_-])?(.+?)([._-](?:test|spec))?$/.exec(name) ?? [];
  return { stem, form: `${before}*${after}` };
}

/** The module's own test file, or else a new one that is placed and named as the others are, so that it is run with them. */
export function testFileFor(home: TestHome): string {
  const { workspace, path } = home;
  const testFiles = unitTestFiles(home);
  const stem = basename(path, extname(path));
  const stems = [stem, ...(stem === 'index' ? [basename(dirname(path))] : [])];
  const foldersOf = (file: string) => relative(workspace.project, dirname(file)).split(/[\\/]/);
  const sharedFolders = (file: string) => foldersOf(file).filter((folder) => foldersOf(path).includes(folder)).length;
  const [own] = testFiles
    .filter((file) => file !== path && stems.includes(partsOf(file).stem))
    .sort((a, b) => sharedFolders(b) - sharedFolders(a));
  if (own) return own;

  const siblings = testFiles.filter((file) => dirname(file) === dirname(path));
  const models = siblings.length > 0 ? siblings : testFiles;
  const name = `${commonestForm(models).replace('*', () => stem)}${extname(path)}`;
  const folders = models[0] ? foldersOf(models[0]) : [];
  const at = folders.findIndex((folder) => testFolder.test(folder));
  if (at !== 0) return join(dirname(path), folders[at] ?? '', name);
  const top = join(workspace.project, folders[0] ?? '');
  const under = models.filter((file) => isInside(file, top));
  const holdsAll = (folder: string) => under.every((file) => isInside(file, folder));
  return join(foldersUpFrom(dirname(under[0] ?? top), top).find(holdsAll) ?? top, name);
}

function commonestForm(files: string[]): string {
  const counts = new Map<string, number>();
  for (const { form } of files.map(partsOf)) if (form !== '*') counts.set(form, (counts.get(form) ?? 0) + 1);
  return [...counts].sort(([, a], [, b]) => b - a)[0]?.[0] ?? '*.test';
}
