import type { Member } from '../../../languages/contracts';
import { type Arithmetic, partsOf, type Term } from '../../../languages/oracle-tree';
import type { Scope } from './scope';
import { must, type TokenStream } from './token-stream';
import { arithmetic } from './tokens';
import { absoluteOf, access, calculate, elementOf, fits, mayBeNumber, membersAfter, sizeOf, totalOf } from './typing';

/**
 *     term  = chain { operator chain }
 *     chain = [ "size-of" | "abs-of" ] name { ".size" | ".total" | member { chain } }
 */
export class TermParser {
  constructor(
    private readonly scope: Scope,
    private readonly tokens: TokenStream,
  ) {}

  /** `accepts` lets a name be refused at once, if nothing that may follow it could make it fit. */
  term(accepts: (term: Term) => boolean = () => true): Term {
    let sum: { left: Term; operator: Arithmetic } | undefined;
    let term = this.chain((each) => accepts(each) || (each.node !== 'literal' && mayBeNumber(each.type)));
    for (let operator = this.tokens.take(...arithmetic); operator; operator = this.tokens.take(...arithmetic)) {
      const isAdding = operator === '+' || operator === '-';
      // Languages rank the bitwise operators differently, so those stand alone.
      must(
        calculate(operator, term, term) &&
          (isAdding || '*/%'.includes(operator) || (!sum && term.node !== 'arithmetic')),
      );
      must(term.node !== 'arithmetic' || '*/%'.includes(term.operator));
      const right = this.chain(({ type }) => mayBeNumber(type));
      if (!isAdding) term = must(calculate(operator, term, right));
      else [sum, term] = [{ left: sum ? must(calculate(sum.operator, sum.left, term)) : term, operator }, right];
    }
    return sum ? must(calculate(sum.operator, sum.left, term)) : term;
  }

  /** The subject of `some-of` or `all-of`. A `.size` after it is that of each element. */
  container(): Term {
    return this.chain((term) => elementOf(term) !== undefined, false);
  }

  argumentsOf({ parameters = [] }: Member): Term[] {
    return parameters.map((type) => this.chain((term) => fits(this.scope, term, type)));
  }

  private chain(accepts: (term: Term) => boolean, takesSize = true): Term {
    const { scope, tokens } = this;
    const prefix = tokens.take('size-of', 'abs-of');
    const isMeasured = prefix === 'size-of';
    const first = tokens.next();
    let term = must(first.kind === 'term' && first.term);
    must(term.node !== 'result' || tokens.place.part === 'claim' || tokens.place.part === 'alternative');
    for (;;) {
      must((!isMeasured && accepts(term)) || sizeOf(scope, term) !== undefined || membersAfter(scope, term).length > 0);
      tokens.place.owners = [term];
      const token = tokens.peek();
      if (takesSize && tokens.take('.size')) term = must(sizeOf(scope, term));
      else if (tokens.take('.total')) term = must(totalOf(term));
      else if (token.kind === 'member' && token.member.type.kind !== 'boolean') {
        must(membersAfter(scope, term).includes(token.member));
        tokens.next();
        term = must(access(scope, term, token.member, this.argumentsOf(token.member)));
      } else if (prefix === 'abs-of') return must(absoluteOf(term));
      else return isMeasured ? must(sizeOf(scope, term)) : term;
    }
  }
}

export const mentionsResult = (part: Parameters<typeof partsOf>[0]): boolean =>
  partsOf(part).some(({ node }) => node === 'result');
