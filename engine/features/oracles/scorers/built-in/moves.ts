import { isContainer, type Term } from '../../../../languages/oracle-tree';
import { impliedNumbers } from '../../grammar/legal-tokens';
import { type Draft, draftOf } from '../../grammar/parse-oracle';
import type { Question } from '../../grammar/scope';
import { keyword, keywords, literal, type Token, termToken } from '../../grammar/tokens';
import { type MemberMention, memberAt } from './member-names';
import { articles } from './parameter-names';
import { meant, type Phrase, phrasesOf } from './phrases';

/**
 * What the network chooses among, at each word. `next` passes over the word, and `refuse` gives up. Each other move
 * stands for a token: a keyword, what the word names, or what the sentence leaves unsaid.
 */
export const moves = [
  'next',
  'refuse',
  'name',
  'either',
  'both',
  'type',
  'exception',
  'member',
  'own-member',
  'member-of',
  'both-members',
  'it',
  'only',
  'container',
  'containers',
  'implied',
  'this',
  'result',
  '0',
  '1',
  '2',
  ...keywords,
] as const;
export type Move = (typeof moves)[number];

/** How far a sentence has been read. */
export interface Progress {
  at: number;
  draft: Draft;
  /** The moves so far, less each `next`. */
  made: readonly Move[];
  /** Where the reading stood after the last of them. */
  since: number;
  finished: readonly Draft[];
}

interface Step {
  tokens: Token[];
  /** How many phrases it uses up. */
  length: number;
}

/** Reads one sentence from left to right. It allows only the moves whose tokens the grammar allows. */
export class Reader {
  readonly phrases: Phrase[];
  readonly start: Progress;

  constructor(readonly question: Question) {
    this.phrases = phrasesOf(question);
    this.start = { at: 0, draft: draftOf(question, []) as Draft, made: [], since: 0, finished: [] };
  }

  isDone({ at }: Progress): boolean {
    return at > this.phrases.length;
  }

  /** Undefined if the move is not legal here. */
  apply(progress: Progress, move: Move): Progress | undefined {
    const { at, draft, finished } = progress;
    const isOpen = draft.tokens.length > 0;
    if (move === 'next') return at === this.phrases.length && isOpen ? undefined : { ...progress, at: at + 1 };
    // Words that cannot be read spoil the oracle that they are in. Between oracles, they may qualify the earlier ones.
    if (move === 'refuse') return { ...progress, at: this.phrases.length + 1, finished: isOpen ? finished : [] };
    const step = this.stepOf(progress, move);
    const next = step && draftOf(this.question, [...draft.tokens, ...step.tokens]);
    if (!step || !next) return undefined;
    const moved = { at: at + step.length, since: at + step.length, made: [...progress.made, move] };
    return next.oracle
      ? { ...moved, draft: this.start.draft, finished: [...finished, next] }
      : { ...moved, draft: next, finished };
  }

  member({ draft: { owners }, at }: Progress): MemberMention | undefined {
    return owners[0] && memberAt(this.question.scope, owners[0], this.phrases, at);
  }

  ownMember(at: number): MemberMention | undefined {
    const { scope } = this.question;
    return scope.receiver && memberAt(scope, scope.receiver, this.phrases, at);
  }

  /** "The width of the image" names the member before its owner. */
  memberOf(at: number): Step | undefined {
    const of = this.phrases.findIndex(({ plain }, index) => index > at && plain === 'of');
    if (of < 0 || of > at + 3) return undefined;
    const ownerAt = articles.has(this.phrases[of + 1]?.plain ?? '') && !this.phrases[of + 1]?.label ? of + 2 : of + 1;
    const owner = sole(this.phrases[ownerAt]?.terms ?? []);
    const found = owner && memberAt(this.question.scope, owner, this.phrases, at);
    if (!owner || found?.length !== of - at) return undefined;
    return { tokens: [termToken(owner), { kind: 'member', member: found.member }], length: ownerAt + 1 - at };
  }

  /** "The dimensions differ" speaks of the two arguments that have one, or of the only such and the instance. */
  bothMembers(at: number): Step | undefined {
    const { scope } = this.question;
    const having = (owners: (Term | undefined)[]) =>
      owners.flatMap((owner) => {
        const found = owner && memberAt(scope, owner, this.phrases, at);
        return owner && found?.label.startsWith('value:') ? [{ owner, ...found }] : [];
      });
    const given = having(scope.parameters);
    const pair = given.length === 1 ? [...having([scope.receiver]), ...given] : given;
    const [one, other] = pair.map(({ owner, member }): Token[] => [termToken(owner), { kind: 'member', member }]);
    return one && other && pair.length === 2
      ? { tokens: [...one, keyword('and'), ...other], length: pair[0]?.length ?? 1 }
      : undefined;
  }

  /** What a sentence may be about without naming it. */
  unsaid(move: Move): Term | undefined {
    const { parameters, receiver, result } = this.question.scope;
    const { slot, name } = this.question.sentence.part;
    switch (move) {
      case 'it':
        return parameters.find((each) => slot === 'param' && each.name === name);
      case 'only':
        return sole(meant(this.question));
      case 'container':
        return sole(this.containers());
      case 'implied':
        return sole(receiver ? [receiver, ...parameters] : parameters);
      case 'this':
        return receiver;
      case 'result':
        return result;
      default:
        return impliedNumbers.map(literal).find((_, index) => move === `${impliedNumbers[index]}`);
    }
  }

  private containers(): Term[] {
    return this.question.scope.parameters.filter(({ type }) => isContainer(type) || type.kind === 'unknown');
  }

  private stepOf(progress: Progress, move: Move): Step | undefined {
    const { terms = [], type, exception } = this.phrases[progress.at] ?? {};
    const only = sole(terms);
    const step = (length: number, ...tokens: Token[]): Step => ({ tokens, length });
    switch (move) {
      case 'name':
        return only && step(1, termToken(only));
      case 'either':
      case 'both':
        if (terms.length < 2) return undefined;
        return step(1, { kind: 'group', join: move === 'either' ? 'or' : 'and', terms });
      case 'containers':
        return this.containers().length === 2
          ? step(0, { kind: 'group', join: 'and', terms: this.containers() })
          : undefined;
      case 'type':
        return type && step(1, { kind: 'type', type });
      case 'exception':
        return exception ? step(1, { kind: 'exception', name: exception }) : undefined;
      case 'member': {
        const found = this.member(progress);
        return found && step(found.length, { kind: 'member', member: found.member });
      }
      case 'own-member': {
        const [found, receiver] = [this.ownMember(progress.at), this.unsaid('this')];
        return found && receiver && step(found.length, termToken(receiver), { kind: 'member', member: found.member });
      }
      case 'both-members':
        return this.bothMembers(progress.at);
      case 'member-of':
        return this.memberOf(progress.at);
      default: {
        const word = keywords.find((each) => each === move);
        const term = word ? undefined : this.unsaid(move);
        return word ? step(0, keyword(word)) : term && step(0, termToken(term));
      }
    }
  }
}

const sole = (terms: readonly Term[]): Term | undefined => (terms.length === 1 ? terms[0] : undefined);
