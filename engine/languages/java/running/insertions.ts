import MagicString from 'magic-string';

type Range = { startIndex: number; endIndex: number };

/** Edits to a text that keep every line where it is. Outer code is wrapped before what lies in it. */
export class Insertions {
  private readonly edited: MagicString;

  constructor(private readonly text: string) {
    this.edited = new MagicString(text);
  }

  wrap({ startIndex, endIndex }: Range, before: string, after = ''): void {
    this.edited.appendRight(startIndex, before).prependLeft(endIndex, after);
  }

  insert(at: number, code: string): void {
    this.edited.appendLeft(at, code);
  }

  /** The code goes on the first of the lines that it replaces. */
  replace({ startIndex, endIndex }: Range, code: string): void {
    const breaks = this.text.slice(startIndex, endIndex).replace(/[^\n]/g, '');
    if (startIndex === endIndex) this.insert(startIndex, code);
    else this.edited.update(startIndex, endIndex, code + breaks);
  }

  toString(): string {
    return this.edited.toString();
  }
}

/** The class in probes/java/hooks that marked code calls. */
export const trace = 'inquest.hooks.Trace';

const boxes: Record<string, string> = { int: 'Integer', char: 'Character' };

/** Hands a type to the probe. */
export function tokenFor(type: string): string {
  const boxed = boxes[type] ?? type.replace(/^[a-z]+$/, (name) => name.charAt(0).toUpperCase() + name.slice(1));
  return `new ${trace}.Of<${boxed}>() {}`;
}
