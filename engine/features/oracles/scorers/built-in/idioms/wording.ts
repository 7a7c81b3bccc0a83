import type { Term } from '../../../../../languages/oracle-tree';
import type { Question } from '../../../grammar/scope';
import { arithmetic, keyword, type Token, termToken } from '../../../grammar/tokens';
import { type Phrase, phrasesOf } from '../phrases';

/** Gives the tokens of each promise of its kind that a sentence makes, less the `end`. The grammar checks their types. */
export type Idiom = (wording: Wording) => Token[][];

/** A sentence as a text to be matched, in which each place can be asked what it names. */
export class Wording {
  /** In lower case, with spaces for the marks of code, so that offsets are those of the sentence. */
  readonly text: string;
  /** All of the function's comment, in lower case. */
  readonly comment: string;
  private known: Phrase[] | undefined;

  constructor(readonly question: Question) {
    this.text = question.sentence.text.toLowerCase().replaceAll('`', ' ');
    this.comment = question.scope.target.doc.map(({ text }) => text.toLowerCase()).join(' ');
  }

  /** The offset after the first match. */
  after(pattern: RegExp): number | undefined {
    const found = pattern.exec(this.text);
    return found ? found.index + found[0].length : undefined;
  }

  phrases(start = 0, end = Number.POSITIVE_INFINITY): Phrase[] {
    this.known ??= phrasesOf(this.question);
    return this.known.filter(({ at }) => start <= at && at < end);
  }

  /** The one parameter that the words between two offsets name, with nothing beside it but "the given" or the like. */
  parameterIn(start: number, end?: number): Term | undefined {
    const phrases = this.phrases(start, end).filter(({ plain, label }) => label !== '' || !fillers.test(plain));
    const terms = new Set(phrases.flatMap((phrase) => (phrase.terms.length === 1 ? phrase.terms : [])));
    const [only] = terms;
    return terms.size === 1 && only?.node === 'parameter' && phrases.every(({ label }) => label) ? only : undefined;
  }

  /** The offset at which the clause ends that goes on at `start`. */
  clauseEnd(start: number): number {
    const found = /[,;:(]|\.(?:\s|$)|\s(?:and|but|with|where|which|in|so|containing)\s|$/.exec(this.text.slice(start));
    return start + (found?.index ?? 0);
  }

  /** A number, a name or a sum such as `len(values) - window + 1`, and the offset of what follows it. */
  amountAt(start: number): { tokens: Token[]; end: number } | undefined {
    const phrases = this.phrases(start);
    const tokens: Token[] = [];
    for (let at = 0; ; ) {
      const isMeasured = /^(len|length|size)$/.test(phrases[at]?.plain ?? '') && phrases[at + 1]?.plain === '(';
      const { terms = [], label = '' } = phrases[isMeasured ? at + 2 : at] ?? {};
      const [term] = terms;
      if (!term || terms.length > 1 || !/^(name|number|constant|spelled)/.test(label)) return undefined;
      if (isMeasured && phrases[at + 3]?.plain !== ')') return undefined;
      at += isMeasured ? 4 : 1;
      const hasSize = phrases[at]?.plain === '.' && /^(length|size)$/.test(phrases[at + 1]?.plain ?? '');
      tokens.push(termToken(term), ...(isMeasured || hasSize ? [keyword('.size')] : []));
      at += hasSize ? 2 : 0;
      const operator = arithmetic.slice(0, 3).find((each) => each === phrases[at]?.plain);
      if (!operator) return { tokens, end: phrases[at]?.at ?? this.text.length };
      tokens.push(keyword(operator));
      at++;
    }
  }
}

const fillers =
  /^(the|its|any|either|of|given|original|provided|specified|passed|in|source|itself|input|caller|'s|array|list|dataframe|frame|dict|data)$/;
