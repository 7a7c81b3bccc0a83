import type { Member } from '../../../../languages/contracts';
import type { Term } from '../../../../languages/oracle-tree';
import type { Scope } from '../../grammar/scope';
import { membersAfter } from '../../grammar/typing';
import { nameWords, singular } from '../../reading/words';
import { articles } from './parameter-names';

export interface MemberMention {
  member: Member;
  length: number;
  /** What kind of member it is, and whether its name or its documentation matched. */
  label: string;
}

interface Phrase {
  member: Member;
  stems: string[];
  label: string;
}

const verbs = new Set(['is', 'has', 'can', 'get', 'are', 'was']);
const unsaid = new Set(
  'true false whether if iff otherwise return returns check checks test tests it this is are has'.split(' '),
);
/** The grammar has tokens of its own for these. */
const builtIn = /^(is_?[eE]mpty|size|length|contains|containsKey|equals)$/;
const mostDocWords = 3;

const stem = (word: string): string => singular(word).replace(/(?<=...)(ing|ed|e)$/, '');
const phrasesByMembers = new WeakMap<Member[], Map<string, Phrase[]>>();

function phrasesOf(member: Member): Phrase[] {
  const words = nameWords(member.name);
  const verb = words.length > 1 && verbs.has(words[0] ?? '') ? words.shift() : '';
  const kind = `${member.type.kind === 'boolean' ? 'flag' : 'value'}${member.parameters?.length ? '()' : ''}`;
  const phrases = [
    { member, stems: words.map(stem), label: `${kind}:${verb}` },
    ...(verb || words.length > 1 ? [{ member, stems: [stem(member.name.toLowerCase())], label: `${kind}:name` }] : []),
  ];
  // `numRows` is spoken as "the number of rows".
  if (kind === 'value' && /^(num|number)$/.test(words[0] ?? '') && words.length > 1)
    phrases.push({
      member,
      stems: ['number', 'of', ...words.slice(words[1] === 'of' ? 2 : 1)].map(stem),
      label: `${kind}:${verb}`,
    });
  if (kind !== 'flag') return phrases;
  const said = /\b(?:is|has)\b([^.,;]*)/.exec(member.doc.toLowerCase())?.[1] ?? '';
  for (const choice of /\b(not|no|and)\b/.test(said) ? [] : said.split(' or ').slice(0, 1)) {
    const stems = (choice.match(/\p{L}+/gu) ?? []).filter((word) => !articles.has(word) && !unsaid.has(word)).map(stem);
    if (stems.length <= mostDocWords && !said.includes(' or ')) phrases.push({ member, stems, label: 'flag:doc' });
  }
  return phrases;
}

/** The member of `owner` that the words from `at` spell, by its name or by what its documentation says of it. */
export function memberAt(
  scope: Scope,
  owner: Term,
  words: readonly { plain: string }[],
  at: number,
): MemberMention | undefined {
  const members = scope.types.membersOf(owner.type);
  if (members.length === 0) return undefined;
  let byFirstStem = phrasesByMembers.get(members);
  if (!byFirstStem) {
    byFirstStem = new Map();
    for (const phrase of members.filter(({ name }) => !builtIn.test(name)).flatMap(phrasesOf)) {
      const [first = ''] = phrase.stems;
      byFirstStem.set(first, [...(byFirstStem.get(first) ?? []), phrase]);
    }
    phrasesByMembers.set(members, byFirstStem);
  }
  let best: MemberMention | undefined;
  for (const { member, stems, label } of byFirstStem.get(stem(words[at]?.plain ?? '-')) ?? []) {
    let end = at;
    const isSpelled = stems.every((each) => {
      if (end > at && articles.has(words[end]?.plain ?? '')) end++;
      return stem(words[end++]?.plain ?? '') === each;
    });
    const isBetter = !best || end - at > best.length || (end - at === best.length && best.label === 'flag:doc');
    if (isSpelled && isBetter && membersAfter(scope, owner).includes(member))
      best = { member, length: end - at, label };
  }
  return best;
}
