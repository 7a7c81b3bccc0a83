import type { Random } from '../../../engine/experiments/inputs/random';
import { wordsOf } from '../../../engine/features/oracles/reading/words';
import { type Move, moves, type Progress, Reader } from '../../../engine/features/oracles/scorers/built-in/moves';
import type { DocPart } from '../../../engine/languages/contracts';
import { InventedFunction } from './invent-function';
import type { Templates } from './templates';

/** A sentence, and the right move at each moment of reading it. */
export interface Lesson {
  reader: Reader;
  steps: { from: Progress; move: Move }[];
  holdsOracle: boolean;
}

const shares: [DocPart['slot'], number][] = [
  ['throws', 0.36],
  ['param', 0.28],
  ['return', 0.21],
  ['description', 0.15],
];
const spoiledShare = 0.14;
/** Where the words name nothing or too much, the right move is to give up. */
const naming = new Set<Move>(['name', 'either', 'both', 'only', 'container', 'implied', 'type']);

/** Undefined where the made-up names or types happen to clash with the sentence. */
export function generateLesson(templates: Templates, random: Random): Lesson | undefined {
  const [slot = 'throws'] = random.pick(shares, ([, share]) => share) ?? [];
  const { marked, scope, name } = new InventedFunction(templates, random).describe(slot);
  const { text, marks } = readMarks(random.next() < spoiledShare ? spoil(marked, templates, random) : marked);
  const part: DocPart = { slot, name, text, startLine: 1, endLine: 1 };
  scope.target.doc = [...scope.target.doc.filter((each) => each.name !== name), part];
  const reader = new Reader({ scope, sentence: { text, part, startLine: 1, endLine: 1 }, words: wordsOf(text) });
  const steps: Lesson['steps'] = [];
  let progress = reader.start;
  const make = (move: Move): boolean => {
    const next = reader.apply(progress, move);
    if (next) steps.push({ from: progress, move });
    progress = next ?? progress;
    return next !== undefined;
  };
  for (const { offset, move } of marks) {
    const { phrases } = reader;
    const at =
      offset >= text.length
        ? phrases.length
        : phrases.findLastIndex((phrase) => phrase.at <= offset + (text[offset] === '`' ? 1 : 0));
    if (at < progress.at) return undefined;
    while (progress.at < at) make('next');
    if (!make(move) && !(naming.has(move) && !phrases[at]?.type && make('refuse'))) return undefined;
    if (reader.isDone(progress)) break;
  }
  while (!reader.isDone(progress)) if (!make('next')) return undefined;
  return { reader, steps, holdsOracle: progress.finished.length > 0 };
}

/** Puts a stray word into an oracle, or right beside it. This teaches that only known fillers may be passed over. */
function spoil(marked: string, templates: Templates, random: Random): string {
  const [first, last] = [marked.indexOf('{'), marked.search(/\{!\}|\{[^}]*end\}|$/)];
  // Moves must stay with their word, so a gap is a space outside braces with no move just before it.
  const gaps = [...marked.matchAll(/\{[^}]*\}\s*| +/g)].filter(
    ({ 0: piece, index }) => piece[0] === ' ' && index > first && index <= last,
  );
  const gap = first < 0 ? undefined : random.pick(gaps)?.index;
  if (gap === undefined) return marked;
  const stray = random.next() < 0.5 ? templates.anyWord(random) : templates.expand('@stray', random, () => 'qzvkx');
  return `${marked.slice(0, gap)} {!}${stray}${marked.slice(gap)}`;
}

/** Takes the braces out. Each move belongs to the word that follows it. */
function readMarks(marked: string): { text: string; marks: { offset: number; move: Move }[] } {
  let text = '';
  let pending: Move[] = [];
  const marks: { offset: number; move: Move }[] = [];
  for (const [piece, inBraces] of marked.replace(/\\(.)/g, '$1').matchAll(/\{([^}]*)\}|\s+|[^{\s]+/g)) {
    if (inBraces !== undefined) pending.push(...inBraces.split(' ').map(moveCalled));
    else if (piece.trim() === '') text += text === '' || text.endsWith(' ') ? '' : ' ';
    else {
      marks.push(...pending.map((move) => ({ offset: text.length, move })));
      [text, pending] = [text + piece, []];
    }
  }
  return { text: text.trim(), marks: [...marks, ...pending.map((move) => ({ offset: text.length, move }))] };
}

function moveCalled(name: string): Move {
  const move = moves.find((each) => each === (name === '!' ? 'refuse' : name));
  if (!move) throw new Error(`The wording has an unknown move {${name}}. Correct it.`);
  return move;
}
