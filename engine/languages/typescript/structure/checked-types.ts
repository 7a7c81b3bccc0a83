import type { ProjectFiles } from '../../linking';
import { refuse } from '../../shared-structure/merging/nodes';
import { Resolver } from '../resolver';
import { checkFile, strictnessFor } from '../types/shipped-compiler';

const mostFiles = 150;

export const isTypeScript = (path: string): boolean => /\.[cm]?tsx?$/i.test(path);

/** Refuses texts with a type error that the files do not have now. What the compiler cannot resolve is in both. */
export function refuseNewErrors(texts: ReadonlyMap<string, string>, files: ProjectFiles): void {
  const paths = [...texts.keys()].filter(isTypeScript);
  const known = new Set(paths.flatMap((path) => errorsIn(path, files, new Map())));
  const error = paths.flatMap((path) => errorsIn(path, files, texts)).find((each) => !known.has(each));
  if (error) refuse(`The edited code would not type-check: ${error}`);
}

function errorsIn(path: string, files: ProjectFiles, texts: ReadonlyMap<string, string>): string[] {
  const resolver = new Resolver(new Map([...files.overlay, ...texts]));
  const text = texts.get(path) ?? files.read(path) ?? '';
  const { program, file } = checkFile(path, text, resolver, mostFiles, strictnessFor(path));
  return program
    .getSemanticDiagnostics(file)
    .map(({ messageText }) => (typeof messageText === 'string' ? messageText : messageText.messageText));
}
