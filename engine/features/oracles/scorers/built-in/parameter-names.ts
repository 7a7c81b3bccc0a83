import { isContainer, type Term, type ValueKind } from '../../../../languages/oracle-tree';
import type { Question, Scope } from '../../grammar/scope';
import { nameWords, singular, type Word, wordsOf } from '../../reading/words';

/** The ways in which words can name a parameter, weakest first. The network learns how far to trust each. */
const namings = ['part', 'type', 'element', 'doc', 'head', 'spelled', 'name'] as const;
type Naming = (typeof namings)[number];

interface Mention {
  term: Term;
  naming: Naming;
  length: number;
}

interface Profile {
  term: Term;
  name: string;
  /** The words of its name, without digits. */
  parts: string[];
  typeWords: string[];
  /** The words of its description, from the first that is no article. */
  description: string[];
  /** How many of those make up the opening noun phrase. */
  phraseLength: number;
}

export const articles = new Set(['a', 'an', 'the']);
const endsPhrase = new Set(
  `a an the of to for in on at by from with as that which whose if when or and is are be must may can should not non
   used null none empty positive negative zero this into than between whether`.split(/\s+/),
);
export const handedIn = /^(given|specified|supplied|provided|passed)$/;
const picksPart =
  /^(first|last|second|absolute|total|current|resulting|minimum|maximum|other|same|next|previous|input)$/;
export const kindWords: Partial<Record<ValueKind, string[]>> = {
  array: ['array'],
  list: ['list', 'collection', 'sequence'],
  set: ['set', 'collection'],
  collection: ['collection'],
  map: ['map', 'mapping', 'dictionary'],
  string: ['string', 'text'],
  integer: ['integer', 'number'],
  real: ['number'],
};

const profiles = new WeakMap<Scope, Profile[]>();

function profilesOf(scope: Scope): Profile[] {
  const known =
    profiles.get(scope) ??
    scope.parameters.map((term): Profile => {
      const doc = scope.target.doc.find(({ slot, name }) => slot === 'param' && name === term.name);
      const words = wordsOf(doc?.text.slice(0, 80) ?? '').map(({ plain }) => singular(plain));
      const description = words.slice(articles.has(words[0] ?? '') ? 1 : 0);
      const end = description.findIndex((word) => endsPhrase.has(word) || !/^\p{L}+$/u.test(word));
      const { name, kind } = term.type;
      const typeWords = [
        name.toLowerCase(),
        ...nameWords(name).slice(-1),
        ...(kind === 'object' && /function|supplier|consumer|predicate|operator|callback/i.test(name)
          ? ['function']
          : []),
        ...(kindWords[name === 'Iterable' ? 'collection' : kind] ?? []),
        ...(kind === 'list' && scope.parameters.length === 1 && !scope.receiver ? ['array'] : []),
      ];
      return {
        term,
        name: term.name,
        parts: partsOf(term.name),
        typeWords: typeWords.filter((word) => word.length > 2 && !(kind === 'array' && word !== 'array')).map(singular),
        description,
        phraseLength: end < 0 ? description.length : end,
      };
    });
  profiles.set(scope, known);
  return known;
}

const partsOf = (name: string): string[] =>
  nameWords(name)
    .filter((part) => !/^\d/.test(part))
    .map(singular);

/** Gives, for a place in the sentence, the parameters that the longest run of words from there names best. */
export function parameterFinder({ scope, sentence, words }: Question): (at: number) => Mention[] {
  const { part } = sentence;
  const all = profilesOf(scope).map((profile, index) => {
    const name = part.inherited?.parameters[index] ?? profile.name;
    // A description does not mention the parameter that it describes.
    const isOwn =
      part.slot === 'param' && part.name === profile.name && sentence.text.startsWith(part.text.trim().slice(0, 8));
    return { ...profile, name, parts: partsOf(name), ...(isOwn && { description: [], phraseLength: 0 }) };
  });
  const gone = scope.target.doc.filter(
    ({ slot, name }) => slot === 'param' && !scope.parameters.some((each) => each.name === name),
  );
  return (at) => {
    if (gone.some(({ name }) => name === words[at]?.text)) return [];
    const direct = all.flatMap((profile) => mentionAt(profile, words, at) ?? []);
    const found = direct.length > 0 ? direct : all.flatMap((profile) => qualifiedMentionAt(profile, words, at) ?? []);
    const rank = ({ length, naming }: Mention) => length * namings.length + namings.indexOf(naming);
    const best = Math.max(...found.map(rank));
    return found.filter((mention) => rank(mention) === best);
  };
}

/** In "the given replacement node", a word that tells no parameter from another may stand before the name. */
function qualifiedMentionAt(profile: Profile, words: Word[], at: number): Mention | undefined {
  const { plain = '', value } = words[at] ?? {};
  const before = words[at - 1]?.plain ?? '';
  const isOwnWord = before === 'the' && profile.description.slice(0, 12).includes(singular(plain));
  if (!(isOwnWord || handedIn.test(before)) || !/^\p{L}{3,}$/u.test(plain) || value !== undefined) return undefined;
  if (endsPhrase.has(plain) || picksPart.test(plain)) return undefined;
  const head = mentionAt(profile, words, at + 1);
  return head && head.naming !== 'part' && head.naming !== 'element' ? { ...head, length: head.length + 1 } : undefined;
}

/** `max` stands for "maximum". */
const abbreviates = (part: string, word: string): boolean =>
  part === word || (part.length > 2 && word.startsWith(part) && word.length > part.length + 1 && !endsPhrase.has(word));

/** "If a is negative" and "a > b" speak of a parameter. "If a value is negative" does not. */
const standsAlone = (words: Word[], at: number): boolean =>
  /^(is|are|was|and|or|nor|has|does|must|should|may|can|contains|equals|exceeds|if|when|in|[^\p{L}\d"'].*|)$/u.test(
    words[at + 1]?.plain ?? '',
  ) && words[at + 1]?.value === undefined;

/** Writers put a word for its sort after a name, and call any container an array, a list or a collection. */
function isSortOf({ type }: Term, word: string): boolean {
  if (/^(array|list|collection|sequence|iterable)$/.test(word)) return isContainer(type) || type.kind === 'object';
  return /^(function|object|instance|reference)$/.test(word) && /^(object|function)$/.test(type.kind);
}

function mentionAt(profile: Profile, words: Word[], at: number): Mention | undefined {
  const { term, name, parts, typeWords, description, phraseLength } = profile;
  const inName = (word: string) => parts.some((part) => abbreviates(part, word));
  const run: string[] = [];
  let isExact = false;
  for (const [offset, { text, plain, isCode, value }] of words.slice(at, at + 6).entries()) {
    const word = singular(plain);
    if (value !== undefined || run.includes(word)) break;
    const isArticle = articles.has(plain) && !isCode && !standsAlone(words, at + offset);
    const isName = !isArticle && (text === name || (name.length > 1 && plain === name.toLowerCase()));
    const isLoose = !endsPhrase.has(word) || (offset > 0 && parts.includes(word));
    const isKnown =
      typeWords.includes(word) || (!isCode && (inName(word) || description.slice(0, phraseLength).includes(word)));
    const bridges =
      word === 'of' && offset === 1 && !isExact && inName(run[0] ?? '') && inName(singular(words[at + 2]?.plain ?? ''));
    // Writers call any container an array, a list or a collection.
    const isSuffix =
      offset > 0 && (isExact || inName(run.at(-1) ?? '') || isContainer(term.type)) && isSortOf(term, plain);
    if (!isName && !(isLoose && isKnown) && !bridges && !isSuffix) break;
    run.push(word);
    isExact ||= isName;
    if (isName && endsPhrase.has(word)) break;
  }
  const differs = description.findIndex((word, offset) => word !== singular(words[at + offset]?.plain ?? ''));
  let quoted = differs < 0 ? description.length : differs;
  while (
    quoted > 0 &&
    (endsPhrase.has(description[quoted - 1] ?? '') || !/^\p{L}/u.test(description[quoted - 1] ?? ''))
  )
    quoted--;
  if (quoted > Math.max(2, run.length) && phraseLength > 0) return { term, naming: 'doc', length: quoted };
  if (run.length === 0) return undefined;

  const last = run.at(-1) ?? '';
  const isWritten = (part: string) => run.some((word) => abbreviates(part, word));
  const isSingular = words[at + run.length - 1]?.plain === last && singular(name) !== name;
  const holdsElements = isContainer(term.type) || term.type.kind === 'unknown';
  const evidence: Record<Naming, boolean> = {
    element:
      holdsElements && isSingular && !typeWords.includes(last) && abbreviates(parts.at(-1) ?? '', last) && !isExact,
    name: isExact,
    spelled: parts.length > 0 && parts.every(isWritten),
    head: isWritten(parts.at(-1) ?? ''),
    doc: phraseLength > 0 && run.includes(description[phraseLength - 1] ?? ''),
    type: typeWords.includes(last),
    part: parts.some(isWritten),
  };
  const naming = (['element', ...namings.toReversed()] as const).find((each) => evidence[each]);
  return naming && { term, naming, length: run.length };
}
