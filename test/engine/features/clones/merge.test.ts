import { describe, expect, test } from 'vitest';
import { editAndCompare } from '../../../../engine/agent/edit-and-compare';
import type { CloneEditRequest } from '../../../../engine/features/clones/clone-requests';
import { editClones } from '../../../../engine/features/clones/editing/edit-clones';
import type { CheckReport } from '../../../../engine/reports/check';
import { commitAll, makeProject, snapshot, writeFiles } from '../../../support/project';
import { blockProjects } from './block-projects';

const unjudged: CheckReport = {
  schemaVersion: 1,
  kind: 'check',
  outcome: 'checked',
  verdict: 'inconclusive',
  baseline: '',
  files: [],
  functions: [],
  seed: 0,
  notices: [],
};
const placesIn = (places: string) =>
  places.split(' ').map((place) => {
    const [file = '', line, endLine] = place.split(/[:-]/);
    return { file, line: Number(line), endLine: Number(endLine) || undefined };
  });

/** The new texts, or why there are none. No code runs. */
async function rewritten(cwd: string, action: CloneEditRequest['action'], places: string): Promise<string> {
  let texts: string[] = [];
  const compare = async (edited: Record<string, string>) => {
    texts = Object.values(edited);
    return unjudged;
  };
  const { problem } = await editClones({ cwd, action, members: placesIn(places) }, { compare });
  return problem ? `${problem.code}: ${problem.cause}` : texts.join('----\n');
}
const merged = (files: Record<string, string>, places: string) => rewritten(makeProject(files), 'merge', places);

const work = (indent = '    ') =>
  [
    'first = compute(rows, "a long enough argument") + offset(rows)',
    'second = compute(first, "another long argument") - offset(first)',
    'report(first, second, "and a third long argument")',
  ]
    .map((line) => `${indent}${line}\n`)
    .join('');
/** Two functions with one body, and the places of the block that starts and ends so many lines in. */
function twice(body: string, head = 0, tail = 0): [Record<string, string>, string] {
  const length = body.split('\n').length;
  const range = (at: number) => (head + tail > 0 ? `a.py:${at + 1 + head}-${at + length - 1 - tail}` : `a.py:${at}`);
  return [{ 'a.py': `def f(rows):\n${body}def g(rows, more):\n${body}` }, `${range(1)} ${range(1 + length)}`];
}

describe('a merge', () => {
  test.each([
    ['python', 'a.py:5', 'from a import compute_spread'],
    ['typescript', 'a.ts:5', "+import { computeSpread } from './a';"],
    ['java', 'Reports.java:5', '+        int step = computeSpread(entries);'],
  ] as const)(
    'of a block in %s is judged by running both callers, and writes nothing',
    async (language, place, line) => {
      const cwd = makeProject(blockProjects[language]);
      const before = snapshot(cwd);
      const report = await editAndCompare({ cwd, action: 'merge', members: placesIn(place) }, {});
      expect(report).toMatchObject({ outcome: 'offered', verdict: 'preserved', diff: expect.stringContaining(line) });
      expect(report.comparison?.functions.filter(({ runs }) => runs > 0).length).toBeGreaterThanOrEqual(2);
      expect(snapshot(cwd)).toEqual(before);
    },
  );

  test('that a run shows to change behaviour is refused', async () => {
    const body = `    names = [each.name for each in traceback.extract_stack(limit=1)]\n    label = "-".join(names).upper().center(30, "*")\n    return label + str(len(rows))\n`;
    const cwd = makeProject({ 'a.py': `import traceback\ndef f(rows):\n${body}def g(rows):\n${body}` });
    const report = await editAndCompare({ cwd, action: 'merge', members: placesIn('a.py:2 a.py:6') }, {});
    expect([report.outcome, report.verdict, report.diff]).toEqual(['refused', 'changed', undefined]);
  });

  test('in Python makes differences parameters, keeps docstrings and strings, and mends the imports', async () => {
    const file = (name: string, digits: number) => `import math
import os


async def ${name}_total(rows: list, rate: float) -> str:
    """Of a ${name}."""
    # Rounded up.
    amount = math.ceil(sum([await row.price() for row in rows]) * (1 + rate))
    note = """Due:
  now"""
    return f"${name} {amount}".ljust(${digits}) + note


HOME = os.sep
`;
    expect(
      await merged(
        { 'shop/__init__.py': '', 'shop/a.py': file('bill', 2), 'shop/b.py': file('quote', 3) },
        'shop/a.py:5 shop/b.py:5',
      ),
    ).toMatchInlineSnapshot(`
      "import math
      import os


      async def shared_total(
          rows: list, rate: float, text: str, amount_value: int
      ) -> str:
          # Rounded up.
          amount = math.ceil(sum([await row.price() for row in rows]) * (1 + rate))
          note = """Due:
        now"""
          return f"{text}{amount}".ljust(amount_value) + note


      async def bill_total(rows: list, rate: float) -> str:
          """Of a bill."""
          return await shared_total(rows, rate, "bill ", 2)


      HOME = os.sep
      ----
      import os

      from .a import shared_total


      async def quote_total(rows: list, rate: float) -> str:
          """Of a quote."""
          return await shared_total(rows, rate, "quote ", 3)


      HOME = os.sep
      "
    `);
  });

  test('in TypeScript keeps types and generics, and makes a method of what uses this', async () => {
    const method = (name: string, kind: string) => `  async ${name}<T>(items: T[], limit?: number): Promise<T[]> {
    const kept = items.filter((item) => this.accepts(item, '${kind}')).slice(0, limit);
    await this.log.write(\`${name}: \${kept.length} of \${items.length} were kept\`);
    this.counts.push({ kept: kept.length, dropped: items.length - kept.length });
    return kept;
  }
`;
    expect(
      await merged(
        { 'a.ts': `export class Shelf {\n${method('keepBooks', 'book')}\n${method('keepDiscs', 'disc')}}\n` },
        'a.ts:2 a.ts:9',
      ),
    ).toMatchInlineSnapshot(`
      "export class Shelf {
        async keepBooks<T>(items: T[], limit?: number): Promise<T[]> {
          return this.sharedKeep(items, limit, 'book', 'keepBooks: ');
        }

        async keepDiscs<T>(items: T[], limit?: number): Promise<T[]> {
          return this.sharedKeep(items, limit, 'disc', 'keepDiscs: ');
        }

        private async sharedKeep<T>(
          items: T[],
          limit: number | undefined,
          text: 'book' | 'disc',
          message: string,
        ): Promise<T[]> {
          const kept = items.filter((item) => this.accepts(item, text)).slice(0, limit);
          await this.log.write(\`\${message}\${kept.length} of \${items.length} were kept\`);
          this.counts.push({ kept: kept.length, dropped: items.length - kept.length });
          return kept;
        }
      }
      "
    `);
  });

  test('in CommonJS exports the function, and hands it its this', async () => {
    const file = (name: string) => `'use strict'

const { inspect } = require('node:util')

function ${name} (options) {
  this.label = inspect(options.label || 'no label was given', { depth: 2, breakLength: 120 })
  this.retries = Math.max(0, Math.min(options.retries, 10)) + (options.eager ? 1 : 0)
  this.history = [{ label: this.label, retries: this.retries, reason: 'started' }]
}

module.exports = { ${name} }
`;
    expect(
      await merged({ 'a.js': file('startJob'), 'b.js': file('startTask') }, 'a.js:5 b.js:5'),
    ).toMatchInlineSnapshot(`
      "'use strict'

      const { inspect } = require('node:util')

      function sharedStart (options) {
        this.label = inspect(options.label || 'no label was given', { depth: 2, breakLength: 120 })
        this.retries = Math.max(0, Math.min(options.retries, 10)) + (options.eager ? 1 : 0)
        this.history = [{ label: this.label, retries: this.retries, reason: 'started' }]
      }

      function startJob (options) {
        sharedStart.call(this, options)
      }

      module.exports = { startJob, sharedStart }
      ----
      'use strict'

      const { sharedStart } = require('./a')

      function startTask (options) {
        sharedStart.call(this, options)
      }

      module.exports = { startTask }
      "
    `);
  });

  test('in Java keeps what is thrown, and leaves out a copy for another type', async () => {
    const method = (
      name: string,
      type: string,
      mark: string,
    ) => `    int ${name}(${type}[] values) throws java.io.IOException {
        int count = 0;
        for (int at = 0; at < values.length; at++) {
            if (values[at] > this.least && values[at] < this.most) count++;
            out.append('${mark}').append(String.valueOf(values[at])).append(System.lineSeparator());
        }
        return count;
    }
`;
    const other = `class Other {\n${method('writeAll', 'long', '*')}}\n`;
    expect(
      await merged(
        {
          'A.java': `class A {\n${method('writeRows', 'int', '-')}\n${method('writeCells', 'int', '+')}}\n`,
          'Other.java': other,
        },
        'A.java:2',
      ),
    ).toMatchInlineSnapshot(`
      "class A {
          int writeRows(int[] values) throws java.io.IOException {
              return sharedWrite(values, '-');
          }

          int writeCells(int[] values) throws java.io.IOException {
              return sharedWrite(values, '+');
          }

          private int sharedWrite(int[] values, char value) throws java.io.IOException {
              int count = 0;
              for (int at = 0; at < values.length; at++) {
                  if (values[at] > this.least && values[at] < this.most) count++;
                  out.append(value).append(String.valueOf(values[at])).append(System.lineSeparator());
              }
              return count;
          }
      }
      "
    `);
  });

  test('does not come between the first function of a file and its doc comment', async () => {
    const files = { ...blockProjects.typescript, 'a.ts': `/** Sums up. */\n${blockProjects.typescript['a.ts']}` };
    expect(await merged(files, 'a.ts:6')).toContain('}\n\n/** Sums up. */\nexport function summary');
  });

  test.each([
    ['returns early', twice(`    if not rows:\n        return 0\n${work()}    done()\n`, 0, 1)],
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

describe("a twin's edit", () => {
  const followed = (
    language: keyof typeof blockProjects,
    file: string,
    line: number,
    edit: (text: string) => string,
  ) => {
    const files: Record<string, string> = blockProjects[language];
    const cwd = makeProject(files);
    commitAll(cwd);
    writeFiles(cwd, { [file]: edit(files[file] ?? '') });
    return rewritten(cwd, 'follow', `${file}:${line}`);
  };

  test('is made in the names of its sibling', async () => {
    expect(
      await followed('python', 'a.py', 6, (text) =>
        text.replace('row > 0:', 'row > 0:\n            row = min(row, 1000)'),
      ),
    ).toContain(
      '        if entry is not None and entry > 0:\n            entry = min(entry, 1000)\n            kept.append(',
    );
    expect(await followed('typescript', 'a.ts', 5, (text) => text.replace('row > 0', 'row >= 0'))).toContain(
      '(entry) && entry >= 0) kept.push(',
    );
    expect(
      await followed('java', 'Reports.java', 6, (text) => text.replace('high, row / 100', 'high, row / 10')),
    ).toContain('top = Math.max(top, entry / 10);');
  });

  test('is refused if it needs what the sibling lacks', async () => {
    expect(await followed('python', 'a.py', 6, (text) => text.replace('row > 0', 'row > len(title)'))).toBe(
      'unsafe-edit: The edit uses `title`, which chart does not have.',
    );
  });
});
