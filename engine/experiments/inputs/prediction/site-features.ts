import { isClosing, isName, isOpening, lineEnd, subTokens } from './code-tokens';
import { TokenWindow } from './token-window';
import type { ValueSite } from './value-site';

const placesRead = 8;

/**
 * What the network is told about a site, in training and in use alike: sub-tokens and tokens, each marked with
 * where it stands relative to the value. Changing them calls for `npm run bench -- train-values`.
 */
export function siteFeatures(site: ValueSite): string[] {
  const code = new TokenWindow(site);
  const found = new FeatureSet(code);
  const isCall = code.at(code.site + 1) === '(';
  if (isCall && site.kind !== 'return') return ['called'];

  const end = isCall ? code.partner(code.site + 1) : code.site;
  const start = code.chainStart(code.site);
  found.add(`kind ${site.kind}`);
  found.name(site.kind === 'return' ? 'call' : 'name', site.name);
  found.add(`${site.kind} ${site.name}`);
  found.add(`${site.kind} shape ${shapeOf(site.name)} ${code.at(end + 1) === '.'}`);
  found.surroundings(start, end);
  found.use('here', start, end);
  found.use('use', start, end);
  if (code.at(code.site - 1) === '.') found.receiver(site.name);
  if (isCall) found.callArguments('call', code.site);
  else found.otherUses(code.site, 2);
  found.destination(start, end);
  return [...found.features];
}

class FeatureSet {
  readonly features = new Set<string>();

  constructor(private readonly code: TokenWindow) {}

  add(feature: string): void {
    this.features.add(feature);
  }

  name(role: string, name: string): void {
    const parts = subTokens(name);
    const last = parts.at(-1) ?? '';
    this.add(`${role} ${parts.join('_')}`);
    this.add(`${role} shape ${shapeOf(name)}`);
    this.add(`${role} last ${last}`);
    this.add(`${role} ending ${last.slice(-3)}`);
    if (parts.length > 1) this.add(`${role} first ${parts[0]}`);
    for (const part of parts) this.add(`${role} part ${part}`);
  }

  surroundings(start: number, end: number): void {
    const { code } = this;
    const [previous, next] = [this.sort(start - 1), this.sort(end + 1)];
    const first = this.sort(code.statementStart(start));
    this.add(`before ${this.sort(start - 2)} ${previous}`);
    this.add(`after ${next} ${this.sort(end + 2)} ${this.sort(end + 3)}`);
    this.add(`statement ${first} ${previous} ${next}`);
    this.add(`-2 ${code.at(start - 2)}`);
    this.add(`+2 ${code.at(end + 2)}`);
    if (first !== 'if' && first !== 'elif') return;
    // A test that guards an error is seldom true.
    const body = this.sort(code.tokens.indexOf(lineEnd, end) + 1);
    this.add(`guards ${body} ${previous} ${next} ${this.sort(end + 2)}`);
  }

  /** How the expression from `start` to `end` is used: its operators, their other operands, and its bracket. */
  use(role: string, start: number, end: number): void {
    const { code } = this;
    const [previous, next] = [this.sort(start - 1), this.sort(end + 1)];
    this.add(`${role} ${previous} _ ${next}`);
    this.add(`${role} ${previous} _`);
    this.add(`${role} _ ${next}`);
    if (next === '.') this.add(`${role} .${code.at(end + 2)}`);
    if (next === '.') this.add(`${role} . ${shapeOf(code.at(end + 2))} ${code.at(end + 3) === '('}`);
    else if (next === '[') this.add(`${role} [ ${this.sort(end + 2)} ${this.sort(end + 3)}`);
    if (next === '[') this.add(`${role} [${code.at(end + 2)} ${this.sort(code.partner(end + 1) + 1) === '='}`);
    if (isBinary(next)) this.add(`${role} _ ${next} ${this.operand(code.chainEnd(end + 2))}`);
    if (isBinary(previous)) this.add(`${role} ${this.operand(start - 2)} ${previous} _`);
    if (previous === 'in') this.add(`${role} ${this.sort(start - 3)} ${this.sort(start - 2)} in`);
    const enclosure = next === ',' || isClosing(next) ? code.enclosure(start) : undefined;
    if (!enclosure) return;
    const { opening, owner, position } = enclosure;
    const whole = previous === ',' || isOpening(previous);
    this.add(`${role} in ${owner}${code.at(opening)} ${whole ? Math.min(position, 3) : previous}`);
    if (owner === 'isinstance' && position === 0) this.add(`${role} is ${code.at(code.chainEnd(end + 2))}`);
    if (owner === '' || code.at(opening) === '[') this.add(`${role} within ${this.sort(opening - 1)} ${previous}`);
  }

  receiver(name: string): void {
    const receiver = this.operand(this.code.site - 2);
    this.add(`on ${receiver}`);
    this.add(`on ${receiver} ${name}`);
    this.add(`on ${this.sort(this.code.site - 2)} ${shapeOf(receiver)} ${shapeOf(name)}`);
  }

  callArguments(role: string, callee: number): void {
    const { code } = this;
    const closing = code.partner(callee + 1);
    this.add(`${role} ${code.at(callee)}(${this.sort(callee + 2)}`);
    this.add(`${role} ${code.at(callee)} ${this.sort(closing - 2)} ${this.sort(closing - 1)})`);
    this.add(`${role} argument ${this.operand(closing - 1)}`);
  }

  /** What the rest of the window does with the name at `index`, and where its value last came from. */
  otherUses(index: number, depth: number): void {
    const { code } = this;
    let isDefined = false;
    for (const place of code.otherPlaces(index).slice(0, placesRead)) {
      const start = code.chainStart(place);
      this.use('use', start, place);
      if (place < index && !isDefined) isDefined = this.definition(start, place, depth);
      if (place < index && code.at(code.statementStart(place)) === 'if') {
        this.add(`tested ${this.sort(start - 1)} ${this.sort(place + 1)} ${this.sort(place + 2)}`);
      }
    }
  }

  /** A value that is assigned, passed by keyword or returned is also described by the name that it gets. */
  destination(start: number, end: number): void {
    const { code } = this;
    const next = code.at(end + 1);
    if (next !== lineEnd && next !== ',' && next !== 'or' && next !== 'if' && !isClosing(next)) return;
    if (code.at(start - 1) === 'return') {
      const header = code.tokens.lastIndexOf('def', start);
      if (header >= 0) this.name('returned by', code.at(header + 1));
      if (header >= 0) this.annotation('returns', code.partner(header + 2) + 1, '->');
    } else if (code.at(start - 1) === '=' && isName(code.at(start - 2))) {
      if (next === lineEnd && code.at(code.chainStart(start - 2) - 1) === ',') this.add('unpacked');
      else {
        this.name('target', code.at(start - 2));
        if (next === lineEnd) this.otherUses(start - 2, 0);
      }
    }
  }

  private definition(start: number, place: number, depth: number): boolean {
    const { code } = this;
    const enclosure = code.enclosure(start);
    const next = code.at(place + 1);
    if (enclosure?.owner === 'def') {
      this.add(`parameter ${Math.min(enclosure.position, 3)} ${this.sort(start - 1)} ${next}`);
      const sign = code.parameterEnd(place);
      if (code.at(sign) === '=') this.add(`default ${this.sort(sign + 1)}`);
      this.annotation('type', place + 1, ':');
    } else if (next === 'in' && (code.at(start - 1) === 'for' || code.at(start - 3) === 'for')) {
      this.add(`item ${code.at(start - 1)} ${this.operand(code.chainEnd(place + 2))}`);
    } else if (code.at(start - 1) === 'for') this.add(`first item ${this.operand(code.chainEnd(place + 4))}`);
    else if (code.at(start - 1) === 'import') this.add('imported');
    else if (code.at(start - 1) === 'def' || code.at(start - 1) === 'class') this.add('declared');
    else if (code.at(start - 1) === 'as') this.add(`as ${code.at(code.statementStart(start))}`);
    else if (enclosure) return false;
    else if (next === ':' && code.at(start - 1) === lineEnd) this.annotation('type', place + 1, ':');
    else if (next === '=' && code.at(start - 1) === ',') this.add(`piece ${this.operand(code.chainEnd(place + 2))}`);
    else if (next === '=' && depth > 0) this.source(place + 2, depth);
    else return false;
    return true;
  }

  private source(start: number, depth: number): void {
    const { code } = this;
    const end = code.chainEnd(start);
    this.add(`from ${this.operand(end)}`);
    this.add(`from ${this.sort(start)} ${this.sort(end)} ${this.sort(end + 1)}`);
    if (code.at(end + 1) !== lineEnd) this.add(`from _ ${code.at(end + 1)} ${this.sort(end + 2)}`);
    const callee = code.at(end) === ')' ? code.partner(end) - 1 : -1;
    if (isName(code.at(callee))) this.name('call', code.at(callee));
    else if (isName(code.at(end))) {
      this.name('copy', code.at(end));
      this.otherUses(end, depth - 1);
    }
  }

  private annotation(role: string, index: number, marker: string): void {
    const { code } = this;
    if (code.at(index) !== marker) return;
    let end = index + 1;
    while (code.at(end + 1) === '.') end += 2;
    const optional = code.at(end) === 'Optional';
    if (optional) end += code.at(end + 3) === '.' ? 4 : 2;
    this.add(`${role} ${code.at(end).toLowerCase()}`);
    this.add(`${role} shape ${shapeOf(code.at(end))} ${code.at(end + 1) === '['}`);
    if (optional || code.at(code.chainEnd(end) + 1) === '|') this.add(`${role} optional`);
  }

  /** The token itself, except that all names are alike. */
  private sort(index: number): string {
    const token = this.code.at(index);
    return isName(token) ? 'x' : token;
  }

  /** A short description of the expression that ends at `end`, such as `len()`, `[]` or `name`. */
  private operand(end: number): string {
    const { code } = this;
    if (!isClosing(code.at(end))) return code.at(end);
    const opening = code.partner(end);
    const owner = isName(code.at(opening - 1)) ? code.at(opening - 1) : opening + 1 === end ? 'empty' : '';
    return `${owner}${code.at(opening)}${code.at(end)}`;
  }
}

const binaryOperators = new Set('== != < > <= >= + - * / // % | & += -= = in is or and else'.split(' '));
const isBinary = (token: string): boolean => binaryOperators.has(token);

function shapeOf(name: string): string {
  if (name.startsWith('__')) return 'special';
  if (/^_?[A-Z]/.test(name)) return /[a-z]/.test(name) ? 'capitalised' : 'capitals';
  if (name.length <= 2) return 'short';
  return /[^su]s$/.test(name) ? 'plural' : 'plain';
}
