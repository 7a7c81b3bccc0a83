import { text } from './flow';
import { textsMatching, textsTellingApart } from './matching-texts';
import { bind, read } from './read-pieces';
import { extend, type Pattern, type SlotTable, type UsedSlot } from './slots';
import { type Code, type Dialect, Uses } from './uses';

const mostSlotsOfStatement = 24;

/** Reads the versions of some code, and fills their shared slots with what the uses of each value ask of it. */
export function inferUses(versions: Code[], slots: SlotTable, dialect: Dialect): Uses[] {
  const all = versions.map((code) => new Uses(code, slots, dialect, { read, bind }));
  for (const uses of all) uses.readAll();
  for (const slot of slots.all.values()) {
    offerTexts(slot, versions.length > 1);
    // The elements of a text are texts.
    if (slots.all.get(`${slot.name}[]`)?.fits.has('str') === false && slot.fits.has('list')) slot.fits.delete('str');
  }
  return all;
}

/** The slots whose values flow into a statement, the nearest first. */
export const sourcesOf = ({ sources }: Uses, statement: number): UsedSlot[] =>
  [...(sources.get(statement) ?? [])].reverse().slice(0, mostSlotsOfStatement);

/** Texts that its patterns match and, first of all, those on which an edited pattern parts from what it was. */
function offerTexts({ patterns, values }: UsedSlot, isCompared: boolean): void {
  const onlyIn = (program: number): Pattern[] =>
    patterns.filter((each) =>
      patterns.every(
        (other) => other.program === program || other.source !== each.source || other.flags !== each.flags,
      ),
    );
  const [lost, gained] = isCompared ? [onlyIn(0), onlyIn(1)] : [[], []];
  const telling = lost.slice(0, 3).flatMap((old) => gained.slice(0, 3).flatMap((now) => textsTellingApart(old, now)));
  values.unshift(...[...new Set(telling)].map(text));
  for (const pattern of patterns) extend(values, textsMatching(pattern).map(text));
}
