import { describe, expect, test } from 'vitest';
import { firstDifference } from '../../../engine/experiments/checks/differences';
import { firstDivergence, showSnapshot, toldApart } from '../../../engine/experiments/checks/snapshots';
import type { Observation, RunEvent, Snapshot } from '../../../engine/languages/observations';

type Details = NonNullable<Observation['details']>;
type State = NonNullable<Details['state']>;

const list = (...items: Snapshot[]): Snapshot => ({
  type: 'list',
  shape: 'sequence',
  entries: items.map((each, at) => [String(at), each]),
});
const keyed = (type: string, shape: 'mapping' | 'set' | undefined, ...keys: string[]): Snapshot => ({
  type,
  shape,
  entries: keys.map((key) => [key, key]),
});
const dict = (...keys: string[]) => keyed('dict', 'mapping', ...keys);
const instance = (fields: Record<string, Snapshot>): Snapshot => ({ type: 'Cart', entries: Object.entries(fields) });
const isWritten = (word: string) => ['name', 'Content', 'Type', 'total', '_seen'].includes(word);

function run(state: Partial<State> = {}, details: Partial<Details> = {}): Observation {
  const empty = { arguments: {}, globals: {}, invented: {}, altered: {}, callbacks: {} };
  const whole = { result: 'None', awaited: false, returnedArgument: null, ...empty, ...state };
  return {
    outcome: 'returned',
    completed: [],
    failed: [],
    choices: [],
    details: { injected: [], computed: [], events: [], output: '', errorOutput: '', state: whole, ...details },
  };
}

const raising = (type: string, message: string, deliberate: boolean): Observation => ({
  ...run(),
  outcome: 'raised',
  exception: { type, message, deliberate },
});
const event = (kind: RunEvent['kind'], target: string, ...values: Snapshot[]): RunEvent => ({
  kind,
  target,
  arguments: values.map((each, at) => [String(at), each]),
  text: `${target}()`,
  line: 1,
});
const doing = (...events: RunEvent[]) => run({}, { events });
const between = (old: Observation, now: Observation) => firstDifference(old, now, isWritten);

describe('two values', () => {
  test('differ at the first part that does', () => {
    const [old, now] = ['2', '3'].map((last) => instance({ items: list('1', last) }));
    expect(firstDivergence('cart', old, now)).toEqual({ path: 'cart.items[1]', old: '2', new: '3' });
    expect(firstDivergence('xs', list('1'), list())).toEqual({ path: 'xs[0]', old: '1', new: '(nothing)' });
  });

  test('may differ in the last digits of a float, but not in type', () => {
    expect(firstDivergence('x', '0.30000000000000004', '0.3')).toBeUndefined();
    expect(firstDivergence('x', '0.3001', '0.3')).toBeDefined();
    expect(firstDivergence('x', '1', '1.0')).toBeDefined();
  });

  test.each([
    ['dict', 'mapping'],
    ['Set', 'set'],
    ['{}', undefined],
  ] as const)('differ in the order of the data in a %s', (type, shape) => {
    const [old, now] = [list(keyed(type, shape, 'a', 'b')), list(keyed(type, shape, 'b', 'a'))];
    expect(firstDivergence('x', old, now, isWritten)).toEqual({ path: 'the order of x[0]', old: 'a, b', new: 'b, a' });
    expect(firstDivergence('x', old, now)).toBeUndefined();
  });

  test.each([
    [
      'the keys that the code spells out',
      dict("'name'", "'Content-Type'", "'a'"),
      dict("'a'", "'Content-Type'", "'name'"),
    ],
    ["an instance's fields", instance({ a: '1', b: '2' }), instance({ b: '2', a: '1' })],
    ['a private field', instance({ _cache: dict('a', 'b') }), instance({ _cache: dict('b', 'a') })],
  ])('do not differ in the order of %s', (_, old, now) => {
    expect(firstDivergence('x', old, now, isWritten)).toBeUndefined();
  });

  test('are shown as literals, and cut around the place where they differ', () => {
    expect(showSnapshot(instance({ items: list('1', dict('2')) }))).toBe('Cart(items=[1, {2: 2}])');
    const { old, new: now } = toldApart(`${'x'.repeat(500)}old`, `${'x'.repeat(500)}new`);
    expect([old, now]).toEqual([`…${'x'.repeat(100)}old`, `…${'x'.repeat(100)}new`]);
  });
});

describe('two runs', () => {
  test.each<[string, Observation, Observation, string]>([
    ['a result', run({ result: '1' }), run({ result: '2' }), 'result'],
    ['the order of a result', run({ result: dict('1', '2') }), run({ result: dict('2', '1') }), 'the order of result'],
    ['an argument against its copy', run({ returnedArgument: 'xs' }), run(), 'result'],
    ['having to be awaited', run({ awaited: true }), run(), 'result'],
    ['finishing', run(), { ...run(), outcome: 'timed-out' }, 'ending'],
    ["an error's type", raising('KeyError', '', false), raising('IndexError', '', false), 'ending'],
    ['a message that the code wrote', raising('E', 'a', true), raising('E', 'b', true), 'ending'],
    ['a global', run({ globals: { total: '1' } }), run(), 'total'],
    [
      'an altered argument',
      run({ invented: { xs: list('1') }, altered: { xs: list() } }),
      run({ invented: { xs: list() } }),
      'xs[0]',
    ],
    [
      'the order of effects',
      doing(event('call', 'a'), event('call', 'b')),
      doing(event('call', 'b'), event('call', 'a')),
      'call 1',
    ],
    [
      "an effect's argument",
      doing(event('call', 'send', '1')),
      doing(event('call', 'send', '2')),
      'call 1, send: arguments[0]',
    ],
    [
      'an effect and a yield',
      doing(event('yield', ''), event('call', 'a')),
      doing(event('call', 'a'), event('yield', '')),
      'call 1, a',
    ],
    ['output', run({}, { output: 'a\nb\n' }), run({}, { output: 'a\nc\n' }), 'output, line 2'],
  ])('differ in %s', (_, old, now, path) => {
    expect(between(old, now)?.path).toBe(path);
    expect(between(now, old)?.path).toBe(path);
    expect(between(old, old)).toBeUndefined();
  });

  test.each<[string, Observation, Observation]>([
    ['the words of an accident', raising('E', 'a', false), raising('E', 'b', false)],
    ['how often a query is asked', doing(event('query', 'a'), event('query', 'a')), doing(event('query', 'a'))],
    ['a global that only one version has', run({ globals: { cache: '1' } }), run()],
    [
      'the order of a private global',
      run({ globals: { _seen: dict('1', '2') } }),
      run({ globals: { _seen: dict('2', '1') } }),
    ],
    ['a value that is put back', run({ invented: { 'a.n': '1' } }, { events: [event('set', 'a.n', '1')] }), run()],
  ])('do not differ in %s', (_, old, now) => {
    expect(between(old, now)).toBeUndefined();
  });
});
