import type { Candidate } from '../case-file';

const identifierPattern = /[A-Za-z_$\u00c0-\u1fff\u3040-\ud7ff][\w$\u00c0-\u1fff\u3040-\ud7ff]*/g;
const constructorNames = new Set(['__init__', '__new__', '__post_init__', 'constructor', '<init>']);

export function identifiersOf(text: string): string[] {
  return text.match(identifierPattern) ?? [];
}

export function lastSegment(dotted: string): string {
  return dotted.slice(dotted.lastIndexOf('.') + 1);
}

/** A file's name with no folder and no extension. */
export function fileTitle(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1).replace(/\.\w+$/, '');
}

export function isConstructor({ name, container }: Candidate): boolean {
  const own = lastSegment(name);
  // A function that is named after its module is no constructor, and has no class in its name.
  return constructorNames.has(own) || (own === lastSegment(container) && name !== own);
}

/** The name that callers write: a constructor goes by its class. */
export function calledName(candidate: Candidate): string {
  return lastSegment(isConstructor(candidate) ? candidate.container : candidate.name);
}
