import type { Member } from '../../../../../languages/contracts';
import { keyword, literal, type Token, termToken } from '../../../grammar/tokens';
import { elementOf, membersAfter } from '../../../grammar/typing';
import { nameWords, singular } from '../../../reading/words';
import { speaksOfResult } from './result-sizes';
import type { Idiom, Wording } from './wording';

const downwards =
  /\b(descending|decreasing|desc|non-?increasing|(high|larg|bigg|new|lat|long|great)est (\w+ )?(first|to)|most (recent|\w+ first)|high to low)/;
const upwards =
  /\b(ascending|increasing|asc|non-?decreasing|alphabetical|(low|small|old|earli|short|cheap)est (\w+ )?(first|to)|low to high)/;
/** A caller who can say what counts as first, or as the same, overrides the comment. */
const choosesRule = /key|revers|order|compar|cmp|desc|asc|sort|iteratee|mapper|equal|^(by|fn|func|callback|options)$/i;
const marks: Record<string, string> = {
  dash: '-',
  hyphen: '-',
  slash: '/',
  underscore: '_',
  dot: '.',
  space: ' ',
  whitespace: ' ',
  comma: ',',
};

const isUpToCaller = ({ question }: Wording): boolean =>
  question.scope.parameters.some(({ name, type }) => choosesRule.test(name) || type.kind === 'function');

/** "Sorted by price, highest first". With a key and no direction, either direction keeps the promise. */
export const sortedResult: Idiom = (wording) => {
  const { text, comment, question } = wording;
  const { result } = question.scope;
  const isSaid =
    /\b(sorted|ordered by|in (ascending|descending|increasing|decreasing) order)\b/.test(text) &&
    speaksOfResult(text, question.sentence.part.slot);
  const isOfOther =
    /\b(of|in|into|from|within) (the|a|an|two|this) (given )?sorted\b|topolog|\b(indices|indexes|not|then)\b/.test(
      text,
    );
  if (!result || !(isSaid || /^sorts?\b/.test(text)) || isOfOther || isUpToCaller(wording)) return [];
  const start = wording.after(/\b(?:by|according to|on|order of)\s/);
  const by = start === undefined ? undefined : keyIn(wording, text.slice(start, wording.clauseEnd(start)));
  if (start !== undefined && !by) return [];
  const order = (isDown: boolean): Token[] => [
    keyword(isDown ? 'sorted-down' : 'sorted'),
    ...(by ? [{ kind: 'member', member: by } as const] : []),
  ];
  const [isDown, isUp] = [downwards.test(comment), upwards.test(comment)];
  if (isDown !== isUp) return [[termToken(result), ...order(isDown)]];
  return [
    [
      termToken(result),
      ...order(false),
      ...(by || isDown || /revers/.test(comment) ? [keyword('or'), ...order(true)] : []),
    ],
  ];
};

/** The one member of the result's elements that has most of its name among the words, and its last word at that. */
function keyIn({ question: { scope } }: Wording, phrase: string): Member | undefined {
  const element = scope.result && elementOf(scope.result);
  const said = nameWords(phrase).map(singular);
  const rated = (element ? membersAfter(scope, element) : []).map((member) => {
    const words = nameWords(member.name).map(singular);
    const isNamed = said.includes(words.at(-1) ?? '') || said.includes(words.join(''));
    return {
      member,
      rating:
        isNamed && !member.parameters?.length
          ? words.filter((each) => said.includes(each)).length + 1 / words.length
          : 0,
    };
  });
  const [best, next] = rated.sort((a, b) => b.rating - a.rating);
  return best && best.rating > (next?.rating ?? 0) && !/\b(length|size|number) of\b/.test(phrase)
    ? best.member
    : undefined;
}

/** "Removes duplicates", "the distinct values". */
export const distinctResult: Idiom = (wording) => {
  const { text, comment, question } = wording;
  const { result } = question.scope;
  const isDone =
    /^(?:(?:removes?|drops?) (?:all |the )?duplicate(?:s|d? (?:values|elements|items|entries))|de-?duplicates?)\b/.test(
      text,
    );
  const isSaid =
    /\b(without (any )?duplicates|no duplicates|duplicates removed|de-?duplicated|duplicate-free)\b/.test(text) &&
    speaksOfResult(text, question.sentence.part.slot);
  const isNarrowed = /\bduplicate\w*( \w+)? (that|which|within|per|by|if|when|where)\b/.test(text);
  const isPartly = isNarrowed || /consecutive|adjacent|neighbou?r|\brows?\b|\bsorted (array|list|input)/.test(comment);
  return result && (isDone || isSaid) && !isPartly && !isUpToCaller(wording)
    ? [[termToken(result), keyword('distinct')]]
    : [];
};

/** "Turns a title into a lower-case slug with no leading or trailing dashes". */
export const shapedText: Idiom = ({ text, question: { scope, sentence } }) => {
  const { result } = scope;
  const isMade =
    speaksOfResult(text, sentence.part.slot) ||
    /^(turn|convert|make|create|build|generate|normali[sz]e|transform)s?\b/.test(text);
  if (result?.type.kind !== 'string' || !isMade) return [];
  const cases = [...text.matchAll(/\b(?:in|to|into|an?|the|^) ?(lower|upper)[- ]?cased?\b/g)].map(([, which]) => which);
  const isPartly =
    /\b(first|last|each|letters?|words?|characters?|only|from|of|rest|keys?|hex\w*)\b|lower.*upper|upper.*lower/.test(
      text,
    );
  const claims: Token[][] =
    cases.length === 1 && !isPartly
      ? [[termToken(result), keyword(cases[0] === 'lower' ? 'lowercase' : 'uppercase')]]
      : [];
  const [, ends = '', name = ''] =
    /\b(?:no|without(?: an?y?)?) ((?:leading|trailing)(?:(?: or | and |\/)trailing)?) (\w+)/.exec(text) ?? [];
  const mark = Object.hasOwn(marks, singular(name)) ? marks[singular(name)] : undefined;
  const tests = Object.entries({ leading: 'startswith', trailing: 'endswith' }).flatMap(([end, method]) => {
    const member = membersAfter(scope, result).find((each) => each.name.toLowerCase() === method);
    return mark && member && ends.includes(end)
      ? [[keyword('not'), { kind: 'member', member } as const, termToken(literal(mark))]]
      : [];
  });
  const [first, second] = tests;
  return first ? [...claims, [termToken(result), ...first, ...(second ? [keyword('and'), ...second] : [])]] : claims;
};
