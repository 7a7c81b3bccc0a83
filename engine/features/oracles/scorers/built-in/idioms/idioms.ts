import { draftOf } from '../../../grammar/parse-oracle';
import type { Question } from '../../../grammar/scope';
import { keyword, type Token } from '../../../grammar/tokens';
import { distinctResult, shapedText, sortedResult } from './result-contents';
import { boundedSize, sameSize, statedSize, wholeInPieces } from './result-sizes';
import { untouchedInputs } from './untouched-inputs';
import { Wording } from './wording';

const ofResult = [boundedSize, sameSize, statedSize, wholeInPieces, sortedResult, distinctResult, shapedText];
const hedged =
  /\b(if|when|unless|otherwise|except|whether|may|might|can|could|optionally|possibly|usually|typically|default|for example|e\.g)\b/;

/**
 * The promises that a description makes in passing, in a set phrase. The network reads conditions, where every word
 * counts. Here most words say what the function is for, and only a hedge among them can take the promise back.
 */
export function idiomsIn(question: Question): Token[][] {
  const { slot } = question.sentence.part;
  const wording = new Wording(question);
  if (slot === 'throws' || hedged.test(wording.text)) return [];
  return [untouchedInputs, ...(slot === 'param' ? [] : ofResult)]
    .flatMap((idiom) => idiom(wording))
    .map((tokens) => [...tokens, keyword('end')])
    .filter((tokens) => draftOf(question, tokens)?.oracle);
}
