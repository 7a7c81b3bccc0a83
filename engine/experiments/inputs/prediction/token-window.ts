import { codeTokens, isClosing, isName, isOpening, lineEnd, withoutLeadingString } from './code-tokens';
import { contextLength, type ValueSite } from './value-site';

/** The bracket that an expression stands in, the name before that bracket, and the expression's place in it. */
interface Enclosure {
  opening: number;
  owner: string;
  position: number;
}

/** The tokens round a site, with as much structure as brackets and dots give. No parser takes so broken a text. */
export class TokenWindow {
  readonly tokens: string[];
  /** The index of the site's own name. */
  readonly site: number;
  private readonly partners: number[];

  constructor({ name, before, after }: ValueSite) {
    const leading = codeTokens(withoutLeadingString(before.slice(-contextLength)));
    this.site = leading.length;
    this.tokens = leading.concat(codeTokens(name)[0] ?? '', codeTokens(after.slice(0, contextLength)));
    this.partners = new Array(this.tokens.length).fill(-1);
    const open: number[] = [];
    for (let i = 0; i < this.tokens.length; i++) {
      const token = this.at(i);
      if (isOpening(token)) open.push(i);
      const opening = isClosing(token) ? open.pop() : undefined;
      if (opening === undefined) continue;
      this.partners[opening] = i;
      this.partners[i] = opening;
    }
  }

  at(index: number): string {
    return index < 0 || index >= this.tokens.length ? lineEnd : (this.tokens[index] ?? lineEnd);
  }

  /** The matching bracket, or the window's edge if it lies outside. */
  partner(index: number): number {
    const partner = this.partners[index] ?? -1;
    return partner >= 0 ? partner : isOpening(this.at(index)) ? this.tokens.length - 1 : 0;
  }

  /** The first token of the chain, such as `a.b(c)[d].e`, that ends at `end`. */
  chainStart(end: number): number {
    let start = end;
    for (;;) {
      if (isClosing(this.at(start))) {
        start = this.partner(start);
        if (!isName(this.at(start - 1)) && !isClosing(this.at(start - 1))) return start;
        start--;
      } else if (this.at(start - 1) === '.') start -= 2;
      else return start;
    }
  }

  /** The last token of the chain that begins at `start`. */
  chainEnd(start: number): number {
    let end = isOpening(this.at(start)) ? this.partner(start) : start;
    for (;;) {
      const next = this.at(end + 1);
      if (next === '.') end += 2;
      else if (next === '(' || next === '[') end = this.partner(end + 1);
      else return end;
    }
  }

  enclosure(start: number): Enclosure | undefined {
    let position = 0;
    for (let i = start - 1; i >= 0 && this.at(i) !== lineEnd; i--) {
      const token = this.at(i);
      if (isClosing(token)) i = this.partner(i);
      else if (token === ',') position++;
      else if (isOpening(token)) {
        const owner = this.at(i - 2) === 'def' ? 'def' : isName(this.at(i - 1)) ? this.at(i - 1) : '';
        return { opening: i, owner, position };
      }
    }
    return undefined;
  }

  /** The token after a parameter and its type: the sign of its default, a comma or a closing bracket. */
  parameterEnd(start: number): number {
    let end = start;
    while (![',', '=', ')', lineEnd].includes(this.at(end)))
      end = (isOpening(this.at(end)) ? this.partner(end) : end) + 1;
    return end;
  }

  statementStart(index: number): number {
    return this.tokens.lastIndexOf(lineEnd, index) + 1;
  }

  /** The other places of the name at `index`, nearest first. An attribute is not the variable of the same name. */
  otherPlaces(index: number): number[] {
    const name = this.at(index);
    const isAttribute = this.at(index - 1) === '.';
    const places: number[] = [];
    for (let i = this.tokens.indexOf(name); i >= 0; i = this.tokens.indexOf(name, i + 1)) {
      if (i !== index && (this.at(i - 1) === '.') === isAttribute) places.push(i);
    }
    return places.sort((a, b) => Math.abs(a - index) - Math.abs(b - index));
  }
}
