import { extname } from 'node:path';
import type { Language } from './language';
import { python } from './python/python';

export const languages: Language[] = [python];

export const languageOf = (path: string): Language | undefined =>
  languages.find(({ extensions }) => extensions.includes(extname(path).toLowerCase()));
