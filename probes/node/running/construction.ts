import { EventEmitter } from 'node:events';
import { types } from 'node:util';
import { constructionSteps } from '../../../engine/experiments/thresholds';
import type { ValuePlan } from '../../../engine/languages/value-plans';
import { drain, drainLater, isAsyncGenerator } from './generators';
import type { Callable } from './hooks';
import type { Sequel } from './sequel';
import { type Blueprint, iterator, type Member } from './types/blueprints';
import { standInOf } from './values/invented';
import { numberPlan } from './values/literals';
import { memberKey } from './values/paths';
import { sourceOf } from './values/sources';
import { Unreal, type World } from './values/world';

interface Subject {
  key: string;
  value: object;
  blueprint: Blueprint;
}

/** Something that a caller does with an object. */
interface Use {
  source: string;
  work(): unknown;
  wait?: number;
}

const nothing: ValuePlan = { kind: 'none' };
const pauses = new Map([1000, 61_000, 90_000_000].map((wait) => [`/* ${wait} ms pass */`, wait]));
const deepest = 3;

/** Makes real objects as a caller would, by their constructors and public methods, and sees them in the same way. */
export class Construction {
  /** By key: the expression that makes each object, and then the statements that it was taken through. */
  readonly sources: Record<string, string[]> = {};
  private readonly subjects = new Map<unknown, Subject>();
  private readonly made = new Map<unknown, string>();
  /** What earlier calls were given, by the name of the parameter. A later one may want it back. */
  private readonly earlier: [name: string, value: unknown][] = [];
  private depth = 0;
  private isReading = false;

  constructor(private readonly world: World) {}

  /** Undefined where the plan asks for invented objects, or no caller could make one. */
  make(maker: unknown, key: string): object | undefined {
    const { world } = this;
    const blueprint = world.plan.constructs && typeof maker === 'function' ? this.blueprintOf(maker.name) : undefined;
    if (!blueprint || blueprint.makers.length === 0 || this.depth >= deepest) return undefined;
    // The user's own value for a field is one that only an invented object can have.
    if (Object.keys(world.plan.pins).some((pin) => pin.startsWith(`${key}.`))) return undefined;
    const { makers, name } = blueprint;
    const member = makers[
      makers.length > 1 ? world.chooser.pick(key, world.slots.get(key), 'maker', [...makers.keys()]) : 0
    ] as Member;
    const isDirect = member.kind === 'constructor';
    this.depth++;
    const [given, text] = this.argumentsFor(member, (parameter) => memberKey(key, parameter), false);
    this.depth--;
    const source = isDirect ? `new ${name}(${text})` : `${name}.${member.name}(${text})`;
    let value: object;
    try {
      value = world.aside(() =>
        isDirect ? Reflect.construct(maker as Callable, given) : Object(maker)[member.name](...given),
      );
    } catch (error) {
      if (!world.isCompared && !world.ending) return undefined;
      throw world.ending ? error : new Unreal(`${source} fails with ${String(error)}`);
    }
    this.sources[key] = [source];
    overhear(value, key, world);
    this.made.set(value, source);
    if (this.depth === 0) this.subjects.set(value, { key, value, blueprint });
    return value;
  }

  /** For an object that the code itself made. */
  adopt(key: string, value: unknown): void {
    const blueprint = this.classOf(value);
    if (!blueprint || this.subjects.has(value)) return;
    this.sources[key] = [];
    this.subjects.set(value, { key, value: value as object, blueprint });
  }

  /** Its public methods are asked instead. */
  hides(value: unknown, name: string): boolean {
    const blueprint = this.subjects.get(value)?.blueprint ?? this.plainlyRead(value)?.blueprint;
    return blueprint?.hidden.has(name) ?? false;
  }

  /** Of any other instance, as in a result: what those of its readers say that take no arguments. */
  answersOf<T>(value: object, take: (answer: unknown) => T): [string, T][] {
    const readers = this.subjects.has(value) || this.isReading ? [] : (this.plainlyRead(value)?.readers ?? []);
    return readers.map((member) => {
      const { source, work } = this.useOf({ key: '', value }, member, '');
      this.isReading = true;
      try {
        return [source.replace(/^\./, ''), take(this.world.aside(work))];
      } catch (error) {
        return [source.replace(/^\./, ''), take(`throws ${Object(error).name}`)];
      } finally {
        this.isReading = false;
      }
    });
  }

  /** For an instance of one of the project's classes: its private members, and those that only answer. */
  outsideOf(value: object): { hidden: ReadonlySet<string>; readers: Member[] } | undefined {
    const blueprint = this.classOf(value);
    const isReader = ({ isCommand, kind, text }: Member) => !isCommand && kind !== 'set' && !/^async\b/.test(text);
    return blueprint && { hidden: blueprint.hidden, readers: this.membersOf({ blueprint, value }).filter(isReader) };
  }

  private plainlyRead(value: unknown): { blueprint: Blueprint; readers: Member[] } | undefined {
    const blueprint = this.classOf(value);
    const isPlain = ({ isCommand, parameters, text }: Member) =>
      !isCommand && parameters.length === 0 && !/^async\b/.test(text);
    const readers = blueprint && this.membersOf({ blueprint, value: value as object }).filter(isPlain);
    return blueprint && readers?.length ? { blueprint, readers } : undefined;
  }

  private classOf(value: unknown): Blueprint | undefined {
    const isReal = this.world.plan.constructs && value instanceof Object && !standInOf(value);
    return isReal ? this.blueprintOf(Object.getPrototypeOf(value)?.constructor?.name) : undefined;
  }

  remember(given: Map<string, unknown>): void {
    this.earlier.push(...given);
  }

  /** Notes the sources of the arguments that their values do not show: an enum's member, or a container of instances. */
  spell(given: Map<string, unknown>): void {
    const { world, sources } = this;
    for (const [key, value] of given) {
      const [member] = (world.slots.get(key).variants ?? []).flatMap((each) =>
        each.kind === 'value' && 'value' in each.plan && each.plan.value === value ? (each.member ?? []) : [],
      );
      const [name = ''] = member?.split('.') ?? [];
      if (member && new RegExp(`\\b${name}\\b`).test(world.program.source.text)) sources[key] = [member];
      else if (Object.keys(sources).some((each) => each.startsWith(`${key}[`) || each.startsWith(`${key}.`)))
        sources[key] ??= [world.muted(() => sourceOf(value, (each) => this.made.get(each)))];
    }
  }

  /** Takes each object through a few of its public methods. False if one of them could not work with its arguments. */
  async drive(sequel: Sequel): Promise<boolean> {
    for (const subject of [...this.subjects.values()].slice(0, constructionSteps.objects)) {
      const most =
        subject.key === 'this' && this.world.isCompared ? constructionSteps.before : constructionSteps.ofArgument;
      for (const use of this.commands(subject, 'step', most)) {
        const occasion = `${subject.key} at ${use.source}`;
        if (!(await sequel.step(occasion, { ...use, isAwaited: true }))) return false;
        const source = sequel.hasPromised ? `await ${use.source}` : use.source;
        this.sources[subject.key]?.push(sequel.hasThrown ? `try { ${source} } catch {}` : source);
      }
    }
    return true;
  }

  /** Asks each object what it has to say, changes it some more, and asks again. */
  async review(sequel: Sequel): Promise<void> {
    const done: string[] = [];
    this.world.isHandling ||= this.subjects.size > 0;
    const observe = (use: Use) => sequel.step(`then ${[...done, use.source].join('; ')}`, { ...use, isAwaited: true });
    for (const subject of [...this.subjects.values()].slice(0, constructionSteps.objects)) {
      const { key } = subject;
      const readers = this.membersOf(subject)
        .filter(({ isCommand }) => !isCommand)
        .sort((a, b) => this.world.chance(a.name) - this.world.chance(b.name))
        .slice(0, constructionSteps.readers);
      const read = async () => {
        for (const each of readers) await observe(this.useOf(subject, each, `${key}<then ${each.name}>`));
      };
      await read();
      const count = done.length;
      for (const use of this.commands(subject, 'later step', constructionSteps.after)) {
        if (!(await observe(use))) return;
        done.push(use.source);
      }
      if (done.length > count) await read();
    }
  }

  /** Each is decided only once the one before has been made. */
  private *commands(subject: Subject, noun: string, most: number): Generator<Use> {
    const { world } = this;
    // Docs speak of an object that its methods keep in order, and a setter may not.
    const members = this.membersOf(subject).filter(({ kind }) => kind !== 'set' || !world.program.asserts);
    const labelOf = ({ name, kind }: Member) => (kind === 'set' ? `${name} =` : name);
    const methods = members.filter(({ kind }) => kind !== 'get').map(labelOf);
    const commands = members.filter(({ isCommand }) => isCommand).map(labelOf);
    const waits = members.some(({ text }) => /\b(Date|performance|set(Timeout|Interval))\b/.test(text))
      ? [...pauses.keys()]
      : [];
    // A state that is worth trying mostly comes from the methods that change it.
    const weighted = [...commands, ...commands, ...commands, ...methods, ...waits];
    const count = Math.floor(world.chance(`${subject.key} ${noun}s`) * (most + 1));
    for (let at = 1; at <= most && weighted.length > 0; at++) {
      const step = `${subject.key}<${noun} ${at}>`;
      const planOf = (value: string): ValuePlan => ({ kind: 'str', value });
      const drawn = planOf(weighted[Math.floor(world.chance(step) * weighted.length)] ?? '');
      const chosen = world.chooser.decide(
        step,
        [nothing, ...[...new Set(weighted)].map(planOf)],
        at <= count ? drawn : nothing,
      );
      const label = chosen.kind === 'str' ? chosen.value : '';
      const member = members.find((each) => labelOf(each) === label);
      if (member) yield this.useOf(subject, member, step);
      else if (pauses.has(label)) yield { source: label, work: () => {}, wait: pauses.get(label) };
    }
  }

  private useOf({ key, value }: Pick<Subject, 'key' | 'value'>, member: Member, step: string): Use {
    const { name, kind } = member;
    if (kind === 'get') return { source: `${key}.${name}`, work: () => Reflect.get(value, name) };
    if (name === iterator) return { source: `[...${key}]`, work: () => [...(value as unknown[])] };
    const [given, text] = this.argumentsFor(member, (parameter) => `${step}.${parameter}`, true);
    if (kind === 'set')
      return { source: `${key}.${name} = ${text}`, work: () => void Reflect.set(value, name, given[0]) };
    const work = () => {
      const answer: unknown = Object(value)[name](...given);
      if (isAsyncGenerator(answer)) return drainLater(this.world, answer);
      return types.isGeneratorObject(answer) ? drain(this.world, answer as Generator) : answer;
    };
    return { source: `${key}.${name}(${text})`, work };
  }

  private argumentsFor(
    { parameters }: Member,
    keyOf: (name: string) => string,
    isVaried: boolean,
  ): [unknown[], string] {
    const { world } = this;
    const given = parameters.flatMap(({ name, slot, isRest }) => {
      const key = keyOf(name);
      const isLike = (value: unknown) =>
        slot.variants !== undefined &&
        (typeof value === 'string'
          ? slot.admits({ kind: 'str', value })
          : typeof value === 'number' && slot.admits(numberPlan(value)));
      const namesakes = this.earlier.filter(
        ([each, value]) => each === name && (!slot.variants || value instanceof Object || isLike(value)),
      );
      const known = namesakes.length > 0 ? namesakes : this.earlier.filter(([, value]) => isLike(value));
      const reused = isVaried && !isRest && known[Math.floor(world.chance(`${key} again`) * known.length * 1.7)];
      const fresh = () =>
        world.chooser.choose(key, slot).kind === 'raise'
          ? undefined
          : slot.isPromised
            ? world.provide(key, slot)
            : world.part(key, slot);
      this.depth++;
      const value = reused ? reused[1] : isVaried ? world.varying(fresh) : fresh();
      this.depth--;
      this.earlier.push([name, value]);
      return isRest ? (Array.isArray(value) ? value : []) : [value];
    });
    while (given.length > 0 && given.at(-1) === undefined) given.pop();
    const sourceOfInstance = (value: unknown) => this.subjects.get(value)?.key ?? this.made.get(value);
    return [given, world.muted(() => given.map((each) => sourceOf(each, sourceOfInstance)).join(', '))];
  }

  private membersOf({ blueprint, value }: Omit<Subject, 'key'>): Member[] {
    const avoided = this.world.plan.avoids ?? [];
    return blueprint.members.filter(({ name }) => !avoided.includes(name) && (name === iterator || name in value));
  }

  private blueprintOf(name: string | undefined): Blueprint | undefined {
    return this.world.loaded.classes.blueprintOf(name ?? '', this.world.program.number);
  }
}

/** Whoever holds an emitter or a stream may be listening to it. */
function overhear(value: object, key: string, world: World): void {
  const outward =
    value instanceof EventEmitter ? ['emit', 'push'] : value instanceof EventTarget ? ['dispatchEvent'] : [];
  for (const name of outward.filter((each) => each in value && Object.isExtensible(value))) {
    const real: Callable = Reflect.get(value, name);
    const heard = (...given: unknown[]) => {
      world.event(
        'call',
        `${key}.${name}`,
        given.map((each) => (each instanceof Event ? [each.type, Reflect.get(each, 'detail')] : each)),
      );
      return real.apply(value, given);
    };
    Object.defineProperty(value, name, { value: heard, configurable: true, writable: true });
  }
}
