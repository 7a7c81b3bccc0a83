import type { ValuePlan } from '../../../../../engine/languages/value-plans';
import { standInOf } from '../../values/invented';
import { elementKey, memberKey } from '../../values/paths';
import { show, spell } from '../../values/snapshots';
import { Unreal, type World } from '../../values/world';
import type { SchemaPlace } from './declared';
import { accepts, type Form, formOf, isSchema, type Schema } from './forms';

const flawedShare = 0.35;
const mostTries = 6;
const nothing: ValuePlan = { kind: 'none' };

/** An input for a schema, decided part by part. */
class Sample {
  /** By key: what could stand at each place instead, and is refused. */
  readonly flaws: [key: string, value: unknown][] = [];

  constructor(
    private readonly world: World,
    private readonly flaw?: string,
    /** A refinement has refused the usual values. */
    private readonly isDrawn = false,
  ) {}

  of(form: Form, key: string): unknown {
    const flawed = form.bad.filter((each) => flawName(key, each) === this.flaw);
    this.flaws.push(...form.bad.map((each): [string, unknown] => [key, each]));
    if (flawed.length > 0) return flawed[0];
    const { fields, element, items, options, entry, good, lengths = [1] } = form;
    const isWhole = fields ?? element ?? items ?? options ?? entry;
    const at = this.among(key, 'value', good.length + (isWhole ? 1 : 0)) - (isWhole ? 1 : 0);
    if (at >= 0) return good[at] instanceof Date ? new Date(good[at]) : good[at];
    if (options)
      return this.of(options[this.among(key, 'option', options.length)] ?? { good: [], bad: [] }, `${key}<option>`);
    if (items) return items.map((each, index) => this.of(each, elementKey(key, index)));
    if (entry) return { key: this.of(entry, memberKey(key, 'key')) };
    if (element) {
      const length = lengths[this.among(key, 'length', lengths.length)] ?? 1;
      return Array.from({ length }, (_, index) => this.of(element, elementKey(key, Math.min(index, 2))));
    }
    const parts = [...(fields ?? [])].map(([name, each]) => [name, this.of(each, memberKey(key, name))]);
    this.flaws.push([`${key}.other`, 1]);
    const extra = this.flaw === flawName(`${key}.other`, 1) ? [['other', 1]] : [];
    return Object.fromEntries([...parts, ...extra].filter(([, each]) => each !== undefined));
  }

  private among(key: string, question: string, count: number): number {
    const { world } = this;
    if (this.isDrawn) return Math.floor(world.chance(`${key} ${question}`) * count);
    return count > 1
      ? world.chooser.pick(key, world.slots.get(key), `schema's ${question}`, [...Array(count).keys()])
      : 0;
  }
}

const flawName = (key: string, value: unknown) => `${key} = ${spell(value)}`;

/** Both versions draw from the same form: that of the first's schema, or of the second's. */
function formFor(world: World, schema: Schema, key: string, version: number): Form {
  const forms = world.loaded.once(`forms of ${key}`, (): Form[] => []);
  forms[world.program.number] ??= world.aside(() => formOf(schema, world.loaded.constants));
  return forms[version] ?? (forms[world.program.number] as Form);
}

/** A value that a schema has given, for a type that is inferred from it. `invented` serves if the schema accepts it. */
export function inferredValue(world: World, place: SchemaPlace, key: string, invented: unknown): unknown {
  const isOwn = world.loaded.programs[0]?.source.path === place.path;
  const schema = isOwn ? world.lookUp(place.name) : Object(world.make.modules.import(place.path))[place.name];
  if (!isSchema(schema)) return invented;
  const one = (own: string, given: unknown): unknown => {
    const form = formFor(world, schema, key, 0);
    const candidates = function* () {
      if (world.slots.get(key).variants && !standInOf(given)) yield given;
      for (let turn = 0; turn < mostTries; turn++)
        yield new Sample(world, undefined, turn > 0).of(form, turn === 0 ? own : `${own}<try ${turn}>`);
    };
    for (const each of candidates())
      if (world.aside(() => accepts(schema, each))) return world.aside(() => schema.safeParse(each).data);
    throw new Unreal(`${place.name} accepts none of the values that were made for it`);
  };
  if (!place.isList) return one(key, invented);
  const length = Array.isArray(invented) ? invented.length : 2;
  return Array.from({ length }, (_, at) =>
    one(elementKey(key, at), Array.isArray(invented) ? invented[at] : undefined),
  );
}

/** What the code calls `parse` on. A schema would refuse any stand-in, so it gets an input of its own form instead. */
export function feeding(schema: unknown, world: World): unknown {
  const missing = standInOf(schema)?.key;
  if (missing?.startsWith('zod.')) {
    const keys = world.loaded.once(`schemas at ${world.numbered('a schema')}`, () => new Set<string>());
    if (keys.add(missing).size > 1) throw new Unreal('its schema changed, and zod is missing: install it');
  }
  if (!isSchema(schema)) return schema;
  const fed =
    (method: string) =>
    (input: unknown, ...rest: unknown[]) =>
      Object(schema)[method](realInput(world, schema, input), ...rest);
  return Object.fromEntries(['parse', 'safeParse', 'parseAsync', 'safeParseAsync'].map((each) => [each, fed(each)]));
}

function realInput(world: World, schema: Schema, input: unknown): unknown {
  const standIn = standInOf(input);
  if (!standIn) return input;
  const { key, slot, nature } = standIn;
  const name = `${key}<parsed>`;
  if (world.values.has(name)) return world.values.get(name);
  const form = formFor(world, schema, name, world.isCompared ? world.chooser.pick(name, slot, 'version', [0, 1]) : 0);
  const sound = new Sample(world);
  sound.of(form, name);
  const flaws = sound.flaws.map(([place, value]): ValuePlan => ({ kind: 'str', value: flawName(place, value) }));
  const drawn =
    world.plan.prefer === 'weighted' && flaws[Math.floor((world.chance(name) * flaws.length) / flawedShare)];
  const flaw = world.chooser.decide(`the flaw in ${key}`, [nothing, ...flaws], drawn || nothing);
  const value = new Sample(world, flaw.kind === 'str' ? flaw.value : undefined).of(form, name);
  world.values.set(name, value);
  world.tell(key, show(value));
  // Code that goes on to read the input itself has to find the same there.
  nature.initial = (field) => (value instanceof Object ? { value: Reflect.get(value, field) } : undefined);
  return value;
}
