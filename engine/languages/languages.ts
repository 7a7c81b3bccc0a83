import { extname } from 'node:path';
import { ProblemError } from '../workspace/problem-error';
import { java } from './java/java';
import type { Language } from './language';
import { python } from './python/python';
import { typescript } from './typescript/typescript';

export const languages: Language[] = [python, typescript, java];

export const languageOf = (path: string): Language | undefined =>
  languages.find(({ extensions }) => extensions.includes(extname(path).toLowerCase()));

export function unknownLanguage(file: string): ProblemError {
  const known = languages.map(({ name, extensions }) => `${name} (${extensions.join(', ')})`);
  return new ProblemError(
    'unsupported-language',
    `Inquest does not know the language of ${file}.`,
    `Give code in ${known.join(' or ')}.`,
  );
}
