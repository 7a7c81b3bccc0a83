import type { Definition } from '../../languages/definitions';
import { languageOf } from '../../languages/languages';
import { normaliseText } from '../../workspace/decode';
import { linesOf } from '../../workspace/line-edits';
import type { AcceptRequest } from './check-request';
import { findEdits } from './find-edits';
import { narrowToEdit } from './narrowing/narrow-to-edit';

/** Replaces `count` lines of the baseline from `start` on. */
interface Splice {
  start: number;
  count: number;
  lines: string[];
}

/** The baseline with one function as it is now, along with the helpers, constants and imports that changed under it. */
export async function acceptChange(request: AcceptRequest): Promise<string> {
  const [baseline, current] = [normaliseText(request.baselineText), normaliseText(request.currentText)];
  const syntax = await languageOf(request.file)?.loadSyntax();
  if (!syntax?.definitions) return baseline;
  const texts = await narrowToEdit([baseline, current], syntax);
  const [before, after] = [syntax.definitions(texts[0]), syntax.definitions(texts[1])];
  const edits = findEdits(before, after);
  const splices = new Map<string, Splice>();
  const put = (old: Definition | undefined, now: Definition | undefined, start = old?.startLine ?? 1) => {
    const lines = now ? linesOf(current, now.startLine, now.endLine).split('\n') : [];
    const count = old ? old.endLine - old.startLine + 1 : 0;
    splices.set(old ? `old ${old.startLine}` : `new ${now?.startLine}`, { start, count, lines });
  };
  for (const old of edits.removed) if (old.name === request.function) put(old, undefined);
  for (const { old, new: now, reliesOn } of edits.edited.filter((each) => each.new.name === request.function)) {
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
