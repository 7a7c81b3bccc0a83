import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkout } from '../../../support/project';
import { compareIn } from '../../languages/typescript/running/verdicts';

/** What makes two runs of the same code look different: chance, time, addresses, NaN, order, cycles and state. */
const python = {
  file: 'module.py',
  values: `a; b; a + b; a[0]; a.name; helper(a); float("nan"); random.random(); time.time(); uuid.uuid4(); object();
    repr(object()); {"x", "y", "z"}; (lambda: a); (each for each in [a]); os.getpid(); next(counter);
    datetime.datetime.now(); os.urandom(4); open("missing.txt").read(); hash("text"); Point(); str(Point());
    id(a); id(Point())`,
  statements: ['out.append($)', 'print($)', 'seen.append($)', 'if a: out.append($)', 'out.append([out, $])'],
  module: (body: string[]) => `import datetime, itertools, os, random, time, uuid
seen, counter = [], itertools.count()
class Point: pass
def f(a, b):
    out = []
    ${body.join('\n    ')}
    return out, len(seen)
`,
  idle: 'unused = [0]',
};
const javascript = {
  file: 'module.js',
  values: `a; b; a + b; a[0]; a.name; helper(a); NaN; Math.random(); Date.now(); new Date(); Symbol();
    performance.now(); new Set([a, b]); (() => a); new Map([[a, b]]).keys(); counter++; crypto.randomUUID();
    process.pid; new Error("no"); Promise.resolve(a); process.hrtime(); new WeakMap(); new Error("no").stack;
    new Point()`,
  statements: ['out.push($);', 'console.log($);', 'seen.push($);', 'if (a) out.push($);', 'out.push([out, $]);'],
  module: (body: string[]) => `const seen = [];
let counter = 0;
class Point {}
export function f(a, b) {
  const out = [];
  ${body.join('\n  ')}
  return [out, seen.length];
}
`,
  idle: 'const unused = [0];',
};

const cwd = join(checkout, 'examples', 'python-refactoring');

test.each([python, javascript])('a function against itself is never changed, in $file', async (language) => {
  const statement = fc
    .tuple(fc.constantFrom(...language.statements), fc.constantFrom(...language.values.split(/;\s+/)))
    .map(([form, value]) => form.replace('$', value));
  const property = fc.asyncProperty(fc.array(statement, { minLength: 3, maxLength: 6 }), async (body) => {
    // The same text would not be run at all, so one side gets a statement that does nothing.
    const [old, now] = [language.module(body), language.module([language.idle, ...body])];
    const { functions } = await compareIn(cwd, language.file, old, now);
    expect(functions).toHaveLength(1);
    expect(functions[0]?.runs).toBeGreaterThan(0);
    expect(functions[0]?.witness).toBeUndefined();
    expect(functions[0]?.verdict).not.toBe('changed');
  });
  await fc.assert(property, { seed: 9, numRuns: 5 });
});

test('an address inside a string is no difference', async () => {
  const body = 'seen.append(repr(object()))';
  const report = await compareIn(cwd, python.file, python.module([body]), python.module(['kept = object()', body]));
  expect(report.verdict).toBe('preserved');
});

test.each([
  ['out += [id(a), id(b), id(Point())]', 'second = id(b); out += [id(a), second, id(Point())]', 'preserved'],
  ['out.append(id(out) == id(seen))', 'out.append(out is seen)', 'preserved'],
  ['out.append(id(a))', 'out.append(id(b))', 'changed'],
])('a number from id() is alike on both sides: %s', async (old, now, verdict) => {
  const report = await compareIn(cwd, python.file, python.module([old]), python.module([now]));
  expect(report.verdict).toBe(verdict);
});
