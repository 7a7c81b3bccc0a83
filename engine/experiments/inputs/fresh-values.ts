import type { ValuePlan } from '../../languages/value-plans';
import type { Random } from './random';

const words = ['a', 'I', 'is', 'the', 'Hello', 'world', 'ABC', 'level', 'x1', '42', 'yes', 'Quiz', 'e'];
const alphabets = ['ab', 'abcdefghijklmnopqrstuvwxyz', 'aeiouyAEIOUbBzZ', '0123456789', '01', 'aB1 _-.,!/', 'a  '];

/** Makes values that no offer lists. The constants in the code are its raw material. */
export class FreshValues {
  private readonly numbers: number[];
  private readonly texts: string[];
  /** The values of one run share a style, so that lists have repeats and texts have something in common. */
  private style = { range: 0, text: 0, alphabet: '' };

  constructor(
    literals: ValuePlan[],
    private readonly random: Random,
  ) {
    this.numbers = literals.flatMap((each) => (each.kind === 'int' || each.kind === 'float' ? [each.value] : []));
    this.texts = literals.flatMap((each) => (each.kind === 'str' ? [each.value] : []));
    this.restyle();
  }

  restyle(): void {
    const { random } = this;
    const own = this.texts.filter((text) => text.length <= 12).join('');
    // Code that tests for one bracket, or one letter, leaves the other to its `else`.
    const others = [...'([{<'].flatMap((opening, at) => (own.includes(opening) ? ')]}>'.charAt(at) : [])).join('');
    const widened = own + (others || random.pick(['', 'a']));
    const alphabet = own && random.next() < 0.5 ? widened : random.pick(alphabets);
    this.style = { range: random.below(7), text: random.below(6), alphabet: alphabet ?? '' };
  }

  /** Another value of the same kind. What has no such other comes back as it is. */
  like(value: ValuePlan): ValuePlan {
    const { random } = this;
    switch (value.kind) {
      case 'int':
        return { kind: 'int', value: this.whole() };
      case 'float':
        return { kind: 'float', value: this.whole() + (random.pick([0, 0, 0.5, 0.25, 0.1, 0.75]) ?? 0) };
      case 'bool':
        return { kind: 'bool', value: random.next() < 0.5 };
      case 'str':
      case 'bytes':
        return { kind: value.kind, value: this.text() };
      case 'list':
      case 'set':
        return { kind: value.kind, length: random.pick([1, 2, 3, 3, 4, 4, 5, 6, 8]) ?? 0 };
      case 'dict':
        return value.moreKeys ? { ...value, moreKeys: 1 + random.below(4) } : value;
      default:
        return value;
    }
  }

  /** A whole number that is often one of the code's own, or next to it. */
  telling(): number {
    return this.whole(0.6);
  }

  letter(): string {
    return this.random.pick([...this.style.alphabet]) ?? 'a';
  }

  private whole(shareOfOwn = 0.15): number {
    const { random } = this;
    const near = random.next() < shareOfOwn ? random.pick(this.numbers) : undefined;
    if (near !== undefined && Math.abs(near) < 1e6) return Math.round(near) + random.below(3) - 1;
    const [least = 0, most = 3] =
      [
        [0, 3],
        [1, 9],
        [-4, 4],
        [1, 30],
        [-30, 30],
        [1, 200],
        [0, 12],
      ][this.style.range] ?? [];
    return least + random.below(most - least + 1);
  }

  private text(): string {
    const { random, style } = this;
    const some = (most: number, make: () => string | undefined) => Array.from({ length: 1 + random.below(most) }, make);
    const letters = () => some(8, () => this.letter()).join('');
    const piece = () => random.pick(this.texts.length > 0 && random.next() < 0.6 ? this.texts : words);
    if (style.text === 0) return some(5, piece).join(' ');
    if (style.text === 1) return some(4, piece).join('');
    if (style.text === 2) return some(3, letters).join(random.next() < 0.6 ? ' ' : piece());
    return letters();
  }
}

/** The value of the same kind that counts as false, if there is one. */
export function emptyLike(value: ValuePlan): ValuePlan | undefined {
  if ('length' in value) return { ...value, length: 0 };
  if (value.kind === 'dict') return { kind: 'dict', keys: [] };
  if (value.kind === 'int' || value.kind === 'float') return { ...value, value: 0 };
  if (value.kind === 'str' || value.kind === 'bytes') return { ...value, value: '' };
  return value.kind === 'bool' ? { ...value, value: false } : undefined;
}
