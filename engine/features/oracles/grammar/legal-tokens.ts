import type { Term } from '../../../languages/oracle-tree';
import { nameWords, type Word } from '../reading/words';
import { type Draft, draftOf } from './parse-oracle';
import type { Question, Scope } from './scope';
import { keyword, keywords, literal, type Token, termToken } from './tokens';
import { membersAfter } from './typing';

/** Numbers that a sentence may mean without writing them: "positive", "a single element", "even". */
export const impliedNumbers = [0, 1, 2];

/** The tokens that may follow a draft. Whatever is built from them alone is well typed. */
export function legalTokens(question: Question, draft: Draft): Token[] {
  const members = new Set(draft.owners.flatMap((owner) => membersAfter(question.scope, owner)));
  const tokens = [...vocabularyOf(question), ...[...members].map((member): Token => ({ kind: 'member', member }))];
  return tokens.filter((token) => draftOf(question, [...draft.tokens, token]));
}

function vocabularyOf({ scope, words }: Question): Token[] {
  const values = new Set([...impliedNumbers, ...words.flatMap(({ value }) => value ?? [])]);
  const constants = words.flatMap((_, at) => constantAt(scope, words, at)?.term ?? []);
  const terms = [...scope.parameters, scope.receiver, scope.result, ...[...values].map(literal), ...constants];
  const types = new Set(words.flatMap((word) => typeNamed(scope, word) ?? []));
  const exceptions = new Set(words.map(({ text }) => text).filter((name) => scope.exceptions.has(name)));
  return [
    ...terms.flatMap((term) => (term ? [termToken(term)] : [])),
    ...groupsOf(scope).flatMap((group) =>
      (['or', 'and'] as const).map((join): Token => ({ kind: 'group', join, terms: group })),
    ),
    ...keywords.map(keyword),
    ...[...types].map((type): Token => ({ kind: 'type', type })),
    ...[...exceptions].map((name): Token => ({ kind: 'exception', name })),
  ];
}

/** The parameters that a sentence may speak of at once: all, or those alike in type or in name. */
function groupsOf({ parameters }: Scope): Term[][] {
  const traits = parameters.map(({ name, type }) => ['', `${type.nullable}`, type.kind, type.name, ...nameWords(name)]);
  const groups = traits.flat().map((trait) => parameters.filter((_, index) => traits[index]?.includes(trait)));
  const byNames = new Map(groups.map((group) => [group.map(({ name }) => name).join(), group]));
  return [...byNames.values()].filter((group) => group.length > 1);
}

export const typeNamed = (scope: Scope, { text, plain }: Word) =>
  scope.namedTypes.get(text) ??
  scope.contracts.typeCalled(plain) ??
  scope.contracts.typeCalled(plain.replace(/s$/, ''));

/** `LIMIT` of the function's own class, or `Integer.MAX_VALUE`. */
export function constantAt(scope: Scope, words: Word[], at: number): { term: Term; length: number } | undefined {
  const first = words[at]?.text ?? '';
  if (!/^\p{Lu}/u.test(first)) return undefined;
  const named = words[at + 1]?.text === '.' ? scope.namedTypes.get(first) : undefined;
  const [owner, name] = named ? [named, words[at + 2]?.text] : [scope.target.owner, first];
  const member = owner && scope.types.membersOf(owner).find((each) => each.name === name);
  if (!member?.isStatic || member.parameters) return undefined;
  return { term: { node: 'constant', name: `${owner?.text}.${name}`, type: member.type }, length: named ? 3 : 1 };
}

/** How a token is shown to a language model. */
export function spell(scope: Scope, token: Token): string {
  switch (token.kind) {
    case 'keyword':
      return token.word;
    case 'term': {
      const text = scope.notation.term(token.term);
      return token.term.node === 'parameter' ? `$${text}` : text;
    }
    case 'group':
      return `(${token.terms.map((term) => spell(scope, termToken(term))).join(` ${token.join} `)})`;
    case 'member': {
      const { name, parameters } = token.member;
      return `.${name}${parameters ? `(${parameters.map(() => '_').join(', ')})` : ''}`;
    }
    case 'type':
      return `instance of ${token.type.text}`;
    case 'exception':
      return `throws ${token.name}`;
  }
}
