import { runInNewContext } from 'node:vm';
import type { Pattern } from './slots';

const classes: Record<string, string> = {
  d: '1',
  D: 'a',
  w: 'a',
  W: '-',
  s: ' ',
  S: 'a',
  n: '\n',
  t: '\t',
  r: '\r',
  b: '',
  B: '',
};
const tried = ['a', 'A', '1', ' ', '-', '.', '/', '_', '\n', 'é'];

const usualTurns = 6;
const turnsToTellApart = 24;
const mostTelling = 6;
/** A pattern can take years over a text that nearly fits. */
const patienceMilliseconds = 2000;

/** A few short texts that a regular expression matches. Those that the simple reading gets wrong are dropped. */
export function textsMatching(pattern: Pattern): string[] {
  const texts = samplesOf(pattern, usualTurns);
  const [first = '', second = ''] = texts;
  const otherCases = pattern.flags.includes('i') ? [first.toUpperCase(), first.toLowerCase()] : [];
  const tried = [...new Set([...texts, `a${second}b${first}`, ...otherCases])];
  const found = matches(pattern, tried);
  return tried.filter((_, at) => found[at] && found[at] !== '[]');
}

/** The shortest texts in which one regular expression finds something else than another does. */
export function textsTellingApart(first: Pattern, second: Pattern): string[] {
  const samples = [...new Set([first, second].flatMap((each) => samplesOf(each, turnsToTellApart)))];
  const tried = [...new Set([...samples, ...samples.slice(0, 12).flatMap(nearMisses)])];
  const [before = [], after = []] = [first, second].map((each) => matches(each, tried));
  const telling = tried.filter((_, at) => before[at] && after[at] && before[at] !== after[at]);
  // Code may ask only whether there is a match, or only whether it is the whole text.
  const kindOf = (text: string) =>
    [before, after]
      .map((all) => all[tried.indexOf(text)])
      .map((found) => [found === '[]', found?.startsWith(`[[0,${JSON.stringify(text)}`)])
      .join();
  const ranks = new Map<string, number>();
  const ranked = telling
    .toSorted((a, b) => Number(!a) - Number(!b) || a.length - b.length)
    .map((text) => {
      const kind = kindOf(text);
      ranks.set(kind, (ranks.get(kind) ?? -1) + 1);
      return { text, rank: ranks.get(kind) ?? 0 };
    });
  return ranked
    .sort((a, b) => a.rank - b.rank)
    .slice(0, mostTelling)
    .map(({ text }) => text);
}

const nearMisses = (text: string): string[] => [
  text.toUpperCase(),
  text.toLowerCase(),
  text + text,
  `${text} ${text}`,
  ...tried.flatMap((letter) => [letter + text, text + letter]),
  ...[...text]
    .slice(0, 24)
    .flatMap((own, at, all) => ['', own + own, ...tried].map((other) => all.with(at, other).join(''))),
];

function samplesOf({ source }: Pattern, turns: number): string[] {
  try {
    return Array.from({ length: turns }, (_, turn) => new Sampler(source, turn).alternatives()).filter(
      ({ length }) => length < 80,
    );
  } catch {
    return [];
  }
}

/** For each text, all that the pattern finds in it. Nothing for a pattern that is invalid or too slow. */
function matches({ source, flags }: Pattern, texts: string[]): string[] {
  const find = () => {
    const expression = new RegExp(source, `${flags.replace(/[gy]/g, '')}g`);
    return texts.map((text) => JSON.stringify([...text.matchAll(expression)].map((each) => [each.index, ...each])));
  };
  try {
    return runInNewContext('find()', { find }, { timeout: patienceMilliseconds });
  } catch {
    return [];
  }
}

class Sampler {
  private at = 0;

  /** `turn` picks among alternatives, and says how often an optional part is repeated. */
  constructor(
    private readonly pattern: string,
    private readonly turn: number,
  ) {}

  alternatives(): string {
    const options = [''];
    while (this.at < this.pattern.length && !this.take(/^\)/)) {
      if (this.take(/^\|/)) options.push('');
      else options[options.length - 1] += this.repeated(this.atom());
    }
    return options[this.choose(options.length)] ?? '';
  }

  private atom(): string {
    const group = this.take(/^\((\?(<\w+>|<?[=!]|:))?/);
    if (group) {
      const inside = this.alternatives();
      return /[=!]$/.test(group[0]) ? '' : inside;
    }
    const members = this.take(/^\[(?:\\.|[^\]\\])*\]/)?.[0];
    if (members) {
      const expression = new RegExp(members);
      const fitting = [...tried, ...members.slice(1, -1)].filter((letter) => expression.test(letter));
      return fitting[this.choose(Math.max(1, fitting.length))] ?? '';
    }
    const [, code, escaped] = this.take(/^\\(?:[ux]([\da-fA-F]{4}|[\da-fA-F]{2})|(.))/) ?? [];
    if (code) return String.fromCharCode(Number.parseInt(code, 16));
    if (escaped) return classes[escaped] ?? escaped;
    const letter = this.take(/^[\s\S]/)?.[0] ?? '';
    return letter === '.' ? 'a' : letter === '^' || letter === '$' ? '' : letter;
  }

  private repeated(atom: string): string {
    const [, sign, least, most] = this.take(/^(?:([*+?])|\{(\d+),?(\d*)\})\??/) ?? [];
    if (least) return atom.repeat(Math.min(40, Number((this.choose(2) === 1 && most) || least)));
    if (!sign) return atom;
    if (sign !== '?' && this.turn >= usualTurns) return atom.repeat(Number(sign === '+') + this.choose(3));
    return atom.repeat(sign === '+' ? 1 + this.choose(2) : this.choose(4) === 1 ? 0 : 1);
  }

  /** The first turns choose alike throughout, and later ones mix their choices. */
  private choose(count: number): number {
    const mixed = Math.imul(this.turn * 31 + this.at, 0x9e3779b1) >>> 16;
    return (this.turn < usualTurns ? this.turn : mixed) % count;
  }

  private take(expected: RegExp): RegExpExecArray | null {
    const found = expected.exec(this.pattern.slice(this.at));
    this.at += found?.[0].length ?? 0;
    return found;
  }
}
