import type { TestStyle } from './test-style';

export const assertion = ({ hasExpect }: TestStyle, condition: string): string =>
  hasExpect ? `expect(${condition}).toBe(true);` : `assert.ok(${condition});`;

export function equality({ hasExpect }: TestStyle, actual: string, expected: string): string {
  if (!hasExpect) return `assert.deepStrictEqual(${actual}, ${expected});`;
  return `expect(${actual}).${/^([[{]|new )/.test(expected) ? 'toStrictEqual' : 'toBe'}(${expected});`;
}

/** A call that starts with `await` is expected to reject. */
export function throwing({ hasExpect }: TestStyle, call: string, exception = ''): string {
  const isAsync = call.startsWith('await ');
  const action = isAsync ? `async () => ${call.slice('await '.length)}` : `() => ${call}`;
  if (!hasExpect)
    return `${isAsync ? 'await assert.rejects' : 'assert.throws'}(${[action, exception].filter(Boolean).join(', ')});`;
  return isAsync
    ? `await expect(${action}).rejects.toThrow(${exception});`
    : `expect(${action}).toThrow(${exception});`;
}

const mockers = { Vitest: 'vi', Jest: 'jest', Mocha: 'mock', 'node:test': 'mock' };

export const mockOf = ({ framework }: TestStyle, implementation = ''): string =>
  `${mockers[framework]}.fn(${implementation})`;

/** The expression that replaces a method for a while, and the method of its result that puts it back. */
export function spyOn(
  { framework }: TestStyle,
  owner: string,
  method: string,
  implementation?: string,
): [string, string] {
  return mockers[framework] === 'mock'
    ? [`mock.method(${owner}, "${method}", ${implementation})`, 'mock.restore()']
    : [
        `${mockers[framework]}.spyOn(${owner}, "${method}")${implementation ? `.mockImplementation(${implementation})` : ''}`,
        'mockRestore()',
      ];
}
