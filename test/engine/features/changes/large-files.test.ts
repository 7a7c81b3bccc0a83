import { describe, expect, test, vi } from 'vitest';
import { acceptInText } from '../../../../engine/features/changes/accept-change';
import { checkChanges } from '../../../../engine/features/changes/check-changes';
import { narrowToEdit } from '../../../../engine/features/changes/narrowing/narrow-to-edit';
import { languageOf } from '../../../../engine/languages/languages';
import { python as pythonLanguage } from '../../../../engine/languages/python/python';
import { makeProject } from '../../../support/project';
import { check, overrides } from './checking';

const many = (count: number, write: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => write(n)).join('');
const fillers = {
  py: (n: number) => `def f${n}(a, b):\n    """Number ${n}."""\n    return a * ${n} + b\n\n\nV${n} = f${n}\n`,
  ts: (n: number) => `/** Number ${n}. */\nexport function f${n}(a: number, b: number) {\n  return a * ${n} + b;\n}\n`,
  js: (n: number) => `/** Number ${n}. */\nexports.f${n} = function (a, b) {\n  return a * ${n} + b;\n};\n`,
};
type Extension = keyof typeof fillers;

/** The parts, with so many unrelated functions around each that the file is a large one. */
const spread = (extension: Extension, parts: string[], gap = 1000) =>
  [...parts, ''].map((part, at) => `${many(gap, (n) => fillers[extension](at * gap + n))}${part}\n`).join('');

function verdictsOn(extension: Extension, text: string, edit: [string, string], others = {}) {
  const file = `large.${extension}`;
  expect(text).toContain(edit[0]);
  const cwd = makeProject({ [file]: Buffer.from(text.replace(...edit)), ...others });
  return check({ cwd, paths: [file], baseline: { kind: 'text', text, label: 'the checkpoint' } });
}

async function narrowed(extension: Extension, text: string, edit: [string, string]) {
  const syntax = await (languageOf(`large.${extension}`) ?? expect.unreachable()).loadSyntax();
  const read = vi.spyOn(syntax.topLevel ?? expect.unreachable(), 'read');
  const texts = await narrowToEdit([text, text.replace(...edit)], syntax);
  return { texts, parsed: read.mock.calls.map(([stretch]) => stretch.length) };
}

describe('the work follows the edit', () => {
  test.each(['py', 'ts', 'js'] as const)(
    'in a .%s file, which is parsed once, in small stretches',
    async (extension) => {
      const text = many(8000, fillers[extension]);
      const { texts, parsed } = await narrowed(extension, text, ['a * 4000 + b', 'a * 4000 - b']);
      for (const each of texts) {
        expect(each.replaceAll('\n', '').length).toBeLessThan(400);
        expect(each.split('\n')).toHaveLength(text.split('\n').length);
      }
      expect(parsed.reduce((sum, each) => sum + each)).toBeLessThan(1.2 * text.length);
      expect(Math.max(...parsed)).toBeLessThan(70_000);
    },
  );

  test('inside the wrapper of a bundle', async () => {
    const body = many(4000, (n) => `  function f${n}(a) {\n    return a + ${n};\n  }\n`);
    const text = `(function (root) {\n${body}  root.first = f1;\n})(this);\n`;
    const edit: [string, string] = ['a + 2000;', 'a - 2000;'];
    expect((await narrowed('js', text, edit)).texts[1].replaceAll('\n', '').length).toBeLessThan(400);
    expect((await verdictsOn('js', text, edit)).functions).toMatchObject([
      { name: 'f2000', verdict: 'changed', location: { startLine: 6002 } },
    ]);
  });

  test('inside an exported object', async () => {
    const entries = many(4000, (n) => `  f${n}(a) {\n    return a + ${n};\n  },\n`);
    const text = `module.exports = {\n${entries}  last(a) {\n    return this.f7(a);\n  }\n};\n`;
    const edit: [string, string] = ['a + 2000;', 'a - 2000;'];
    expect((await narrowed('js', text, edit)).texts[1].replaceAll('\n', '').length).toBeLessThan(400);
    expect((await verdictsOn('js', text, edit)).functions).toMatchObject([
      { verdict: 'changed', location: { startLine: 6002 } },
    ]);
    expect((await narrowed('js', text, ['this.f7(a)', 'a + 7'])).texts[0]).toContain('a + 7;');
  });

  test('progress is shown first, and a cancel is heard before any runner starts', async () => {
    const text = many(8000, fillers.py);
    const cwd = makeProject({ 'large.py': text.replace('a * 4000 + b', 'a') });
    const [stop, heard] = [new AbortController(), [] as string[]];
    const onProgress = (message: string) => {
      heard.push(message);
      setImmediate(() => stop.abort());
    };
    const request = { cwd, overrides, paths: ['large.py'], baseline: { kind: 'text', text, label: 'old' } as const };
    await expect(checkChanges(request, { signal: stop.signal, onProgress })).rejects.toThrow(/aborted/);
    expect(heard).toEqual(['Finding the edits in large.py']);
  });
});

describe.each([
  {
    extension: 'py' as const,
    head: 'STEP = 3\nclass Big:\n    def __init__(self):\n        self.base = STEP\n',
    method: (n: number) => `    def m${n}(self, a: int):\n        return a + ${n}\n\n`,
    tail: '    def last(self, a: int):\n        return self.m7(a)\n',
    named: 'self.m7(a)',
    computed: 'getattr(self, "m" + "7")(a)',
  },
  {
    extension: 'ts' as const,
    head: 'const STEP = 3;\nexport class Big {\n  base = STEP;\n',
    method: (n: number) => `  m${n}(a: number) {\n    return a + ${n};\n  }\n\n`,
    tail: '  last(a: number) {\n    return this.m7(a);\n  }\n}\n',
    named: 'this.m7(a)',
    computed: 'this["m" + "7"](a)',
  },
])('in a large class of a .$extension file', ({ extension, head, method, tail, named, computed }) => {
  const text = head + many(3000, method) + tail;

  test('only the methods that are named are read', async () => {
    const [old] = (await narrowed(extension, text, [named, 'a + 7'])).texts;
    expect(old.replaceAll('\n', '').length).toBeLessThan(500);
    expect(old).toContain('STEP = 3');
    expect((await verdictsOn(extension, text, [named, 'a + 7'])).verdict).toBe('preserved');
    expect((await verdictsOn(extension, text, [named, 'a + 8'])).verdict).toBe('changed');
  });

  test('all are read where one may be called by a computed name', async () => {
    expect((await narrowed(extension, text, [named, computed])).texts[0] === text).toBe(true);
  });
});

describe('what lies far from the edit still counts', () => {
  const python = spread('py', [
    'RATE = 2\nTABLE = {}',
    'DOUBLE = RATE * 2; OTHER = 1\nTABLE["a"] = 5',
    'def helper(x):\n    return x * TABLE["a"]',
    'def price(x: int):\n    return helper(x) + DOUBLE',
  ]);

  test('helpers, values and what fills them in are real', async () => {
    const report = await verdictsOn('py', python, ['helper(x) + DOUBLE', 'x * 5 + 4']);
    expect(report.functions).toMatchObject([{ name: 'price', verdict: 'preserved' }]);
  });

  test('an edited value is judged in the function that uses it through another', async () => {
    const report = await verdictsOn('py', python, ['RATE = 2', 'RATE = 3']);
    expect(report.functions).toMatchObject([{ name: 'price', verdict: 'changed' }]);
  });

  test('a removed helper is judged in its caller', async () => {
    const report = await verdictsOn('py', python, ['def helper(x):\n    return x * TABLE["a"]', '']);
    expect(report.functions).toMatchObject([{ name: 'price', verdict: 'changed' }]);
  });

  test('a syntax error is given with its line', async () => {
    const line = python.slice(0, python.indexOf('def price')).split('\n').length;
    const report = await verdictsOn('py', python, ['def price(x: int):', 'def price(x: int:']);
    expect(report.problem?.cause).toContain(`Line ${line} of large.py has a syntax error`);
  });

  test('code inside a long string is no statement', async () => {
    const inner = many(4000, (n) => `def g${n}():\n    return ${n}\n`);
    const text = `TEXT = """\n${inner}"""\n${spread('py', ['def size():\n    return len(TEXT)'])}`;
    const report = await verdictsOn('py', text, ['len(TEXT)', String(inner.length + 1)]);
    expect(report.functions).toMatchObject([{ name: 'size', verdict: 'preserved' }]);
  });

  test('a private function that takes other arguments is judged through its caller', async () => {
    const helper = 'function add(a: number, b: number) {\n  return a + b;\n}';
    const text = spread('ts', [helper, 'export function next(n: number) {\n  return add(n, 1);\n}']);
    const report = await verdictsOn('ts', text, [helper, 'function add(a: number) {\n  return a + 1;\n}']);
    expect(report.functions).toMatchObject([{ name: 'next', verdict: 'preserved' }]);
  });

  test('a variable that another function assigns may hold anything', async () => {
    const parts = [
      'let level = 0;',
      'export const peek = () => level;',
      'export function raise() {\n  level += 1;\n}',
      'export function scaled(n: number) {\n  return n + level;\n}',
    ];
    const report = await verdictsOn('ts', spread('ts', parts), ['n + level', 'n - level']);
    expect(report.functions).toMatchObject([{ name: 'scaled', verdict: 'changed' }]);
  });

  test('a module that imports the file back gets all of it', async () => {
    const text = `import { viaOther } from './other';\n${spread('ts', ['export function total(n: number) {\n  return viaOther(n);\n}'])}`;
    const other = "import { f7 } from './large';\nexport const viaOther = (n: number) => f7(n, 1);\n";
    const report = await verdictsOn('ts', text, ['return viaOther(n)', 'return n * 7 + 1'], { 'other.ts': other });
    expect(report.functions).toMatchObject([{ name: 'total', verdict: 'preserved' }]);
  });

  test('accepting a change keeps the rest of the baseline', async () => {
    const currentText = python.replace('helper(x) + DOUBLE', 'helper(x)');
    const syntax = await pythonLanguage.loadSyntax();
    expect((await acceptInText([python, currentText], 'price', syntax)) === currentText).toBe(true);
  });
});
