import { expect, test } from 'vitest';
import { languageOf } from '../../../engine/languages/languages';

/** The text with the reporting code as `@`. `#` marks the line that is asked about. */
async function placed(file: string, marked: string, expression = 'x'): Promise<string | undefined> {
  const line = marked.slice(0, marked.indexOf('#')).split('\n').length;
  const reporting = (await languageOf(file)?.loadSyntax())?.reportingAt(marked.replace('#', ''), line, expression);
  if (!reporting || 'refusal' in reporting) return reporting?.refusal;
  return reporting.text
    .replace(/with __inquest.*|__inquest_evaluated__\.call\(lambda: \(x\)\)/, '@')
    .replace(/;?try \{ Object\(globalThis.*?fail\(thrown\); \} |try \{ try \{ Class.*inquest\$2\) \{ \} /, '@ ');
}

test.each([
  ['a.py', '#def f(x):\n  "Doc"\n  return x', 'def f(x):\n  "Doc"\n  @\n  return x'],
  ['a.py', '#def f(x): return x', 'def f(x): @; return x'],
  ['a.py', 'y = f(\n#  1,\n)', '@\ny = f(\n  1,\n)'],
  ['a.py', 'if a:\n  b\n#elif c:\n  d', 'if a:\n  b\nelif @ or (c):\n  d'],
  ['a.py', 'try:\n  b\n#except E:\n  d', 'try:\n  b\nexcept E:\n  @\n  d'],
  ['a.py', 'if a:\n  b\n#\n  c', 'no-statement'],
  ['a.ts', 'if (a) {\n  b;\n#} else if (c) d;', 'if (a) {\n  b;\n} else { @ if (c) d; }'],
  ['a.ts', 'if (a) {\n  b;\n#} else {\n  d;\n}', 'if (a) {\n  b;\n} else {\n  @ d;\n}'],
  ['a.ts', '#export function f(x) {\n  return x;\n}', 'export function f(x) {\n  @ return x;\n}'],
  ['a.ts', 'xs\n#  .map((x) => x + 1);', 'xs\n  .map((x) => { @ return (x + 1); });'],
  ['a.ts', 'up:\n#for (let i = 0; ; ) continue up;', '@ up:\nfor (let i = 0; ; ) continue up;'],
  ['a.ts', 'switch (a) {\n#  case 1:\n    b;\n}', 'switch (a) {\n  case 1:\n    @ b;\n}'],
  ['a.ts', 'function f() {\n  a;\n#\n}', 'no-statement'],
  ['A.java', 'class A {\n#A() {\nsuper();\nb();\n}}', 'class A {\nA() {\nsuper();\n@ b();\n}}'],
  [
    'A.java',
    'class A { void f() { if (a) {\nb();\n#} else if (c) d(); }}',
    'class A { void f() { if (a) {\nb();\n} else { @ if (c) d(); } }}',
  ],
  [
    'A.java',
    'class A { int f() { return switch (a) {\n#case 1 -> 2;\n}; }}',
    'class A { int f() { return switch (a) {\ncase 1 -> { @ yield 2; }\n}; }}',
  ],
  ['A.java', 'class A {\n#int n = 1;\n}', 'no-statement'],
])('%s: %j', async (file, marked, expected) => {
  expect(await placed(file, marked)).toBe(expected);
});

test.each(['a.py', 'a.ts', 'A.java'])('only one expression is taken in %s', async (file) => {
  for (const text of ['', 'x +', 'a); b(c', 'a) + (b'])
    expect(await placed(file, '#a', text)).toBe('not-an-expression');
});
