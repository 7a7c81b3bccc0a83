import type { Term, ValueType } from '../../../../languages/oracle-tree';
import { constantAt, typeNamed } from '../../grammar/legal-tokens';
import type { Question } from '../../grammar/scope';
import { literal } from '../../grammar/tokens';
import { access, mayBeNumber, membersAfter } from '../../grammar/typing';
import { nameWords, singular, type Word } from '../../reading/words';
import { articles, handedIn, kindWords, parameterFinder } from './parameter-names';

/** A word, or a run of words that together name one thing, with what it may name. */
export interface Phrase {
  /** Of a run, its last word. */
  plain: string;
  at: number;
  /** How it names what it names. Empty if it names nothing. */
  label: string;
  /** More than one if it fits several parameters equally well. */
  terms: Term[];
  type?: ValueType;
  exception?: string;
}

const general = new Set(['argument', 'parameter', 'param', 'arg', 'input', 'value', 'object', 'operand']);
const typeWords = new Set([...Object.values(kindWords).flat(), 'iterable']);
const nullWords = new Set(['null', 'undefined']);

export function phrasesOf(question: Question): Phrase[] {
  const { scope, words, sentence } = question;
  const parametersAt = parameterFinder(question);
  const ownWords = ownWordsOf(question);
  const phrases: Phrase[] = [];
  for (let at = 0; at < words.length; ) {
    const word = words[at] as Word;
    const plain = singular(word.plain);
    const isAnyOne = general.has(plain) && !word.isCode && /^(either|any|both)$/.test(words[at - 1]?.plain ?? '');
    const mentions = parametersAt(at).filter(({ naming }) => !isAnyOne || naming !== 'doc');
    const constant = mentions[0]?.naming === 'name' ? undefined : constantAt(scope, words, at);
    const documented = mentions.filter(({ term }) => term.node === 'parameter' && term.name === sentence.part.name);
    let named: Pick<Phrase, 'label' | 'terms'> = { label: '', terms: [] };
    if (word.value !== undefined) named = { label: typeof word.value, terms: [literal(word.value)] };
    else if (constant) named = { label: 'constant', terms: [constant.term] };
    else if (mentions[0]) {
      const terms = (documented.length > 0 ? documented : mentions).map(({ term }) => term);
      named = { label: `${mentions[0].naming}${documented.length > 0 ? '-it' : ''}`, terms };
    } else if (general.has(plain) && !word.isCode) named = { label: 'general', terms: meant(question, at) };
    else if (isSoleGiven(question, at)) named = { label: 'general', terms: meant(question, at) };
    else if (typeWords.has(plain) && scope.parameters.length === 1 && scope.parameters[0]?.type.kind === 'unknown') {
      named = { label: 'untyped', terms: scope.parameters };
    }
    const field = named.terms.length === 1 ? fieldAt(question, named.terms[0] as Term, at) : undefined;
    if (field) named = { label: named.label, terms: [field] };
    const length = field ? 3 : (constant?.length ?? mentions[0]?.length ?? 1);
    const last = field ? 'x' : (words[at + length - 1]?.plain ?? '');
    const exception = scope.exceptions.has(word.text) ? word.text : undefined;
    const marks = [
      named.terms.length > 0 && named.label,
      named.terms.length > 1 && 'many',
      ownWords.has(plain) && length === 1 && 'own',
    ];
    phrases.push({
      // A parameter that is called `a` must not look like the article.
      plain: mentions.length > 0 && articles.has(last) ? 'x' : last,
      at: word.at,
      label: exception ? 'exception' : marks.filter(Boolean).join('+'),
      terms: named.terms,
      type: sentence.text.startsWith('[]', word.at + word.text.length) ? undefined : typeNamed(scope, word),
      exception,
    });
    at += length;
  }
  return phrases;
}

/** `options.step` names one value, as a parameter would. */
function fieldAt({ scope, words, sentence }: Question, owner: Term, at: number): Term | undefined {
  const path = `${owner.node === 'parameter' && owner.name}.${words[at + 2]?.text}`;
  if (!sentence.text.startsWith(path, words[at]?.at)) return undefined;
  const field = membersAfter(scope, owner).find(({ name, parameters }) => !parameters && name === words[at + 2]?.text);
  return field && access(scope, owner, field, []);
}

/** "The given factory is null" can mean only one thing where the function is given only one, whatever that is called. */
function isSoleGiven(question: Question, at: number): boolean {
  const { words, sentence } = question;
  const isWholeName = handedIn.test(words[at - 1]?.plain ?? '') && /^(is|are|was)$/.test(words[at + 1]?.plain ?? '');
  return isWholeName && sentence.part.slot !== 'param' && question.scope.parameters.length === 1;
}

/** The parameters that "any argument" can mean: only objects can be null, and only numbers negative. */
export function meant({ scope, words }: Question, from = 0): Term[] {
  const speaksOfNull = words.slice(from).some(({ plain }) => nullWords.has(plain));
  // "The input" is not the message or the label that comes with it.
  const isOne = /^(the|given)$/.test(words[from - 1]?.plain ?? '') && words[from]?.plain === 'input';
  const called = scope.parameters.filter(({ name }) => general.has(name));
  if (isOne && called.length === 1) return called;
  if (speaksOfNull) return scope.parameters.filter(({ type }) => type.nullable);
  const speaksOfSign = words.slice(from).some(({ plain }) => plain === 'negative' || plain === 'positive');
  return scope.parameters.filter(({ type }) => !speaksOfSign || mayBeNumber(type));
}

/** The words by which a comment speaks of the receiver. */
function ownWordsOf({ scope: { receiver } }: Question): Set<string> {
  if (!receiver) return new Set();
  const { name, kind } = receiver.type;
  return new Set([name.toLowerCase(), ...nameWords(name), ...(kindWords[kind] ?? [])].map(singular));
}
