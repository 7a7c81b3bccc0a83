import { expect, test } from 'vitest';
import { compare } from './checking';

const judge = async (file: string, text: string) => {
  const [old, now] = ['$1', '$2'].map((side) => text.replace(/«(.*?)¦(.*?)»/gs, side));
  return (await compare(old, now, {}, file)).functions[0];
};

test.each([
  [
    'a.py',
    'def f(n: int):\n if n > 0« and hash(str(n)) != 17¦»:\n  return 1\n return 2',
    /`hash.* != 17`, at line 2 of the baseline.*being false/,
  ],
  [
    'a.py',
    'def f(n: int):\n if «¦n * n != 1522756 + n - n and »n > 0 and n < 9:\n  return 1\n return 2',
    /`n \* n != .*`, at line 2, .*being false/,
  ],
  [
    'a.ts',
    'export const f = (s: string) => (s.length > 1«¦ || btoa(escape(s)) === "zzz"» ? 1 : 2);',
    /`btoa.*being true/,
  ],
  ['a.ts', 'export const f = (s: string) => (btoa(escape(s)) === "zzz" ? «1¦3» : 2);', /`btoa.*being true/],
  ['a.py', 'def f(n: int):\n return «1¦3» if hash(str(n)) == 17 else 2', /`hash.*being true/],
])('%s: a part that never decides its branch leaves the verdict open', async (file, text, reason) => {
  expect(await judge(file, text)).toMatchObject({ verdict: 'inconclusive', reason: expect.stringMatching(reason) });
});

test.each([
  [
    'a.py',
    "def f(o):\n if o.kind == 'gift' and o.total > 250 and «not o.is_rush and ¦»o.zone == 'EU' and o.count == 7:\n  return 0\n return 5",
  ],
  [
    'a.js',
    "export function f(o) { if (o.kind === 'gift' && o.total > 250 && «¦o.tier !== 'gold' && »o.zone === 'EU' && o.count === 7) return 0; return 5; }",
  ],
  ['a.py', 'def f(a: int, b: int, c: int):\n return a > 40 and (b == 9« or a + 3 * c == b + 1000¦»)'],
  ['a.py', 'import re\nCODE = re.compile(r"^[A-Z]{2}-\\d{«3,5¦3,6»}$")\ndef f(s):\n return bool(CODE.match(s))'],
  ['a.py', 'import re\ndef f(s):\n return re.sub(r"(?P<a>\\w+)@[a-z«.¦.-»]+", "", s)'],
  ['a.ts', 'export const f = (s: string) => /^v\\d+(\\.\\d+)«*¦?»(-(rc|beta))?$/.test(s);'],
])('%s: a difference behind one part, or one piece of a pattern, is found', async (file, text) => {
  expect((await judge(file, text))?.verdict).toBe('changed');
});

test.each([
  ['a.py', 'def f(a, b):\n if «not (a > 1 and b is None)¦a <= 1 or b is not None»:\n  return 1\n return 2'],
  ['a.py', 'def f(n: int):\n «k¦size» = n * n\n if «k¦size» >= 0:\n  return 1 «+ 1¦* 2»'],
  ['a.ts', 'export function f(a: number, b: string) { «if (a > 1) if (b)¦if (a > 1 && b)» return 1; return 2; }'],
  ['a.py', 'import re\ndef f(s: str):\n return bool(re.fullmatch(r"«[0-9][0-9]*¦[0-9]+»", s))'],
])('%s: a condition that is only written otherwise is preserved', async (file, text) => {
  expect((await judge(file, text))?.verdict).toBe('preserved');
});

const rare = 'hash(str(n)) == 17';

test.each([
  [
    'a statement that moved past a branch that no run takes',
    'a.py',
    `def f(n: int):\n« n = abs(n)\n¦» if ${rare}:\n  n = -1\n«¦ n = abs(n)\n» return n`,
    /no run reached/,
  ],
  [
    'a dropped argument that shows in no run',
    'a.py',
    `def g(n, cache=True):\n return 1 if cache and ${rare} else 2\ndef f(n: int):\n return g(n«, cache=False¦»)`,
    /passes `cache` to g/,
  ],
  [
    'a removed statement that reworks a variable',
    'a.js',
    "export function f(s) {\n«  s = s.replace(btoa('key'), '');\n¦»  return s.length;\n}",
    /reworks `s`, at line 2 of the baseline/,
  ],
])('%s leaves the verdict open', async (_, file, text, reason) => {
  expect(await judge(file, text)).toMatchObject({ verdict: 'inconclusive', reason: expect.stringMatching(reason) });
});

test.each([
  `def f(n: int):\n« total = 0\n¦» if ${rare}:\n  print(n)\n«¦ total = 0\n» return total + n`,
  'def g(n, twice=False):\n return 2 * n if twice else n\ndef f(n: int):\n return g(n«, twice=False¦»)',
  'def f(n: int):\n m = n + 1\n« n = n + 1\n¦» return m',
])('such an edit is preserved where it can have no bearing: %j', async (text) => {
  expect((await judge('a.py', text))?.verdict).toBe('preserved');
});
