import { type Origin, rootName } from '../definition-keys';
import { dependentsOf } from './dependents';
import { editedIn, editsOf, originsOf, unanswered } from './file-edits';
import { keyOf, type ProjectChange } from './project-change';

interface Concerned {
  /** The files to check beside the given ones. One that was not asked about has the names to judge in it. */
  more: Map<string, Set<string> | undefined>;
  /** The keys of the edited definitions that some function of another file rests on. */
  used: Set<string>;
}

/**
 * Finds the rest of a change. `paths` are being checked, and `edited` are those whose users are looked for.
 * It adds the files that use what these offer, and those in which something that they import is judged.
 */
export function concernedFiles(change: ProjectChange, paths: string[], edited: string[]): Concerned {
  const { isAsked, sources } = change.setting;
  const concerned: Concerned = { more: new Map(), used: new Set() };
  const add = (path: string, names: string[]) => {
    if (paths.includes(path) || names.length === 0) return;
    concerned.more.set(path, isAsked(path) ? undefined : new Set([...(concerned.more.get(path) ?? []), ...names]));
  };
  for (const path of new Set([...paths, ...(sources ? dependentsOf(change, edited, sources) : [])])) {
    const edits = editsOf(change, path);
    const counts = (from: string) => isAsked(path) || isAsked(from);
    for (const origin of editedIn(edits).flatMap(originsOf)) concerned.used.add(keyOf(origin));
    const moved = edits.movedIn.filter(({ oldPath }) => counts(change.presentPathOf(oldPath)));
    add(path, [
      ...editedIn(edits).flatMap((each) =>
        originsOf(each).some((origin) => counts(origin.path)) ? each.new.name : [],
      ),
      ...moved.flatMap((unit) => [
        ...unit.edited.map((each) => each.new.name),
        ...unit.untouched.map(([, now]) => now.name),
      ]),
      ...edits.dangling.flatMap(({ local, from }) => (counts(from) ? local : [])),
    ]);
  }
  const borrowed = paths.filter(isAsked).flatMap((path): Origin[] => unanswered(editsOf(change, path)));
  for (const origin of borrowed) add(origin.path, [origin.name, rootName(origin)]);
  return concerned;
}
