import { type Keyword, keyword, type Token, termToken } from '../../../grammar/tokens';
import type { Idiom } from './wording';

const units =
  /^\s*(characters?|chars?|elements?|items?|entries|results|rows|values|records)\b(?:\s+long)?(?!\s+(?:per|each|of each|from each|at a time))/;
const bounds: [RegExp, Keyword][] = [
  [
    /\b(?:at most|no (?:more|longer) than|never (?:more|longer) than|not longer than|up to|a maximum of|never exceeds?|not exceeding)\s/,
    '<=',
  ],
  [/\b(?:at least|no (?:fewer|less|shorter) than|never shorter than|a minimum of)\s/, '>='],
  [/\bexactly\s/, '=='],
];
const pieces = '(?:chunks|batches|groups|pages|slices|pieces|sub-?lists|sub-?arrays)';
const ofPieces = new RegExp(
  `\\b${pieces},? (?:each )?(?:of|with|having|containing|holding) (?:size |length )?$|` +
    `\\beach (?:chunk|batch|group|page) (?:has|holds|contains) $`,
);
const openingsOfWhole = [
  String.raw`(?:truncat|shorten|limit|clip|cut|trim|cap|pad|abbreviat)\w* .*\b(?:to|is|has|be)`,
  String.raw`(?:returns?|gets?|takes?)(?: (?:an?|the) (?:new )?\w+,? (?:of|with|containing))?`,
  String.raw`the (?:result|output|returned \w+) (?:is|has|contains|will be|will have)(?: always)?`,
].join('|');
/** What stands before the bound must make it one on the whole result. */
const ofWhole = new RegExp(`^(?:${openingsOfWhole})\\s*$`);
const ofReturned =
  /^(?:.*(?:,|\bwhich|\bthat)(?: (?:is|has))?|(?:an?|the) (?:\w+ ){1,2}(?:of|with|containing)|has|contains)?\s*$/;
const adds = /\b(ellipsis|suffix|append|plus|excluding|not counting|followed by|marker)|\.\.\.|…/;
const losesSome = /\b(drop|discard|overlap|pad|fill|ignor|skip|omit|slid|step|only)/;

/** "Truncates it to at most `max` characters", "chunks of at most `size` elements". */
export const boundedSize: Idiom = (wording) => {
  const { text, comment, question } = wording;
  const { result } = question.scope;
  return bounds.flatMap(([pattern, operator]): Token[][] => {
    const found = pattern.exec(text);
    const amount = found && wording.amountAt(found.index + found[0].length);
    const unit = amount && units.exec(text.slice(amount.end))?.[1];
    if (!result || !found || !amount || !unit) return [];
    const lead = text.slice(0, found.index).replace(/\s+/g, ' ').trimStart();
    const claim = [termToken(result), keyword('.size'), keyword(operator), ...amount.tokens];
    if (ofPieces.test(lead)) return operator === '<=' ? [[keyword('all-of'), ...claim]] : [];
    const isOfWhole = ofWhole.test(lead) || (question.sentence.part.slot === 'return' && ofReturned.test(lead));
    const fitsKind = result.type.kind === 'unknown' || (result.type.kind === 'string') === unit.startsWith('char');
    const isShortOfAll = adds.test(comment) && !/\b(including|includes|included|in total)\b/.test(comment);
    return isOfWhole && fitsKind && !isShortOfAll ? [claim] : [];
  });
};

/** "The same number of rows as `frame`". */
export const sameSize: Idiom = (wording) => {
  const { result } = wording.question.scope;
  const start = wording.after(
    /\bthe same (?:number of (?:rows|elements|items|entries|characters|values)|length|size) as\s/,
  );
  const other = start !== undefined && wording.parameterIn(start, wording.clauseEnd(start));
  if (!result || !other || !speaksOfResult(wording.text, wording.question.sentence.part.slot)) return [];
  return [[termToken(result), keyword('.size'), keyword('=='), termToken(other), keyword('.size')]];
};

/** "Has length `len(values) - window + 1`". */
export const statedSize: Idiom = (wording) => {
  const { text, question } = wording;
  const { result } = question.scope;
  const found = /\b(?:(?:has|have|of|with) (?:a )?length(?: of)?|(?:its|whose) length (?:is|equals|will be))\s/.exec(
    text,
  );
  const amount = found && wording.amountAt(found.index + found[0].length);
  if (!result || !found || !amount || wording.clauseEnd(amount.end - 1) > amount.end || text[amount.end] === '(')
    return [];
  // In "all subsequences of length n", the length is that of each.
  const isOfEach = /\b(\w+[^s\s]s|each|every|per)\b/.test(
    text.slice(0, found.index).replace(/\b(returns|creates|makes|builds|generates|is|has)\b/g, ''),
  );
  if (isOfEach || !speaksOfResult(text, question.sentence.part.slot)) return [];
  return [[termToken(result), keyword('.size'), keyword('=='), ...amount.tokens]];
};

/** "Splits `items` into chunks": nothing is lost. */
export const wholeInPieces: Idiom = (wording) => {
  const { result } = wording.question.scope;
  const found = new RegExp(
    `^((?:split|divide|partition|break|chunk|group)s? )(.{1,40}?) (?:up )?into (?:\\S+ +){0,2}${pieces}\\b`,
  ).exec(wording.text);
  const start = found?.[1]?.length ?? 0;
  const whole = found && wording.parameterIn(start, start + (found[2]?.length ?? 0));
  if (!result || !whole || whole.type.kind === 'string' || losesSome.test(wording.comment)) return [];
  return [[termToken(result), keyword('.total'), keyword('=='), termToken(whole), keyword('.size')]];
};

export const speaksOfResult = (text: string, slot: string): boolean =>
  !/\b(must|should|tuple|pair|each)\b/.test(text) &&
  (slot === 'return' || /^(returns?|the (result|output|returned))\b|\b(and returns?|returning)\b/.test(text));
