import type { FoundFunction } from '../../../languages/structure';
import { LimitError } from '../../../workspace/limits';
import { emptyOutline } from '../blocks/outline';
import { hashText, sortedSet } from '../comparing/measures';
import { nameSymbol, ownName, wordsIn } from '../comparing/profile';
import type { Member } from '../indexing/clone-graph';
import { recordFunction } from '../indexing/file-record';
import { membersFrom } from '../indexing/indexed-files';
import { readSource, screen } from '../indexing/read-source';
import type { Scope } from '../indexing/scope';
import { readerFor } from '../readers';

interface Candidate {
  member: Member;
  /** The words of its name, its parameters, their types and its body, each once for every number of parameters. */
  words: string[];
}

const symbols = { least: 6, most: 200 };
/** A word that more functions share says too little to be worth their quadratic number of pairs. */
const mostPerWord = 150;
const leastLikeness = 0.2;
const longestSigns = 120;

/** Pairs that could be given the same arguments, those with the most telling words in common first. */
export async function likelyPairs(scope: Scope, signal?: AbortSignal): Promise<[Member, Member][]> {
  const candidates: Candidate[] = [];
  for (const path of scope.list().files.filter((each) => !scope.isTest(each))) {
    signal?.throwIfAborted();
    candidates.push(...(await candidatesIn(scope, path)));
  }
  const byWord = new Map<string, number[]>();
  for (const [at, { words }] of candidates.entries()) {
    for (const word of words) byWord.get(word)?.push(at) ?? byWord.set(word, [at]);
  }
  const weightOf = (word: string) => Math.log(2 + candidates.length / (byWord.get(word)?.length ?? 1)) ** 2;
  const sizes = candidates.map(({ words }) => Math.sqrt(words.reduce((sum, word) => sum + weightOf(word), 0)));
  const pairs = candidates.flatMap(({ member, words }, at) => {
    const shared = new Map<number, number>();
    for (const word of words) {
      const others = byWord.get(word) ?? [];
      if (others.length > mostPerWord) continue;
      for (const other of others) if (other > at) shared.set(other, (shared.get(other) ?? 0) + weightOf(word));
    }
    return [...shared].flatMap(([other, weight]) => {
      const [twin, likeness] = [candidates[other]?.member, weight / ((sizes[at] ?? 1) * (sizes[other] ?? 1))];
      return twin && likeness >= leastLikeness && areApart(member, twin) ? [{ member, twin, likeness }] : [];
    });
  });
  return pairs.sort((a, b) => b.likeness - a.likeness).map(({ member, twin }) => [member, twin]);
}

/** One that calls the other agrees with it, and repeats nothing. */
const areApart = (a: Member, b: Member): boolean =>
  ownName(a.record.name) === ownName(b.record.name) ? a.path !== b.path : !calls(a, b) && !calls(b, a);
const calls = (caller: Member, callee: Member): boolean =>
  caller.record.vocabulary.includes(nameSymbol(ownName(callee.record.name)));

async function candidatesIn(scope: Scope, path: string): Promise<Candidate[]> {
  const unsaved = scope.workspace.unsaved.get(path);
  const source = unsaved === undefined ? readSource(path) : screen(path, unsaved);
  if (!('text' in source)) return [];
  try {
    const { functions } = (await readerFor(path)).functions(source.text);
    const outermost = functions.filter(
      (each) => !functions.some(({ start, end }) => start < each.start && each.end <= end),
    );
    return outermost.filter(standsAlone).flatMap((found) => {
      const [member] = membersFrom(scope, path, [recordFunction(found)], { text: source.text, outline: emptyOutline });
      const [length = 0, count] = [member?.record.sequence.length, countParameters(found)];
      if (!member || count === 0 || length < symbols.least || length > symbols.most) return [];
      const words = sortedSet([...wordsIn(found.tokens), ...signsIn(found)]);
      return [{ member, words: [...words].map((word) => `${member.language} ${count} ${word}`) }];
    });
  } catch (error) {
    if (error instanceof LimitError) return [];
    throw error;
  }
}

/** The numbers and signs within those of its constants that hold no word. */
const signsIn = ({ tokens, bodyStart }: FoundFunction): number[] =>
  tokens
    .slice(bodyStart)
    .filter((token) => token.kind === 'literal' && wordsIn([token]).length === 0)
    .flatMap(({ text }) => text.slice(0, longestSigns).match(/\d+|[^\s"'`]/g) ?? [])
    .map(hashText);

/** What a method does depends on its object, which two classes do not share. */
const standsAlone = ({ name, tokens }: FoundFunction): boolean =>
  !name.endsWith(')') && !tokens.some(({ text }) => /^(self|this|cls|super)$/.test(text));

function countParameters({ tokens, bodyStart }: FoundFunction): number {
  const head = tokens.slice(0, bodyStart).map(({ text }) => text);
  const opening = head.findIndex((text, at) => text === '(' && head[at - 2] !== '@');
  if (opening < 0) return 1;
  let [depth, count] = [0, 0];
  for (const [at, text] of head.slice(opening).entries()) {
    depth += Number(/^[([{<]$/.test(text)) - Number(/^[)\]}>]$/.test(text));
    if (depth === 0) break;
    if (depth === 1 && (at === 0 || text === ',') && head[opening + at + 1] !== ')') count++;
  }
  return count;
}
