import type { Candidate, FailingTest } from '../case-file';
import { fileTitle, identifiersOf } from '../ranking/words';

/** The classes and modules that a dotted name or a path means: itself if it is one, else its nearest namesakes. */
export function findContainers(text: string, candidates: Candidate[]): string[] {
  const path = text.trim().replaceAll('`', '');
  const inFile = candidates.filter(({ location }) => `/${location.file}`.endsWith(`/${path}`));
  if (inFile.length > 0) return inFile.map(({ container }) => container);
  const containers = [...new Set(candidates.map(({ container }) => container))];
  const segments = path.toLowerCase().split(/[./:$\\]+/);
  for (let skip = 0; skip < segments.length; skip++) {
    const tail = `.${segments.slice(skip).join('.')}.`;
    // A module holds its classes, but a package that merely shares a word with a wrong name is no match.
    const found = containers.filter((container) => {
      const dotted = `.${container.toLowerCase().replaceAll('$', '.')}.`;
      return skip === 0 ? dotted.includes(tail) : dotted.endsWith(tail);
    });
    if (found.length > 0) return found;
  }
  return [];
}

/** Whether a name means the failing test, or something else in its class or file. */
export function namesTest(text: string, test: FailingTest): boolean {
  const withoutArguments = (name: string) => identifiersOf(name.replace(/[([].*/s, ''));
  const own = [fileTitle(test.location.file), ...withoutArguments(test.name).slice(-2)].filter(
    (word) => word.length > 3,
  );
  return withoutArguments(text).some((word) => own.includes(word));
}
