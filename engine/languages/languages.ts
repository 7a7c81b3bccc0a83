import { extname } from 'node:path';
import { ProblemError } from '../workspace/problem-error';
import { java } from './java/java';
import type { Language } from './language';
import { python } from './python/python';
import { typescript } from './typescript/typescript';

export const languages: Language[] = [python, typescript, java];

export const languageOf = (path: string): Language | undefined =>
  languages.find(({ extensions }) => extensions.includes(extname(path).toLowerCase()));

/** Why a file cannot be run. `doing` is such as `Running fragments`. */
export function notRunnable(doing: string, file: string, language = languageOf(file)): ProblemError {
  const known = languages
    .filter(({ running }) => running)
    .map(({ name, extensions }) => `${name} (${extensions.join(', ')})`);
  const cause = language
    ? `${doing} is not offered for ${language.name}.`
    : `Inquest does not know the language of ${file}.`;
  return new ProblemError('unsupported-language', cause, `Give code in ${known.join(' or ')}.`);
}
