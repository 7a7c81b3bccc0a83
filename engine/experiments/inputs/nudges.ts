import type { Choice } from '../../languages/observations';
import type { RunPlan } from '../../languages/value-plans';
import type { FreshValues } from './fresh-values';
import type { Random } from './random';
import type { ValueTree } from './value-tree';

type Values = RunPlan['values'];

const longestText = 60;
/** Near equivalents, such as `lower` and `casefold`, part ways on these. */
const unusualLetters = ['é', 'ß', '²', '😀', '\t', '\n'];

/** Changes one input a little and keeps its form. A new value would seldom get past the code's checks, or match another. */
export class Nudges {
  constructor(
    private readonly fresh: FreshValues,
    private readonly random: Random,
  ) {}

  /** `weigh` says how much a choice matters. False if none can be nudged. */
  apply(choices: Choice[], tree: ValueTree, values: Values, weigh: (choice: Choice) => number): boolean {
    const { random } = this;
    const open = choices.filter(({ value }) => ['int', 'float', 'str', 'list'].includes(value.kind));
    const choice = random.pick(open, (each) => weigh(each) * (each.value.kind === 'str' ? 3 : 1));
    if (!choice) return false;
    const { key, slot, value } = choice;
    const holds = (whole: Choice, part: Choice) => tree.below(whole.key).includes(part);
    const isKin = (each: Choice) => each === choice || holds(each, choice) || holds(choice, each);
    const peers = open.filter((each) => each.value.kind === value.kind && !isKin(each));
    // The other operand of the code is in another slot, and a list's other elements are in the same.
    const peer = random.pick(peers, (each) => weigh(each) * (each.slot === slot ? 1 : 3));
    if (value.kind === 'list') return this.copyList(peer ?? choice, key, tree, values);
    const model = peer && random.next() < 0.4 ? peer.value : undefined;
    if (value.kind === 'str') {
      const text = model?.kind === 'str' ? this.akinTo(model.value) : this.edited(value.value);
      values[key] = { kind: 'str', value: [...text].slice(0, longestText).join('') };
    } else if (value.kind === 'int' || value.kind === 'float') {
      const base = model?.kind === value.kind ? model.value : this.fresh.telling();
      values[key] = { kind: value.kind, value: random.pick([base, base, base && -base]) ?? base };
    }
    return true;
  }

  private akinTo(text: string): string {
    const { random } = this;
    const letters = [...text];
    const at = random.below(letters.length + 1);
    const forms = [
      () => letters,
      () => letters.toReversed(),
      () => [...letters.slice(at), ...letters.slice(0, at)],
      () => letters.slice(at, at + 1 + random.below(3)),
      () => [this.fresh.letter(), ...letters, ...letters.slice(0, at)],
      () => [this.edited(text)],
    ];
    return random.pick(forms)?.().join('') ?? text;
  }

  private edited(text: string): string {
    const { random, fresh } = this;
    if (/\d/.test(text) && random.next() < 0.7) {
      const share = random.pick([0.5, 1]) ?? 1;
      return text.replace(/\d+/g, (digits) => (random.next() < share ? String(Math.abs(fresh.telling())) : digits));
    }
    if (random.next() < 0.25) return (random.next() < 0.5 ? '' : text) + random.pick(unusualLetters);
    const letters = [...text];
    const at = random.below(letters.length);
    const [own = '', other = ''] = [letters[at], random.pick(letters)];
    const forms = [
      () => letters.toSpliced(at, 1),
      () => letters.toSpliced(at, 1, fresh.letter()),
      () => letters.toSpliced(at, 0, other),
      () => letters.toSpliced(at, 1, own === own.toLowerCase() ? own.toUpperCase() : own.toLowerCase()),
      () => [...letters, fresh.letter()],
      () => [...letters, ...letters.slice(0, letters.length - random.below(2)).reverse()],
    ];
    return random.pick(forms)?.().join('') ?? text;
  }

  /** As it is, reversed or turned by one. */
  private copyList({ key, value }: Choice, to: string, tree: ValueTree, values: Values): boolean {
    const places = Array.from({ length: 'length' in value ? value.length : 0 }, (_, at) => at);
    if (places.length === 0) return false;
    const forms = [
      places.toReversed(),
      [...places.slice(1), 0],
      key === to ? [...places, ...places.toReversed()] : places,
    ];
    const copy = this.random.pick(forms) ?? [];
    Object.assign(values, tree.elementsAs(to, key, copy), { [to]: { kind: 'list', length: copy.length } });
    return true;
  }
}
