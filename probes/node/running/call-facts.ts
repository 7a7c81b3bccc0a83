import type { Fact } from '../../../engine/languages/test-writer';
import { attempt, factsOf, type Part, partsOf, type Surveyor, tagOf } from '../facts';
import type { Caller } from './calls';
import type { Construction } from './construction';
import type { Driver, Result } from './driver';
import { ownName } from './source/names';
import { iterator } from './types/blueprints';
import { standInOf } from './values/invented';
import { Yielded } from './values/snapshots';
import type { World } from './values/world';

const mostReaders = 12;
const mostItems = 100;
const isObject = (value: unknown): value is object => Object(value) === value && !standInOf(value);

/** What a test could assert once a run has made its call. See `facts` in engine/languages/observations.ts. */
export async function factsOfCall(
  { value, failure }: Result,
  world: World,
  caller: Caller,
  construction: Construction,
  driver: Driver,
): Promise<Fact[]> {
  const surveyor = surveyorFor(world, caller, construction);
  const survey = (roots: Part[]) => attempt(() => world.aside(() => roots.flatMap((each) => factsOf(each, surveyor))));
  if (failure)
    return isObject(failure.error) ? survey([['$thrown.message', Reflect.get(failure.error, 'message')]]).flat() : [];
  const given: Part[] = [['this', caller.self], ...caller.given];
  const inputs = given.flatMap(([key, each]): Part[] =>
    isObject(each) && /^\w+$/.test(key) ? [[`$${key}`, each]] : [],
  );
  const same = inputs.find(([, each]) => each === value)?.[0];
  const roots: Part[] = same
    ? [[`$result === ${same}`, true]]
    : [['$result', value instanceof Yielded ? Array.from(value) : value]];
  if (isObject(value) && tagOf(value) === 'Response') {
    const text = await driver.attempt(() => (value as Response).clone().text());
    if (typeof text.value === 'string') roots.push(['await $result.text()', text.value]);
  }
  return survey([...roots, ...inputs]).flat();
}

/** It sees an object as its callers do: by its public fields, and by the methods that only answer. */
function surveyorFor(world: World, { given }: Caller, construction: Construction): Surveyor {
  const target = world.program.target && ownName(world.program.target);
  /** An answer that was invented, or that had an effect, is none that a test would get. */
  const ask = (expression: string, read: () => unknown): Part[] => {
    const asked = world.choices.size;
    const parts = attempt((): Part => [expression, read()]);
    return world.choices.size > asked ? [] : parts;
  };
  const isKnown = ({ name }: { name: string }) => given.has(name) && Object(given.get(name)) !== given.get(name);
  return {
    mostParts: 40,
    nameOf(value) {
      if (standInOf(value) || (Array.isArray(value) && value.length > mostItems))
        throw new RangeError('It has no literal.');
      return undefined;
    },
    partsOf(expression, value) {
      if (!isObject(value) || typeof value === 'function') return [];
      const tag = tagOf(value);
      if (/^(Headers|FormData)$/.test(tag)) return [[`[...${expression}]`, [...(value as Headers)]]];
      if (/^(Request|Response)$/.test(tag)) {
        const names = tag === 'Request' ? ['url', 'method', 'headers'] : ['status', 'headers'];
        return names.map((name) => [`${expression}.${name}`, Reflect.get(value, name)]);
      }
      if (tag === 'ArrayBuffer') return [[`new Uint8Array(${expression})`, new Uint8Array(value as ArrayBuffer)]];
      if (/^Promise$| Iterator$|Generator$/.test(tag)) return [];
      const { hidden = new Set<string>(), readers = [] } = construction.outsideOf(value) ?? {};
      const answers = readers
        .filter(({ name, parameters }) => name !== target && parameters.every(isKnown))
        .slice(0, mostReaders)
        .flatMap(({ name, kind, parameters }) => {
          if (kind === 'get') return ask(`${expression}.${name}`, () => Reflect.get(value, name));
          if (name === iterator) return ask(`[...${expression}]`, () => itemsOf(value as Iterable<unknown>));
          // As `get` is asked for the key that `set` was given.
          const listed = parameters.map((each) => `$${each.name}`).join(', ');
          const answer = () => Object(value)[name](...parameters.map((each) => given.get(each.name)));
          return ask(`${expression}.${name}(${listed})`, answer);
        });
      const asked = world.choices.size;
      const own = partsOf(expression, value).filter(([each]) => !hidden.has(each.slice(expression.length + 1)));
      const isTypeName = ([each]: Part) => each.endsWith('.constructor.name');
      const parts = [...(world.choices.size > asked ? [] : own), ...answers];
      // The name of a type says the least.
      return [...new Map([...parts.filter((each) => !isTypeName(each)), ...parts.filter(isTypeName)])];
    },
  };
}

function itemsOf(iterable: Iterable<unknown>): unknown[] {
  const items: unknown[] = [];
  for (const each of iterable) if (items.push(each) > mostItems) throw new RangeError('It may be endless.');
  return items;
}
