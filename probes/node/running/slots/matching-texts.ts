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

/** A few short texts that a regular expression matches. Those that the simple reading gets wrong are dropped. */
export function textsMatching(pattern: string, flags: string): string[] {
  try {
    const expression = new RegExp(pattern, flags.replace(/[gy]/g, ''));
    const samples = [0, 1, 2, 3, 4, 5].map((turn) => new Sampler(pattern, turn).alternatives());
    const [first = '', second = ''] = samples;
    const otherCases = flags.includes('i') ? [first.toUpperCase(), first.toLowerCase()] : [];
    const texts = [...samples, `a${second}b${first}`, ...otherCases].filter(
      (text) => text.length < 80 && expression.test(text),
    );
    return [...new Set(texts)];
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
    return options[this.turn % options.length] ?? '';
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
      return fitting[this.turn % Math.max(1, fitting.length)] ?? '';
    }
    const [, code, escaped] = this.take(/^\\(?:[ux]([\da-fA-F]{4}|[\da-fA-F]{2})|(.))/) ?? [];
    if (code) return String.fromCharCode(Number.parseInt(code, 16));
    if (escaped) return classes[escaped] ?? escaped;
    const letter = this.take(/^[\s\S]/)?.[0] ?? '';
    return letter === '.' ? 'a' : letter === '^' || letter === '$' ? '' : letter;
  }

  private repeated(atom: string): string {
    const [, sign, least, most] = this.take(/^(?:([*+?])|\{(\d+),?(\d*)\})\??/) ?? [];
    if (least) return atom.repeat(Math.min(40, Number((this.turn % 2 === 1 && most) || least)));
    if (!sign) return atom;
    return atom.repeat(sign === '+' ? 1 + (this.turn % 2) : this.turn === 1 || this.turn === 5 ? 0 : 1);
  }

  private take(expected: RegExp): RegExpExecArray | null {
    const found = expected.exec(this.pattern.slice(this.at));
    this.at += found?.[0].length ?? 0;
    return found;
  }
}
