import { rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { digestOf } from '../jvm/cache';
import { type Compilation, type Compiler, compiledFileSchema } from './compiler';

/** By source: the digest of its text, and what it compiled to. */
export const classIndexSchema = z.record(z.string(), compiledFileSchema.extend({ digest: z.string() }));
export type ClassIndex = z.infer<typeof classIndexSchema>;

interface Changes {
  /** Every source of the project, as it now is. */
  sources: ReadonlyMap<string, string>;
  changed: string[];
  removed?: string[];
  /** What the sources compiled to before, and the folders of those classes. */
  before: ClassIndex;
  classes: string[];
  output?: string;
}

/** Compiles the changed files. If that alters what other files see of them, it compiles those too. */
export async function compileChanges(
  compiler: Compiler,
  { sources, changed, removed = [], before, classes, output }: Changes,
): Promise<Pick<Compilation, 'errors' | 'kept'> & { index: ClassIndex }> {
  const compile = (paths: string[]) => {
    const texts = Object.fromEntries(paths.map((path) => [path, sources.get(path) ?? '']));
    if (output === undefined) return compiler.compile({ sources: texts, classes });
    // A class that its source no longer declares must not be found.
    for (const name of [...paths, ...removed].flatMap((path) => before[path]?.classes ?? [])) {
      rmSync(join(output, `${name}.class`), { force: true });
    }
    return compiler.compile({ sources: texts, classes: [output, ...classes], output });
  };
  let { errors, files, kept } = await compile(changed);
  const reshaped = [...removed, ...changed.filter((path) => files[path]?.shape !== before[path]?.shape)];
  if (errors.length === 0 && reshaped.length > 0) {
    const names = reshaped.flatMap((path) => [...(before[path]?.classes ?? []), ...(files[path]?.classes ?? [])]);
    const others = dependentsOf(names, sources, before).filter((path) => !changed.includes(path));
    if (others.length > 0) ({ errors, files, kept } = await compile([...changed, ...others]));
  }
  const entries = Object.entries(files).map(([path, file]) => [
    path,
    { ...file, digest: digestOf(sources.get(path) ?? '') },
  ]);
  return { errors, kept, index: Object.fromEntries(entries) };
}

/** The sources that name one of these classes, or a class of such a source, and so on. */
function dependentsOf(classes: string[], sources: ReadonlyMap<string, string>, index: ClassIndex): string[] {
  const outerName = (name: string) => name.slice(name.lastIndexOf('/') + 1).replace(/(?<=.)\$.*/, '');
  const names = new Set(classes.map(outerName));
  const unreached = new Map(sources);
  const found: string[] = [];
  for (const name of names) {
    const word = new RegExp(`(?<![\\w$])${name.replaceAll('$', '\\$')}(?![\\w$])`);
    for (const [path, text] of unreached) {
      if (!text.includes(name) || !word.test(text)) continue;
      unreached.delete(path);
      found.push(path);
      for (const own of index[path]?.classes ?? []) names.add(outerName(own));
    }
  }
  return found;
}
