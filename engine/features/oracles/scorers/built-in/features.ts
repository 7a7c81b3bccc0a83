import { isContainer, type ValueType } from '../../../../languages/oracle-tree';
import { predicateWords } from '../../grammar/tokens';
import type { Move, Progress, Reader } from './moves';

/** Training drops some of the `context` at random, and never the `core`. */
export interface Features {
  core: string[];
  context: string[];
}

const conditionals = new Set(['if', 'iff', 'when', 'whenever', 'unless', 'except', 'otherwise', 'provided']);
const tests = new Set<Move>([...predicateWords.filter((word) => word !== 'not'), 'type', 'member']);
const namingMoves = new Set<Move>([
  'name',
  'either',
  'both',
  'type',
  'exception',
  'member',
  'own-member',
  'member-of',
  'both-members',
]);
const [wordsAhead, wordsBehind] = [8, 5];

const classOf = (type: ValueType | undefined): string => {
  if (!type) return 'none';
  return isContainer(type) ? 'container' : type.kind === 'real' ? 'integer' : type.kind;
};

/** Describes a sentence, and each moment of reading it, to the network. */
export class Describer {
  /** A word that the network never saw is `?`, which has taught it caution. */
  private readonly words: string[];
  private readonly labels: string[];
  private readonly slot: string;

  constructor(
    private readonly reader: Reader,
    isKnown: (word: string) => boolean,
  ) {
    this.slot = reader.question.sentence.part.slot;
    this.labels = reader.phrases.map(({ label }) => label);
    this.words = reader.phrases.map(({ plain, label }) => {
      if (label === 'number') return /^(0|zero|1|one|-1)$/.test(plain) ? plain : '#';
      return isKnown(plain) ? plain : label ? '@' : '?';
    });
  }

  /** For the decision whether the sentence holds an oracle at all. */
  sentence(): Features {
    const { words, labels, slot } = this;
    const marked = words.map((word, at) => (labels[at]?.startsWith('name') ? '@' : word));
    const pairs = marked.map((word, at) => `${marked[at - 1] ?? '^'} ${word}`);
    return {
      core: [`gate ${slot}`, `gate result ${classOf(this.reader.question.scope.result?.type)}`],
      context: [...new Set([...words.map((word) => `${slot} has ${word}`), ...pairs.map((pair) => `has ${pair}`)])],
    };
  }

  /** What depends on the place in the sentence alone. */
  place(at: number): Features {
    const { reader, slot, words } = this;
    const { scope } = reader.question;
    const word = (offset: number) => this.word(at + offset);
    const label = (offset: number) => this.labels[at + offset] ?? '$';
    const phrase = reader.phrases[at];
    const rest = words.slice(at + 1);
    const core = [
      ...[-1, 0, 1, 2].flatMap((offset) => [`w${offset} ${word(offset)}`, `l${offset} ${label(offset)}`]),
      `slot ${slot} ${classOf((slot === 'param' ? reader.unsaid('it') : scope.result)?.type)}`,
      `names ${classOf(phrase?.terms[0]?.type)}${phrase?.type ? ' type' : ''}`,
      `own ${reader.ownMember(at)?.label ?? (scope.receiver ? '-' : 'static')}${reader.memberOf(at) ? ' of' : ''}`,
      `shared ${reader.bothMembers(at) !== undefined}`,
      `receiver ${classOf(scope.receiver?.type)}`,
      `joins ${rest.find((each) => each === 'or' || each === 'and' || each === 'nor')}`,
      `later ${rest.find((each) => conditionals.has(each))}`,
    ];
    const context = [
      ...[-3, -2, 3, 4].map((offset) => `w${offset} ${word(offset)}`),
      ...[-2, 3].map((offset) => `l${offset} ${label(offset)}`),
      ...[-1, 0, 1].map((offset) => `p${offset} ${word(offset)} ${word(offset + 1)}`),
      `in ${slot} ${word(0)}`,
      ...new Set(rest.slice(0, wordsAhead).map((each) => `ahead ${each}`)),
      ...new Set(words.slice(Math.max(0, at - wordsBehind), at).map((each) => `behind ${each}`)),
    ];
    return { core, context };
  }

  /** What depends on the oracle so far. */
  progress(progress: Progress): Features {
    const { at, draft, made, since, finished } = progress;
    const [last = '^', before = '^'] = [made.at(-1), made.at(-2)];
    const lastTest = made.findLastIndex((move) => tests.has(move));
    const passed = this.words.slice(since, at);
    const state = draft.tokens.length === 0 ? `closed ${finished.length > 0}` : draft.part;
    const core = [
      `last ${last}`,
      `gap ${last} ${Math.min(at - since, 2)}`,
      `state ${this.slot} ${state}`,
      `subject ${classOf(draft.subject?.type)} ${draft.subject?.node === 'this'}`,
      `test ${made[lastTest]} ${made[lastTest - 1] === 'not'}`,
      `opening ${made[0]} ${made[1]}`,
      `member ${this.reader.member(progress)?.label}`,
    ];
    const context = [
      `lasts ${before} ${last}`,
      `after ${last} ${this.word(at)}`,
      `after ${last} :${this.labels[at]}`,
      `passed ${passed.find((each) => conditionals.has(each))} ${passed.includes('?')}`,
    ];
    return { core, context };
  }

  /**
   * What training must have shown for a move to be trusted. A network answers even where it has seen nothing alike,
   * and real comments are full of such places.
   */
  precedents({ at, draft, made, since }: Progress, move: Move): string[] {
    const isOpen = draft.tokens.length > 0 || (this.slot === 'throws' && made.length === 0);
    const word = this.word(at);
    if (move === 'refuse' || (move === 'next' && !isOpen)) return [];
    if (move === 'next') {
      // "Null" may be left behind once it has been read, and "invalid" only where a formula follows.
      const wasRead = since === at && !namingMoves.has(made.at(-1) ?? 'name');
      return [`next ${word}${made.length === 0 ? ' (before)' : wasRead ? ' (read)' : ''}`];
    }
    const isNamed =
      namingMoves.has(move) ||
      move === 'end' ||
      move === 'else-opposite' ||
      (this.labels[at] !== '' && (!tests.has(move) || move === '=='));
    return [
      ...(isNamed ? [] : [`${move} at ${word}`]),
      `${move} after ${made.at(-1)} ${since === at}`,
      ...(isOpen || this.slot === 'throws'
        ? []
        : [`${move} opens ${this.slot} ${this.labels[at - 1] ? '@' : this.word(at - 1)}`]),
    ];
  }

  private word(at: number): string {
    return this.words[at] ?? (at < 0 ? '^' : '$');
  }
}
