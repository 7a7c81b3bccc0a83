import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ownName, symbolsOf } from '../../../engine/features/clones/comparing/profile';
import type { CodeFunction } from '../../../engine/features/clones/detectors/detector';
import { isTestFile, readSource } from '../../../engine/features/clones/indexing/read-source';
import { isSourceFile, readerFor } from '../../../engine/features/clones/readers';
import { languageOf } from '../../../engine/languages/languages';
import type { FoundFunction } from '../../../engine/languages/structure';
import { wordsOf } from '../../../engine/syntax/words';
import { portablePath } from '../../../engine/workspace/paths';
import { fetchLibrary } from '../../oracle-checks/libraries';
import type { Project } from './libraries';

/** A real function, with what is known of its job. */
export interface Specimen extends CodeFunction {
  language: string;
  project: string;
  /** 0 for the newest release. */
  age: number;
  /** With its class. */
  name: string;
  /** The words of its own name, so that `deep_copy` and `deepCopy` meet. */
  title: string;
  /** A plain function or a static method, whose name has to say all of its job. */
  standsAlone: boolean;
  sequence: Int32Array;
}

/** In symbols. A shorter function hands its job to another, and a longer one does many. */
const size = { least: 16, most: 220 };

export async function specimensOf({ name: project, releases }: Project): Promise<Specimen[]> {
  const specimens: Specimen[] = [];
  for (const [age, release] of releases.entries()) {
    const folder = join(await fetchLibrary(release), release.source);
    const files = readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .map((file) => portablePath(folder, join(folder, file)))
      .filter((file) => isSourceFile(file) && !isTestFile(file) && !file.endsWith('.d.ts'));
    for (const path of files.sort()) {
      const file = readSource(join(folder, path));
      if (!('text' in file)) continue;
      const language = languageOf(path)?.name ?? '';
      for (const found of (await readerFor(path)).functions(file.text).functions) {
        const sequence = symbolsOf(found.tokens.slice(found.bodyStart));
        if (sequence.length < size.least || sequence.length > size.most) continue;
        const name =
          found.name === '(anonymous)' ? stemOf(path) : found.name.replace(/^(module\.)?exports$/, stemOf(path));
        if (/ callback$|\)$/.test(name)) continue;
        const source = file.text.slice(found.start, found.end);
        const title = wordsOf(ownName(name)).join(' ');
        specimens.push({
          path,
          source,
          language,
          project,
          age,
          name,
          title,
          standsAlone: standsAlone(found),
          sequence,
        });
      }
    }
  }
  return specimens;
}

/** A module that exports one function gives it its name. */
const stemOf = (path: string): string => path.replace(/^.*\/|\.\w+$/g, '');

const standsAlone = ({ name, tokens, bodyStart }: FoundFunction): boolean =>
  !name.includes('.') || tokens.slice(0, bodyStart).some(({ text }) => text === 'static');
