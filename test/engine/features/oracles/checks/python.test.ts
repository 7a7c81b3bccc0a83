import { spawnSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { draftOracleTest } from '../../../../../engine/features/oracles/insert/draft-oracle-test';
import { dedent, makeProject, pythons, snapshot } from '../../../../support/project';
import { asks, compare, either, ensures, insert, is, requires, statusesOf, throws, withOracles } from './checking';

const stack = `
  class Stack:
      def __init__(self, capacity: int):
          self.capacity = capacity
          self.items = []

      def is_empty(self) -> bool:
          return not self.items

      def push(self, item: str) -> None:
          self.items.append(item)

      def pop(self) -> str:
          return self.items.pop()


  def percent(part: int) -> float:
      if part < 0 or part > 100:
          raise ValueError("out of range")
      return part / 100


  def repeat(text: str, count: int) -> str:
      if count < -1:
          raise ValueError("negative")
      return text * count
`;
const outOfRange = throws('ValueError', either(compare('part', '<', 0), compare('part', '>', 100)));
const negativeCount = throws('ValueError', compare('count', '<', 0));

describe('checking Python assertions', () => {
  it('tells promises that hold from those that do not, with the smallest input', async () => {
    const root = makeProject({
      'stack.py': `${stack}

  def mean(values):
      return sum(values) / len(values)


  def chunks(items: list[int], width: int):
      if width < 1:
          raise ValueError("width")
      yield items[:width]


  async def distance(a: int, b: int) -> int:
      return a - b
      `,
    });
    const file = await withOracles(root, 'stack.py', {
      'Stack.pop': [throws('IndexError', asks('this', 'is_empty'))],
      percent: [outOfRange, ensures(compare('result', '<=', 1))],
      repeat: [negativeCount],
      mean: [throws('ValueError', is('values', 'empty'))],
      chunks: [throws('ValueError', compare('width', '<', 1))],
      distance: [ensures(compare('result', '>=', 0))],
    });
    expect(await statusesOf(file)).toEqual({
      'Stack.pop#0': 'holds',
      'percent#0': 'holds',
      'percent#1': 'holds',
      'repeat#0': "violated: repeat('some example text', -1) returned ''",
      'mean#0': 'violated: mean([]) raised ZeroDivisionError: division by zero',
      'chunks#0': 'holds',
      'distance#0': 'violated: distance(1, 2) returned -1',
    });
  });

  it('holds nothing against the code that its types or its other promises exclude', async () => {
    const root = makeProject({
      'rules.py': `
        def pick(items: list[int], index: int) -> int:
            if index < 0:
                raise IndexError(index)
            if not items:
                raise ValueError("empty")
            return items[0]

        def double(n: int) -> int:
            return 2 * n

        def negate(n: int) -> int:
            return -n

        def greet(name: str) -> str:
            return f"Hello {name}"

        def triple(n: int) -> int:
            """Triple a number.

            Args:
                n: Should be the size of a batch.
            """
            return 3 * n

        def fetch(client, retries: int) -> int:
            return -len(client.history())
      `,
    });
    const file = await withOracles(root, 'rules.py', {
      pick: [throws('ValueError', is('items', 'empty')), throws('IndexError', compare('index', '<', 0))],
      negate: [ensures(compare('result', '==', 0))],
      double: [requires(compare('n', '>', 0)), ensures(compare('result', '>', 0))],
      greet: [throws('TypeError', is('name', 'null'))],
      triple: [ensures(compare('result', '>', 0))],
      fetch: [ensures(compare('result', '>', 0))],
    });
    expect(await statusesOf(file)).toEqual({
      'pick#0': 'holds',
      'pick#1': 'holds',
      'double#0': 'holds',
      'double#1': 'holds',
      'greet#0': 'unchecked: Only inputs that the declared types exclude met its condition.',
      'triple#0': 'holds',
      'negate#0': 'unchecked: Some calls went against it, but its sentence seems to speak of one case only.',
      'fetch#0': 'unchecked: The calls that went against it rested on stand-ins for objects, files or services.',
    });
  });

  it('has no effects, and outlasts code that hangs or does not load', async () => {
    const root = makeProject({
      'kept.txt': 'kept',
      'risky.py': `
        import os

        def purge(count: int) -> int:
            if count < 0:
                raise ValueError(count)
            os.remove("kept.txt")
            open("made.txt", "w").write("made")
            return count

        def note(count: int) -> None:
            open("made.txt", "w").write("made")

        def pause(count: int) -> None:
            import time
            time.sleep(count)

        def spin(n: int) -> int:
            while True:
                n += 1
      `,
      'broken.py': 'import not_installed_anywhere\nraise RuntimeError("no")\ndef one(n): return 1\n',
    });
    const before = snapshot(root);
    const positive = ensures(compare('result', '>', 0));
    const risky = await withOracles(root, 'risky.py', {
      purge: [negativeCount],
      note: [negativeCount],
      pause: [negativeCount],
      spin: [positive],
    });
    expect(await statusesOf(risky)).toEqual({
      'purge#0': 'holds',
      'note#0': 'violated: note(-1) returned None',
      'pause#0': expect.not.stringMatching(/^violated/),
      'spin#0': expect.stringMatching(/^unchecked: A call did not finish/),
    });
    expect(await statusesOf(await withOracles(root, 'broken.py', { one: [positive] }))).toEqual({
      'one#0': 'holds',
    });
    expect(snapshot(root)).toEqual(before);
  });
});

describe('inserting Python tests', () => {
  const run = (cwd: string, ...args: string[]) =>
    spawnSync(pythons.usual, ['-B', '-m', ...args], { cwd, encoding: 'utf8' });

  it('does not offer the same tests twice', async () => {
    const root = makeProject({ 'pytest.ini': '[pytest]\n', 'stack.py': stack });
    const draft = async () =>
      draftOracleTest(await withOracles(root, 'stack.py', { percent: [outOfRange] }), 'percent#0');
    insert(root, await draft());
    expect(await draft()).toEqual({ outcome: 'declined', reason: expect.stringContaining('already has this test') });
  });

  it('writes a pytest file with a test for each alternative', async () => {
    const root = makeProject({ 'pytest.ini': '[pytest]\n', 'tests/__init__.py': '', 'stack.py': stack });
    const test = await draftOracleTest(await withOracles(root, 'stack.py', { percent: [outOfRange] }), 'percent#0');
    expect(test).toMatchObject({ framework: 'pytest', createsFile: true, run: 'passed' });
    expect(insert(root, test)).toBe(
      dedent(`
        import pytest
        from stack import percent


        def test_percent_throws_value_error_when_part_is_less_than_0():
            """As documented."""
            with pytest.raises(ValueError):
                percent(-1)


        def test_percent_throws_value_error_when_part_is_more_than_100():
            """As documented."""
            with pytest.raises(ValueError):
                percent(101)
      `),
    );
    expect(run(root, 'pytest', '-q', 'tests/test_stack.py').stdout).toContain('2 passed');
  });

  it('adds to a unittest class a test that shows the contradiction', async () => {
    const root = makeProject({
      'stack.py': stack,
      'test_stack.py': `
        import unittest


        class StackTest(unittest.TestCase):
            def test_nothing(self):
                self.assertEqual(1, 1)


        if __name__ == "__main__":
            unittest.main()
      `,
    });
    const test = await draftOracleTest(await withOracles(root, 'stack.py', { repeat: [negativeCount] }), 'repeat#0');
    expect(test).toMatchObject({ framework: 'unittest', createsFile: false, run: 'failed' });
    insert(root, test);
    expect(run(root, 'unittest').stderr).toMatch(/ValueError not raised.*Ran 2 tests.*failures=1/s);
  });
});
