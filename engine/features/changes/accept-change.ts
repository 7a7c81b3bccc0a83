import type { Definition } from '../../languages/definitions';
import type { Syntax } from '../../languages/language';
import { linesOf } from '../../workspace/line-edits';
import type { AcceptRequest } from './check-request';
import { isFunction, lastName, rootName } from './definition-keys';
import { findEdits } from './find-edits';
import { narrowToEdit } from './narrowing/narrow-to-edit';
import { editedIn, editsOf, originsOf } from './project/file-edits';
import { readVersions } from './versions';

/** Replaces `count` lines of the baseline from `start` on. */
interface Splice {
  start: number;
  count: number;
  lines: string[];
}

/** By path: the baseline's texts with one function as it is now, along with all that changed under it in any file. */
export async function acceptChange(request: AcceptRequest): Promise<Record<string, string>> {
  const [versions] = await readVersions({ ...request, paths: [request.file] });
  if (!versions) return {};
  const { change, path, workspace } = versions;
  const edits = editsOf(change, path);
  const isMeant = ({ new: now }: { new: Definition }) => now.name === request.function;
  const lost = edits.dangling.filter(({ local }) => request.function === `import ${local}`);
  const places = [
    { path, name: request.function },
    ...editedIn(edits).filter(isMeant).flatMap(originsOf),
    ...lost.map(({ local, from }) => ({ path: from, name: local })),
  ];
  const accepted: Record<string, string> = {};
  for (const { oldPath, edited } of edits.movedIn) {
    // It stays where the baseline's callers look for it.
    for (const { old, new: now } of edited.filter(isMeant)) {
      const source = linesOf(versions.text ?? '', now.startLine, now.endLine).replace(lastName(now), lastName(old));
      const lines = change.versions[0].module(oldPath).text.split('\n');
      accepted[oldPath] = lines.toSpliced(old.startLine - 1, old.endLine - old.startLine + 1, source).join('\n');
      places.shift();
    }
  }
  for (const place of places) {
    const { oldPath } = change.definitionsOf(place.path);
    const baseline = accepted[oldPath] ?? change.versions[0].files.read(oldPath);
    if (baseline === undefined) continue;
    const text = await acceptInText([baseline, workspace.read(place.path) ?? ''], place.name, change.setting.syntax);
    if (text !== baseline) accepted[oldPath] = text;
  }
  return accepted;
}

/** A baseline with one definition as it is now, along with the helpers, constants and imports that changed under it. */
export async function acceptInText(
  [baseline, current]: [string, string],
  name: string,
  syntax: Syntax,
): Promise<string> {
  if (!syntax.definitions) return baseline;
  const texts = await narrowToEdit([baseline, current], syntax);
  const [before, after] = [syntax.definitions(texts[0]), syntax.definitions(texts[1])];
  const edits = findEdits(before, after);
  const splices = new Map<string, Splice>();
  const put = (old: Definition | undefined, now: Definition | undefined, start = old?.startLine ?? 1) => {
    const lines = now ? linesOf(current, now.startLine, now.endLine).split('\n') : [];
    const count = old ? old.endLine - old.startLine + 1 : 0;
    splices.set(old ? `old ${old.startLine}` : `new ${now?.startLine}`, { start, count, lines });
  };
  const isPart = (each: Definition) =>
    !isFunction(each) && each.kind !== 'import' && [each.name, rootName(each)].includes(name);
  const namesake = (all: Definition[], one: Definition) =>
    all.find((each) => each.name === one.name && each.kind === one.kind);
  for (const old of before.filter((each) => each.name === name && isFunction(each))) {
    if (!namesake(after, old)) put(old, undefined);
  }
  for (const old of before.filter(isPart)) put(old, namesake(after, old));
  for (const now of after.filter((each) => isPart(each) && !namesake(before, each))) {
    put(undefined, now, placeFor(now, before, after));
  }
  for (const { old, new: now, reliesOn } of edits.edited.filter((each) => each.new.name === name)) {
    put(old, now);
    for (const each of reliesOn[1]) {
      // One import may bring in several names, which other functions of the baseline still need.
      const earlier = reliesOn[0].find(
        ({ name, kind }) => name === each.name && kind === each.kind && kind !== 'import',
      );
      put(earlier, each, earlier?.startLine ?? placeFor(each, before, after));
    }
  }
  const lines = baseline.split('\n');
  const inOrder = [...splices].sort(
    ([a, one], [b, other]) => other.start - one.start || b.localeCompare(a, 'en', { numeric: true }),
  );
  for (const [, { start, count, lines: put }] of inOrder) lines.splice(start - 1, count, ...put);
  return lines.join('\n');
}

/** The line after the nearest earlier neighbour that the baseline has too. */
function placeFor(added: Definition, before: Definition[], after: Definition[]): number {
  const earlier = after.filter(({ startLine }) => startLine < added.startLine).reverse();
  const neighbour = earlier.map(({ name }) => before.findLast((each) => each.name === name)).find(Boolean);
  if (!neighbour) return before[0]?.startLine ?? 1;
  // What belongs to no class goes after all the members of its neighbour's class.
  const outermost = `${neighbour.name.split('.')[0]}.`;
  const last = added.name.includes('.') ? undefined : before.findLast(({ name }) => name.startsWith(outermost));
  return (last ?? neighbour).endLine + 1;
}
