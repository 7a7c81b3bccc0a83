import { basename, dirname, extname } from 'node:path';
import type { Definition } from '../../languages/definitions';
import type { Syntax } from '../../languages/language';
import type { Workspace } from '../../workspace/workspace';
import { formOf, isFunction, ownerOf } from './definition-keys';

/** A module's constants that now have another value, and its names that are gone. Functions are judged where they are. */
export interface EditedModule {
  path: string;
  /** The word by which an import names it. */
  word: string;
  names: Set<string>;
}

const longestRead = 200_000;

export function editedModules(earlier: Record<string, string>, workspace: Workspace, syntax: Syntax): EditedModule[] {
  return Object.entries(earlier).flatMap(([path, text]) => {
    const now = workspace.read(path) ?? '';
    if (text === now || text.length + now.length > longestRead) return [];
    const [before = [], after = []] = [text, now].map((each) => syntax.definitions?.(each) ?? []);
    const isKept = (old: Definition) =>
      after.some((each) => each.name === old.name && (old.kind !== 'value' || formOf(each) === formOf(old)));
    const isOffered = (each: Definition) =>
      ownerOf(each) === '' && (isFunction(each) || /^(value|class)$/.test(each.kind));
    const names = new Set(before.filter((each) => isOffered(each) && !isKept(each)).map(({ name }) => name));
    const stem = basename(path, extname(path));
    const word = /^(index|__init__)$/.test(stem) ? basename(dirname(path)) : stem;
    return names.size > 0 ? [{ path, word, names }] : [];
  });
}

const wordsIn = (text: string) => new Set(text.match(/[\p{L}\p{N}_$-]+/gu));

export function mayUse(text: string, modules: EditedModule[]): boolean {
  const words = modules.some(({ word }) => text.includes(word)) ? wordsIn(text) : undefined;
  return modules.some(({ word, names }) => words?.has(word) && [...names].some((name) => text.includes(name)));
}

/** The file's definitions, with those that import an edited name, and those that read it from its module, marked as new. */
export function withEditedImports(definitions: Definition[], modules: EditedModule[]): Definition[] {
  const imports = definitions.filter(({ kind }) => kind === 'import');
  const marked = (name: string, like: Definition): Definition => ({ ...like, name, decorators: 'edited' });
  return [
    ...definitions,
    ...modules.flatMap(({ word, names }) =>
      imports.flatMap((each) => {
        const words = wordsIn(formOf(each));
        if (!words.has(word)) return [];
        if ([each.name, ...words].some((name) => names.has(name))) return [marked(each.name, each)];
        // As in `config.LIMIT`.
        const isWhole = each.name === word || /namespace_import|aliased_import/.test(formOf(each));
        return isWhole ? [...names].map((name) => marked(name, each)) : [];
      }),
    ),
  ];
}
