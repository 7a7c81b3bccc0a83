import { describe, expect, test } from 'vitest';
import { merged, work } from './merging';

/** Two functions with one body, and the places of the block that starts and ends so many lines in. */
function twice(body: string, head = 0, tail = 0): [Record<string, string>, string] {
  const length = body.split('\n').length;
  const range = (at: number) => (head + tail > 0 ? `a.py:${at + 1 + head}-${at + length - 1 - tail}` : `a.py:${at}`);
  return [{ 'a.py': `def f(rows):\n${body}def g(rows, more):\n${body}` }, `${range(1)} ${range(1 + length)}`];
}

describe('a merge', () => {
  test.each([
    ['returns early', twice(`    if not rows:\n        return len(rows)\n${work()}    done()\n`, 0, 1)],
    ['returns early and also sets', twice(`    if not rows:\n        return\n${work()}    done(first)\n`, 0, 1)],
    [
      'no parameter can stand there',
      [{ 'a.py': `def f(rows):\n${work()}    rows.a = 1\ndef g(rows):\n${work()}    rows.b = 1\n` }, 'a.py:1 a.py:6'],
    ],
    [
      'would not type-check',
      [
        {
          'a.ts': ['f', 'g']
            .map(
              (name) => `export function ${name}(shelf: { rows?: number[] }) {
  if (!shelf.rows) throw new Error('${name}');
  const positive = shelf.rows.filter((row) => row > 0 && Number.isFinite(row));
  const squares = positive.map((row) => row * row).sort((first, second) => first - second);
  return squares.slice(0, 10).join(', ').padEnd(80, '.');
}
`,
            )
            .join(''),
        },
        'a.ts:3-5 a.ts:9-11',
      ],
    ],
    ['jumps out', twice(`    for row in rows:\n        if row:\n            break\n${work('        ')}`, 1)],
    ['may have no value yet', twice(`    if rows:\n        late = 1\n${work()}    rows and use(late)\n`, 2)],
    ['within a try', twice(`    try:\n${work('        ')}    except Exception:\n        use(first)\n`, 1, 2)],
    ['a function outside the shared code', twice(`    first = 0\n    show = lambda: first\n${work()}`, 2)],
    ['`locals(`', twice(`${work()}    return locals()\n`)],
    ['`global total`', twice(`    global total\n${work()}    total = first\n`)],
    ['hardly longer', twice('    return rows\n')],
    [
      'more than names and constants',
      [{ 'a.py': `def f(rows):\n${work()}def g(rows):\n${work().replace('+', '*')}` }, 'a.py:1 a.py:5'],
    ],
    [
      'not the same variable',
      [
        { 'a.py': `def f(rows):\n${work()}def g(rows):\n${work().replace('(first, second', '(second, first')}` },
        'a.py:1 a.py:5',
      ],
    ],
    [
      'close a circle',
      [{ 'a.py': `import b\ndef f(rows):\n${work()}`, 'b.py': `import a\ndef g(rows):\n${work()}` }, 'a.py:2 b.py:2'],
    ],
    [
      'has no way to import',
      [{ 'a+1.py': `def f(rows):\n${work()}`, 'a+2.py': `def g(rows):\n${work()}` }, 'a+1.py:1 a+2.py:1'],
    ],
    [
      'runs code when it is imported',
      [{ 'a.py': `def f(rows):\n${work()}f([])\n`, 'b.py': `def g(rows):\n${work()}g([])\n` }, 'a.py:1 b.py:1'],
    ],
    [
      'is not written',
      [
        {
          'a.ts': ['f', 'g']
            .map(
              (name) =>
                `function ${name}() {\n  const rows = load();\n${work('  const ').replace('const report', 'report')}}\n`,
            )
            .join(''),
        },
        'a.ts:3-5 a.ts:9-11',
      ],
    ],
  ] as [string, [Record<string, string>, string]][])(
    'is refused with the reason: %s',
    async (reason, [files, places]) => {
      const answer = await merged(files, places);
      expect([answer.split(':')[0], answer]).toEqual(['unsafe-edit', expect.stringContaining(reason)]);
    },
  );
});
