import { format, types } from 'node:util';
import type { Snapshot } from '../../../../engine/languages/observations';
import type { LiveCall, Recorded, Variation } from '../../../../engine/languages/recording';
import { liveSnapshot, varied } from './live-values';
import { show } from './values';

const callsKept = 6;
const mostYields = 100;
const mostSteps = 600;
const comparisonsKept = 40;
const accidents = /^(Type|Reference|Range|Syntax)Error$/;

/** One call of a watched function, which lasts until the promise that it returns has settled. */
class Call {
  readonly record: LiveCall;
  readonly yields: Snapshot[] = [];
  isOpen = true;
  result: unknown;

  constructor(
    watch: number,
    private readonly names: string[],
    readonly inputs: unknown[],
    private readonly variables: Record<string, () => unknown>,
    readonly see: (value: unknown) => Snapshot,
    isVaried: boolean,
  ) {
    this.record = { watch, isVaried, inputs: this.inputsNow(), ending: 'unfinished', inputsAfter: [], outside: {} };
  }

  /** For a `read`, the value is a function that gives it. */
  step(line: number, kind: 'start' | 'read' | 'value' | 'output' | 'done', name: string, value: unknown): void {
    this.record.steps ??= [];
    if (this.record.steps.length >= mostSteps) return;
    try {
      const subject = kind === 'read' && typeof value === 'function' ? value() : value;
      const printed = kind === 'output' && Array.isArray(value) ? `${format(...value)}\n` : undefined;
      const shown = kind === 'read' || kind === 'value' ? show(subject) : printed;
      this.record.steps.push({ line, kind, name, value: shown });
    } catch {
      // It has no value yet.
    }
  }

  raise(error: unknown): void {
    const { name = typeof error, message = String(error) }: Partial<Error> = Object(error);
    this.record.error = {
      type: String(name),
      message: String(message).slice(0, 300),
      deliberate: !accidents.test(name),
    };
    this.end('raised');
  }

  leave(): void {
    if (!this.isOpen) return;
    if (types.isPromise(this.result)) {
      const settle = (value: unknown) => {
        this.result = value;
        this.leave();
      };
      this.result.then(settle, (error) => this.raise(error));
      return;
    }
    const entries = this.yields.map((each, at): [string, Snapshot] => [String(at), each]);
    this.record.result = entries.length > 0 ? { type: 'Generator', shape: 'sequence', entries } : this.see(this.result);
    this.end('returned');
  }

  private end(ending: LiveCall['ending']): void {
    this.isOpen = false;
    Object.assign(this.record, { ending, inputsAfter: this.inputsNow() });
    for (const [name, read] of Object.entries(this.variables)) {
      try {
        const seen = this.see(read());
        if (seen !== '(unseen)') this.record.outside[name] = seen;
      } catch {
        // It has no value yet.
      }
    }
  }

  private inputsNow(): LiveCall['inputs'] {
    return this.names.map((name, at) => [name, this.see(this.inputs[at])]);
  }
}

/** Collects each test's calls. The instrumented module calls the methods after `take`. */
export class Boundaries {
  private goals: number[] = [];
  private hidden = new Set<string>();
  private calls: Call[] = [];
  private met = new Set<number>();
  private compared: Recorded['compared'] = [];
  private readonly leftSides = new Map<number, unknown>();

  constructor(private readonly variationNow: () => Variation | undefined) {}

  take(): Recorded {
    const goals = this.goals.map((line, at) => ({ line, isMet: this.met.has(at) }));
    const recorded = { calls: this.calls.map(({ record }) => record), goals, compared: this.compared };
    [this.calls, this.met, this.compared] = [[], new Set(), []];
    return recorded;
  }

  declare(goals: number[], hidden: string[]): void {
    [this.goals, this.hidden] = [goals, new Set(hidden)];
  }

  call(watch: number, names: string[], inputs: unknown[], variables: Record<string, () => unknown>): Call | undefined {
    const earlier = this.calls.filter(({ record }) => record.watch === watch).length;
    if (earlier >= callsKept) return undefined;
    const variation = this.variationNow();
    let isVaried = variation?.watch === watch && variation.call === earlier && names[variation.input] !== 'this';
    try {
      if (variation && isVaried)
        inputs[variation.input] = varied(inputs[variation.input], variation.path, variation.change);
    } catch {
      isVaried = false;
    }
    const call = new Call(watch, names, inputs, variables, (value) => liveSnapshot(value, this.hidden), isVaried);
    this.calls.push(call);
    return call;
  }

  returned<T>(call: Call | undefined, value: T): T {
    if (call) call.result = value;
    return value;
  }

  yielded<T>(call: Call | undefined, value: T): T {
    if (call && call.yields.length < mostYields) call.yields.push(call.see(value));
    return value;
  }

  /** What another generator yields is not followed. */
  delegated<T>(call: Call | undefined, values: T): T {
    if (Array.isArray(values)) for (const value of values) this.yielded(call, value);
    else call?.yields.push('(unseen)');
    return values;
  }

  reach(goal: number): void {
    if (this.calls.some(({ isOpen }) => isOpen)) this.met.add(goal);
  }

  decide<T>(goal: number, value: T): T {
    this.reach(goal + (value ? 1 : 0));
    return value;
  }

  left<T>(goal: number, value: T): T {
    this.leftSides.set(goal, value);
    return value;
  }

  right<T>(goal: number, value: T): T {
    const left = this.leftSides.get(goal);
    if (left === value) this.reach(goal);
    const areNumbers = Number.isFinite(left) && Number.isFinite(value);
    if (areNumbers && this.compared.length < comparisonsKept) this.compared.push([Number(left), Number(value)]);
    return value;
  }
}
