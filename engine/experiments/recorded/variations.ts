import type { Snapshot } from '../../languages/observations';
import type { Change, LiveCall, Variation } from '../../languages/recording';
import { around } from '../inputs/scalars';

/** What the changed code says of the values that matter to it. */
export interface Clues {
  /** The words in the edited functions, and those in their changed statements. */
  words: Set<string>;
  changedWords: Set<string>;
  /** The constants in the edited functions, texts without their quotes. */
  literals: string[];
  /** A text that the file spells out may be one of a closed set, and is only swapped for another such. */
  isSpeltOut(text: string): boolean;
  compared: [number, number][];
}

interface Proposal {
  variation: Variation;
  /** The same for the same change to like places, in any test. */
  kind: string;
  promise: number;
}

type Option = [change: Change, promise: number];

const itemsVaried = 2;
const deepest = 6;
const numberPattern = /^(?:\w*Decimal\(['"])?(-?\d+(?:\.\d+)?)(?:['"]\))?$/;
const textPattern = /^(['"])([^\\]*)\1$/;
const set = (value: number | string | boolean, promise: number): Option => [{ kind: 'set', value }, promise];

/** Small changes to one call's inputs: one number, one field, one row, one element fewer. */
export function variationsOf(call: LiveCall, at: number, clues: Clues): Proposal[] {
  const found: Proposal[] = [];
  const visit = (input: number, names: string[], part: Snapshot, isItem: boolean) => {
    const path = names.slice(1);
    const name = names.findLast((each) => !/^\d+$/.test(each))?.replace(/['"]/g, '') ?? '';
    const bearing = clues.changedWords.has(name) ? 2 : clues.words.has(name) ? 1 : -1;
    for (const [change, promise] of optionsFor(part, isItem, clues)) {
      const kind = JSON.stringify([call.watch, names.map((each) => each.replace(/^\d+$/, '')), change]);
      found.push({ variation: { watch: call.watch, call: at, input, path, change }, kind, promise: promise + bearing });
    }
    if (typeof part === 'string' || part.shape === 'set' || path.length >= deepest) return;
    const entries = part.shape === 'sequence' ? part.entries.slice(0, itemsVaried) : part.entries;
    for (const [label, inner] of entries) {
      if (!/^[_([]/.test(label))
        visit(input, [...names, label], inner, part.shape === 'sequence' && part.type !== 'tuple');
    }
  };
  for (const [input, [name, value]] of call.inputs.entries()) visit(input, [name], value, false);
  return found;
}

function optionsFor(part: Snapshot, isItem: boolean, clues: Clues): Option[] {
  const dropped: Option[] = isItem ? [[{ kind: 'drop' }, 1.5]] : [];
  if (typeof part !== 'string') {
    const canEmpty = part.shape && part.type !== 'tuple' && part.entries.length > 0 && !isItem;
    return canEmpty ? [[{ kind: 'empty' }, 2]] : dropped;
  }
  const [number, text] = [numberPattern.exec(part)?.[1], textPattern.exec(part)?.[2]];
  if (number !== undefined) return [...numbersNear(Number(number), !/^-?\d+$/.test(part), clues), ...dropped];
  if (text !== undefined) return [...textsNear(text, clues), ...dropped];
  if (/^(true|false)$/i.test(part)) return [set(/^f/i.test(part), 2.5)];
  const isMember = /^\w+\.\w+$/.test(part);
  return isMember ? [1, 2, 3].map((steps): Option => [{ kind: 'next', steps }, 2.5 - steps / 4]) : dropped;
}

function numbersNear(value: number, isFractional: boolean, { literals, compared }: Clues): Option[] {
  const near = (centre: number, promise: number) =>
    around(centre).map((each) => set(each, each === centre ? promise : promise - 1.25));
  const options = [
    ...compared.flatMap(([left, right]) => {
      if (left === value || right === value) return near(left === value ? right : left, 5);
      // The number may go into one side as a term or as a factor.
      return [set(value + right - left, 2.25), set((value * right) / left, 2.25)];
    }),
    ...literals.filter((each) => numberPattern.test(each)).flatMap((each) => near(Number(each), 2.5)),
    ...[value + 1, 0, value * 7, value - 1].map((each, at) => set(each, 2 - at / 4)),
    ...(isFractional ? [set(value + 0.125, 2), set(Math.trunc(value) + 0.5, 1.5)] : []),
  ];
  return options.filter(([change]) => {
    const other = change.kind === 'set' ? Number(change.value) : value;
    return other !== value && Number.isFinite(other) && (isFractional || Number.isInteger(other));
  });
}

function textsNear(text: string, { literals, isSpeltOut }: Clues): Option[] {
  const spelt = literals.filter((each) => !numberPattern.test(each) && !/\s/.test(each)).slice(0, 6);
  const others = isSpeltOut(text) ? spelt : ['', ` ${text} `, text.toUpperCase(), text.toLowerCase()];
  return others.filter((each) => each !== text).map((each) => set(each, 1.25));
}
