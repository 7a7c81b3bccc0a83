import { languageOf } from '../../languages/languages';
import type { StructureReader } from '../../languages/structure';
import { ProblemError } from '../../workspace/problem-error';

export const isSourceFile = (path: string): boolean => languageOf(path)?.structure !== undefined;

export async function readerFor(path: string): Promise<StructureReader> {
  const structure = languageOf(path)?.structure;
  if (structure) return structure.load(path);
  const cure = 'Give a Python, TypeScript, JavaScript or Java file.';
  throw new ProblemError('no-language', `Inquest cannot read the language of ${path}.`, cure);
}
