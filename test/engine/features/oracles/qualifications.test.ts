import { describe, expect, it } from 'vitest';
import { suggested } from './suggesting';

const inPython = (signature: string, doc: string) => suggested({ 'act.py': `def ${signature}:\n    """${doc}"""\n` });
const inScript = (signature: string, doc: string) =>
  suggested({ 'act.ts': `/** ${doc} */\nexport function ${signature} {}` });

describe('the rest of a comment', () => {
  it.each([
    ['act(word: str, text: str) -> bool', 'Return True if word is in text. The comparison is case-insensitive.'],
    ['act(x: float, tol: float = 0.1) -> bool', 'Return True if x is zero.'],
    ['act(xs, default=None)', 'Raises ValueError if xs is empty. If default is given, no error is raised.'],
    ['act(n: int, strict: bool)', 'In strict mode, raises ValueError if n is negative.'],
    ['act(n: int) -> int', 'Return a positive number. On failure, -1 is returned.'],
    ['act(n: int)', 'Take some.\n\n    :param n: The limit, must be positive. Pass -1 for no limit.\n    '],
  ])('withdraws a reading of %s: %s', async (signature, doc) => {
    expect(await inPython(signature, doc)).toEqual([]);
  });

  it.each(['Also returns True if it is large.', 'Returns True if it is lucky.', 'Otherwise it is looked up.'])(
    'keeps "true if" from meaning "only if": %s',
    async (more) => {
      const found = await inPython('act(n: int) -> bool', `Returns True if n is negative. ${more}`);
      expect(found).toEqual(['post: result if n < 0 else True']);
    },
  );

  it('takes nothing away where it qualifies nothing', async () => {
    const found = await inPython('act(n: int) -> bool', 'Returns True if n is negative. See also sign.');
    expect(found).toEqual(['post: result if n < 0 else not result']);
  });
});

describe('sentences that only look like a promise', () => {
  it.each([
    ['act(n: int)', 'Return a function that returns True if n is positive.'],
    ['act(n: int = None)', 'Take some.\n\n    :param n: A positive number, or None for all.\n    '],
    ['act(n: int)', 'Return a callable that raises ValueError if n is negative.'],
    ['act(a: int, b: int)', 'Raises ValueError if a and b are not both positive.'],
    ['act(n: int)', 'Raises ValueError if n is not in range(1, 10).'],
    ['act(x: float)', 'Raises ValueError if x is not an integer.'],
    ['act(name)', 'Returns the PluginStore object or an empty one.'],
  ])('%s: %s', async (signature, doc) => {
    expect(await inPython(signature, doc)).toEqual([]);
  });

  it('does not take the state after a call as a guard', async () => {
    const source = `export class Stack {
      size = 0;
      /** @returns true if the stack is empty afterwards */
      drop(): boolean {}
    }`;
    expect(await suggested({ 'stack.ts': source })).toEqual([]);
  });

  it('does not compare the identities of objects that are said to be equal', async () => {
    const doc = '@returns true if a and b are equal';
    expect(await inScript('same(a: number[], b: number[]): boolean', doc)).toEqual([]);
    expect(await inScript('same(a: number, b: number): boolean', doc)).toEqual(['post: a === b ? result : !result']);
  });
});

it('requires nothing of an optional parameter that is left out', async () => {
  const doc = '@param n - must be positive';
  expect(await inScript('take(n?: number)', doc)).toEqual(['pre: n === undefined || n! > 0']);
  expect(await inScript('take(n: number | null)', doc)).toEqual(['pre: n === null || n! > 0']);
  expect(await inPython('take(n: int | None)', 'n must be positive.')).toEqual(['pre: n is None or n > 0']);
});

it('takes "the array" for the one list that a function is given', async () => {
  const found = await inPython(
    'only(xs: list)',
    'Raises ValueError if the array is empty or has more than one element.',
  );
  expect(found).toEqual(['ValueError: len(xs) == 0 or len(xs) > 1']);
});
