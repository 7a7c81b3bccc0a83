import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Random } from '../../../engine/experiments/inputs/random';

/** Keeps a chosen option from running into the name of a rule beside it. */
const seam = '\0';

/** The notation of the files in `wording/`, which its README.md explains. */
export class Templates {
  private readonly rules = new Map<string, { weight: number; text: string }[]>();
  /** Every word that a template spells out. */
  readonly words = new Set<string>();

  private telling: string[] | undefined;

  constructor(folder = join(import.meta.dirname, '..', 'wording')) {
    for (const file of readdirSync(folder).filter((name) => name.endsWith('.txt'))) {
      let choices: { weight: number; text: string }[] = [];
      for (const line of readFileSync(join(folder, file), 'utf8').split(/\r?\n/)) {
        const [, weight = '1', text = ''] = /^ +(?:([\d.]+)\* )?(.*)$/.exec(line) ?? [];
        if (/^[\w-]+:$/.test(line)) {
          choices = [];
          this.rules.set(line.slice(0, -1), choices);
        } else if (text !== '') choices.push({ weight: Number(weight), text });
        for (const word of text.replace(/\{[^}]*\}|[@$][\w-]+/g, ' ').match(/[a-z]+/gi) ?? [])
          this.words.add(word.toLowerCase());
      }
    }
  }

  /** Any word of the wording but the rule `filler`, whose words change no meaning. */
  anyWord(random: Random): string {
    this.telling ??= [...this.words].filter(
      (word) => !this.rules.get('filler')?.some(({ text }) => text.split(' ').includes(word)),
    );
    return this.telling[random.below(this.telling.length)] ?? '';
  }

  /** Leaves the moves in their braces. `fill` gives the template for a `$slot`. */
  expand(template: string, random: Random, fill: (slot: string) => string): string {
    let text = template;
    const innermost = /(?<!\\)\[((?:[^[\]\\]|\\.)*)\]/;
    for (let found = innermost.exec(text); found; found = innermost.exec(text)) {
      const options = (found[1] ?? '').split(/(?<!\\)\|/);
      const chosen = `${seam}${options[random.below(options.length)]}${seam}`;
      text = text.slice(0, found.index) + chosen + text.slice(found.index + found[0].length);
    }
    return text
      .replace(/([@$])([a-z]+(?:-[a-z]+)*)/g, (_, sign: string, name: string) => {
        const inner = sign === '$' ? fill(name) : random.pick(this.rules.get(name) ?? [], ({ weight }) => weight)?.text;
        if (inner === undefined)
          throw new Error(`The wording has no rule called ${name}. Add it, or correct the name.`);
        return this.expand(inner, random, fill);
      })
      .replaceAll(seam, '');
  }
}
