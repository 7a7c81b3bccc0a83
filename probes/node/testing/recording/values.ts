import { inspect, types } from 'node:util';
import { clip } from '../../../../engine/reports/clip';
import type { RecordedCall } from '../../../../engine/reports/explain';
import { sightOf } from '../adapters/adapters';
import { isPlain, ownFields } from '../adapters/sight';
import type { Pass } from '../channel';

type Variables = Record<string, unknown>;
type Show = (value: unknown) => string;

const callsKept = 5;
// Counts, not clocks, bound the work, so that the same run records the same calls.
const callsRecordedInFull = 150;
const maxLength = 200;
const mostAdapted = 20;
const layout = { breakLength: Number.POSITIVE_INFINITY, compact: true, maxArrayLength: 20, maxStringLength: maxLength };

function inspectTo(value: unknown, depth: number): string {
  const text = inspect(value, { ...layout, depth }).replace(/\n\s*/g, ' ');
  // Where a runner tracks asynchronous work, Node hangs its own counters on each promise, after the state.
  return types.isPromise(value) ? text.replace(/, \[?Symbol\(async_id_symbol\).*/, ' }') : text;
}

/** The value with its adapters' texts in place of what they know, in lists and plain objects too. */
function adapted(value: unknown, depth: number): unknown {
  const sight = sightOf(value);
  if (sight) return { [inspect.custom]: () => sight.text };
  if (depth === 0 || typeof value !== 'object' || value === null || types.isProxy(value)) return value;
  if (!Array.isArray(value) && !isPlain(value)) return value;
  const fields = Array.isArray(value) ? Object.entries(value.slice(0, mostAdapted)) : ownFields(value, mostAdapted);
  const changed = fields.flatMap(([key, field]) => {
    const shown = adapted(field, depth - 1);
    return Object.is(shown, field) ? [] : [[key, { value: shown, enumerable: true }]];
  });
  if (changed.length === 0) return value;
  const descriptors = { ...Object.getOwnPropertyDescriptors(value), ...Object.fromEntries(changed) };
  return Object.defineProperties(Array.isArray(value) ? [] : {}, descriptors);
}

export function show(given: unknown): string {
  try {
    const value = adapted(given, 2);
    if (types.isNativeError(value)) return clip(`${value.name}: ${value.message}`, maxLength);
    const shallow = inspectTo(value, 0);
    const text = shallow.length < maxLength ? inspectTo(value, 2) : shallow;
    return clip(text, maxLength);
  } catch {
    return '<a value that cannot be shown>';
  }
}

/** One call of a watched function. Instrumented code tells it of each statement, and of how the call ends. */
class Call {
  private readonly arguments: RecordedCall['arguments'];
  private readonly variables = new Map<string, { value: unknown; line: number }>();
  private readonly lines = new Set<number>();
  private ending?: Pick<RecordedCall, 'exit' | 'locals'>;
  private raised = false;
  private line: number;

  constructor(
    private readonly firstLine: number,
    given: Variables,
    private readonly show: Show,
  ) {
    this.line = firstLine;
    this.arguments = Object.entries(given).map(([name, value]) => ({ name, value: show(value), line: firstLine }));
    this.note(given);
  }

  at(line: number, variables: Variables): void {
    this.note(variables);
    this.line = line;
    this.lines.add(line);
  }

  note(variables: Variables): void {
    for (const name in variables) {
      const known = this.variables.get(name);
      const value = variables[name];
      if (!known || !Object.is(known.value, value)) this.variables.set(name, { value, line: this.line });
    }
  }

  pause(value: unknown): void {
    this.ending = this.endingOf('yielded', this.show(value));
  }

  raise(error: unknown): void {
    this.raised = true;
    this.ending = this.endingOf('raised', this.show(error));
  }

  leave(value: unknown): void {
    // A generator that has run out has no more to tell than its last yield.
    if (this.raised || (this.ending && value === undefined)) return;
    this.ending = this.endingOf('returned', this.show(value));
  }

  describe(): RecordedCall {
    const lines = [...this.lines].sort((a, b) => a - b);
    return { arguments: this.arguments, lines, ...(this.ending ?? this.endingOf('running', '')) };
  }

  private endingOf(kind: RecordedCall['exit']['kind'], value: string) {
    const locals = [...this.variables]
      // An argument that was changed in place has its new value only by the end.
      .map(([name, { value, line }]) => ({
        name,
        value: this.show(value),
        line: line === this.firstLine ? this.line : line,
      }))
      .filter((local) => !this.arguments.some(({ name, value }) => name === local.name && value === local.value));
    return { exit: { kind, value, line: this.line }, locals };
  }
}

export class Values {
  private readonly watches: { expected: number; seen: number; calls: Call[] }[];

  constructor(
    targets: Pass['watch'],
    private readonly show: Show,
  ) {
    this.watches = (targets ?? []).map(({ calls }) => ({ expected: calls, seen: 0, calls: [] }));
  }

  /** The last calls are nearest to the failure. The first ones stand in if this run makes fewer. */
  call(index: number, line: number, given: Variables): Call | undefined {
    const watch = this.watches[index];
    if (!watch) return undefined;
    const seen = ++watch.seen;
    const isLate = watch.expected - 2 * callsKept < seen && seen <= watch.expected + callsRecordedInFull;
    if (seen > callsKept && !isLate) return undefined;
    const call = new Call(line, given, this.show);
    watch.calls = [call, ...watch.calls.slice(0, callsKept - 1)];
    return call;
  }

  countAfresh(): void {
    for (const watch of this.watches) watch.seen = 0;
  }

  describe(): RecordedCall[][] {
    return this.watches.map(({ calls }) => calls.map((call) => call.describe()));
  }
}
