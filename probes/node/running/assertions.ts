import { types } from 'node:util';
import type { Asserted } from '../../../engine/languages/observations';
import type { Asserts } from '../../../engine/languages/running';
import { clip } from '../../../engine/reports/clip';
import type { Result } from './driver';
import { mostYields } from './generators';
import type { Names } from './scope';
import { standInOf } from './values/invented';
import { Yielded } from './values/snapshots';
import type { World } from './values/world';

/** The instance, and then the arguments. */
type Inputs = [self: unknown, ...given: unknown[]];

const longestText = 80;
const misfits = /^(Maximum call stack|Invalid (array|string) length|Array buffer allocation)/;

/** Evaluates a program's conditions around the call of its target. */
export class Assertions {
  private report: Asserted | undefined;
  private inputs: Inputs = [undefined];
  private untouched: Inputs = [undefined];
  private kept: Record<string, unknown> = {};
  private gaveGenerator = false;

  constructor(
    private readonly world: World,
    private readonly names: Names,
    private readonly asserts: Asserts,
  ) {}

  around(self: unknown, given: unknown[], call: () => unknown): unknown {
    const { world, asserts } = this;
    this.inputs = [self, ...asserts.variables.map((_, at) => given[at])];
    const inputs = world.choices.size;
    const before = asserts.before.map((each) => this.truthOf(each, this.inputs));
    this.report = { inputs, before, after: [], untouched: [], lineage: [] };
    if (asserts.after.length > 0) this.untouched = world.aside(() => copyOf(this.inputs, new Map()) as Inputs);
    for (const { name, value } of asserts.kept) this.keep(name, value);
    const result = call();
    this.gaveGenerator = types.isGeneratorObject(result);
    return result;
  }

  /** Undefined if the call was never made. */
  close({ value, failure }: Result): Asserted | undefined {
    const { world, asserts, report } = this;
    if (!report || world.ending) return report;
    const isUnsure = world.isUnsure || standInOf(this.inputs[0]) !== undefined;
    if (failure) {
      const { error, isUnhandled } = failure;
      const isExhausted = error instanceof RangeError && misfits.test(error.message);
      const misfit = isUnhandled || error instanceof ReferenceError || isExhausted;
      return { ...report, isUnsure, lineage: isUnhandled ? [] : lineageOf(error), misfit, late: this.gaveGenerator };
    }
    const errors: string[] = [];
    const truthsOn = (inputs: Inputs) =>
      asserts.after.map((condition) => {
        const asked = world.choices.size;
        const truth = this.truthOf(condition, [...inputs, value instanceof Yielded ? again(value) : value], errors);
        return standInOf(value) || world.choices.size > asked ? null : truth;
      });
    const after = truthsOn(this.inputs);
    const [afterError] = errors;
    const unfinished = value instanceof Yielded && value.length >= mostYields;
    return { ...report, isUnsure, after, afterError, untouched: truthsOn(this.untouched), unfinished };
  }

  private keep(name: string, expression: string): void {
    try {
      this.kept[name] = this.world.aside(() => this.evaluate(expression, this.inputs));
    } catch {
      // The condition that needs it fails in the same way, and says why.
    }
  }

  private evaluate(expression: string, [self, ...given]: Inputs): unknown {
    const names = [...this.asserts.variables, this.asserts.result];
    const variables = Object.fromEntries(given.map((value, at) => [names[at], value]));
    return this.names.evaluate(expression, { ...this.kept, ...variables }, self);
  }

  private truthOf(condition: string, inputs: Inputs, errors: string[] = []): boolean | null {
    try {
      return this.world.aside(() => {
        const value = this.evaluate(condition, inputs);
        // A method that was not called is true whatever it would answer.
        if (typeof value === 'function' && !standInOf(value))
          throw new TypeError('it is a function, which was not called');
        return Boolean(value);
      });
    } catch (error) {
      errors.push(clip(String(error).split('\n')[0] ?? '', longestText));
      return null;
    }
  }
}

function* again(items: unknown[]): Generator<unknown> {
  yield* items;
}

function lineageOf(error: unknown): Asserted['lineage'] {
  const names: string[] = [];
  const first = error instanceof Object && !standInOf(error) ? Object.getPrototypeOf(error) : null;
  for (let at = first; at && !standInOf(at); at = Object.getPrototypeOf(at)) names.push(String(at.constructor?.name));
  return names.map((name) => ({ name }));
}

/** A copy lacks hidden parts, such as another module's private fields. A condition that needs them fails on it. */
function copyOf(value: unknown, copies: Map<unknown, unknown>): unknown {
  if (typeof value !== 'object' || value === null || standInOf(value)) return value;
  if (copies.has(value)) return copies.get(value);
  const copy = Object.setPrototypeOf(shellOf(value), Object.getPrototypeOf(value));
  copies.set(value, copy);
  for (const key of ArrayBuffer.isView(value) ? [] : Reflect.ownKeys(value)) {
    const own = Object.getOwnPropertyDescriptor(value, key) ?? {};
    Reflect.defineProperty(copy, key, 'value' in own ? { ...own, value: copyOf(own.value, copies) } : own);
  }
  return copy;
}

function shellOf(value: object): object {
  if (types.isMap(value)) return new Map(Map.prototype.entries.call(value));
  if (types.isSet(value)) return new Set(Set.prototype.values.call(value));
  if (types.isDate(value) || types.isRegExp(value) || ArrayBuffer.isView(value)) return structuredClone(value);
  return Array.isArray(value) ? [] : {};
}
