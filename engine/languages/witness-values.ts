import type { Choice, RunEvent, Snapshot } from './observations';
import type { InventedWitness } from './test-writer';
import { questionKey, type Step } from './value-paths';

type Part<Kind> = Choice & { step: Extract<Step, { kind: Kind }> };

/** The values that either version asked for in a witness, as they were before the call. */
export class WitnessValues {
  readonly events: RunEvent[];
  readonly constructed: Record<string, string[]>;
  private readonly choices: Map<string, Choice>;
  private readonly shown: Map<string, string>;
  private readonly snapshots: Map<string, Snapshot>;

  constructor(witness: InventedWitness) {
    const { old, new: now } = witness;
    const counts = bearingOn(witness);
    const states = [now, old].map(({ details }) => details?.state);
    this.snapshots = new Map(states.flatMap((state) => Object.entries({ ...state?.invented, ...state?.altered })));
    this.choices = new Map(
      [...old.choices, ...now.choices, ...old.choices]
        .filter(({ key }) => counts(key))
        .map((choice) => [choice.key, choice]),
    );
    this.shown = new Map(old.details?.injected.map(({ identity, value }) => [identity, value]));
    this.events = [old, now].flatMap(({ details }) => details?.events ?? []);
    this.constructed = { ...now.details?.constructed, ...old.details?.constructed };
  }

  choice(key: string): Choice | undefined {
    return this.choices.get(key);
  }

  snapshot(key: string): Snapshot | undefined {
    return this.snapshots.get(key);
  }

  /** The text of an input that was made to fit a schema, where the code had a stand-in. */
  fed(key: string): string | undefined {
    return this.choices.has(questionKey(`the flaw in ${key}`, 'is')) ? this.shown.get(key) : undefined;
  }

  /** By name: the keys of what the files that were read held. */
  files(): [name: string, key: string][] {
    const prefix = 'contents of ';
    return [...this.choices.keys()].flatMap((key) => (key.startsWith(prefix) ? [[key.slice(prefix.length), key]] : []));
  }

  /** What the old version's run says of its inputs and steps, as it would show them. */
  told(): [name: string, text: string][] {
    return [...this.shown];
  }

  keys(): string[] {
    return [...this.snapshots.keys()];
  }

  standIns(): string[] {
    return [...this.choices.values()].filter(({ value }) => value.kind === 'object').map(({ key }) => key);
  }

  parts<Kind extends Step['kind']>(owner: string, kind: Kind): Part<Kind>[] {
    return [...this.choices.values()]
      .map((choice) => ({ ...choice, step: choice.path?.step }))
      .filter((choice): choice is Part<Kind> => choice.path?.owner === owner && choice.step?.kind === kind);
  }

  answer(owner: string, question: string): Choice['value'] | undefined {
    return this.parts(owner, 'question').find(({ step }) => step.name === question)?.value;
  }

  /** The functions outside the arguments that were called and not run, by their dotted names. */
  outsideCalls(given: string[]): string[] {
    const answered = [...this.choices.values()].flatMap(({ path }) => (path?.step.kind === 'result' ? path.owner : []));
    const called = this.events.flatMap(({ kind, target }) => (/^((un)?set|yield|await)$/.test(kind) ? [] : target));
    const names = [...answered, ...called].filter((name) => /^[\p{L}_$][\p{L}\d_$.]*$/u.test(name));
    const outside = [...new Set(names)].filter((name) => !given.includes(name.split('.')[0] ?? name));
    return outside.filter((name) => !outside.some((other) => name.startsWith(`${other}.`)));
  }
}

/** A constructed object is taken through more calls afterwards. What those were told is no part of a difference in this one. */
export function bearingOn({
  old,
  new: now,
  difference,
}: Omit<InventedWitness, 'parameters'>): (key: string) => boolean {
  const made = Object.values(old.details?.constructed ?? {});
  const events = [old, now].flatMap(({ details }) => details?.events ?? []);
  const isOfThisCall =
    made.length > 0 && made.every(({ length }) => length <= 1) && /^(ending|result|call \d)/.test(difference.path);
  return (key) => !isOfThisCall || !/^[\w$.]+\(/.test(key) || events.some(({ target }) => key.startsWith(`${target}(`));
}

/** The keys of a call's instance and arguments. */
export function givenKeys({ old }: InventedWitness): string[] {
  const { receiver, arguments: given = [] } = old.details?.call ?? {};
  return [...(receiver ? [receiver] : []), ...given.map(({ key }) => key)];
}

/** For a difference that lies in whether a result is an argument itself: the two expressions. */
export function sameObjects({ path, old, new: now }: InventedWitness['difference']): [string, string] | undefined {
  const key = /^(?:the argument )?(\S+) itself$/.exec(old === 'a copy' ? now : old)?.[1];
  return key === undefined ? undefined : [path, key];
}

/** For a difference in what an effect was handed at that moment: the effect, and the place. */
export function momentOf({ path }: InventedWitness['difference']): [target: string, place: string] | undefined {
  const [, target, place] = /^at call \d+, (.+?): (.+)$/.exec(path) ?? [];
  return target && place ? [target, place] : undefined;
}

/** For a difference that later calls of an object's methods show: those that lead up to it, and the one that does. */
export function laterCalls({ path }: InventedWitness['difference']): { steps: string[]; reading: string } | undefined {
  const listed = /\bthen (.+), (?:answer|errors|calls|state|output)\b/.exec(path)?.[1]?.split('; ');
  if (listed) return { steps: listed.slice(0, -1), reading: listed.at(-1) ?? '' };
  const [, owner, reader, after = ''] = /^(\w+)\.(\w+(?:\(.*?\))?)(?: after (.*\)))?(?:[.[].*)?$/.exec(path) ?? [];
  if (!owner || !reader) return undefined;
  const steps = after ? after.split(/(?<=\)), (?=\w+\()/) : [];
  return { steps: steps.map((step) => `${owner}.${step}`), reading: `${owner}.${reader}` };
}
