import { extname } from 'node:path';
import { java } from './java/java';
import type { Language } from './language';
import { python } from './python/python';
import { typescript } from './typescript/typescript';

export const languages: Language[] = [python, typescript, java];

export const languageOf = (path: string): Language | undefined =>
  languages.find(({ extensions }) => extensions.includes(extname(path).toLowerCase()));
