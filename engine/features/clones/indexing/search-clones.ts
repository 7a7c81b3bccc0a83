import { emptyOutline } from '../blocks/outline';
import type { Place } from '../clone-requests';
import { bars } from '../comparing/relate';
import { placeFunction } from '../place-function';
import { readerFor } from '../readers';
import { byPlace, type CloneGraph, encloses, type Member, tieBetween } from './clone-graph';
import { recordFunction } from './file-record';
import type { Group } from './form-groups';
import { membersFrom } from './indexed-files';
import type { Scope } from './scope';

/** Compares one function with every other, at a lower bar than a scan's. Each clone makes a group with it. */
export async function searchClones(
  scope: Scope,
  graph: CloneGraph,
  place: Place,
): Promise<{ subject: Member | undefined; groups: Group[] }> {
  const { path, fileText, start } = await placeFunction(scope.workspace, { file: place.file, line: place.line });
  const found = (await readerFor(path)).functions(fileText).functions.filter((each) => each.start === start);
  const [subject] = membersFrom(scope, path, found.map(recordFunction), { text: fileText, outline: emptyOutline });
  if (!subject) return { subject, groups: [] };
  const groups = [...graph.families.values()]
    .filter(({ sample }) => tieBetween(subject, sample, bars.search))
    .flatMap(({ members }) => [...members])
    .filter((member) => !encloses(member, subject) && !encloses(subject, member))
    .sort(byPlace)
    .flatMap((member) => {
      const tie = tieBetween(subject, member, bars.search);
      return tie ? [{ ...tie, unit: 'function' as const, members: [subject, member] }] : [];
    });
  return {
    subject,
    groups: groups.sort((a, b) => b.score - a.score || Number(b.type === 'exact') - Number(a.type === 'exact')),
  };
}
