import { describe, expect, test } from 'vitest';
import { editAndCompare } from '../../../../engine/agent/edit-and-compare';
import { makeProject } from '../../../support/project';
import { blockProjects } from './block-projects';
import { merged, placesIn, work } from './merging';

describe('a merge', () => {
  test('takes from the compiler a type that is not written', async () => {
    const head = 'type Row = { size: number };\ndeclare function load(): Row[];\n';
    const body = `  const rows = load().filter(Boolean);\n${work('  const ').replace('const report', 'report')}`;
    const files = { 'a.ts': `${head}function f() {\n${body}}\nfunction g() {\n${body}}\n` };
    expect(await merged(files, 'a.ts:5-7 a.ts:11-13')).toContain('(rows: Row[])');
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

  test('in Python looks up a field or a method that differs by its name, at the same moment', async () => {
    const file = (name: string, method: string) => `def ${name}(text: str, width: int) -> str:
    words = [word.strip(".,;:") for word in text.split() if not word.startswith("#")]
    lines = [" ".join(words[at : at + 3]) for at in range(0, len(words), 3)]
    return "|".join(line.${method}(width) for line in lines if len(line) < width)
`;
    const cwd = makeProject({ 'a.py': `${file('pad_left', 'rjust')}\n\n${file('pad_right', 'ljust')}` });
    const report = await editAndCompare({ cwd, action: 'merge', members: placesIn('a.py:1 a.py:7') }, {});
    expect(report).toMatchObject({ outcome: 'offered', verdict: 'preserved' });
    expect(report.diff).toContain('getattr(line, method)(width)');
    expect(report.diff).toContain('+    return _shared_pad(text, width, "ljust")');
  });

  test('in TypeScript hands over the name of a field, and types that are inferred or narrowed', async () => {
    const file = (name: string, field: string) => `export function ${name}(boxes: Box[] | undefined) {
  if (!boxes) throw new Error('no ${name}');
  const shown = boxes.filter((box) => box.size?.width !== 0);
  const sizes = shown.map((box) => box.size?.${field} ?? 0).sort((first, second) => first - second);
  const middle = sizes[Math.floor(sizes.length / 2)] ?? 0;
  return \`\${middle.toFixed(1)} of \${sizes.length} in \${boxes.length}\`.padStart(30, ' ');
}
`;
    const head = 'interface Box { size?: { width: number; height: number } }\n';
    const text = await merged({ 'a.ts': head + file('wide', 'width') + file('high', 'height') }, 'a.ts:5-7 a.ts:12-14');
    expect(text).toContain("(boxes: Box[], shown: Box[], field: 'width' | 'height')");
    expect(text).toContain('box.size?.[field] ?? 0');
    expect(text).toContain("(boxes, shown, 'height');");
  });

  test('of inner functions stays beside them, where it assigns the variables that they share', async () => {
    const inner = (name: string) => `  function ${name}(task, delay) {
    const handle = ++last;
    pending.set(handle, { task, due: now() + delay, kind: '${name}' });
    order.splice(order.findIndex((other) => pending.get(other).due > now() + delay), 0, handle);
    return handle;
  }
`;
    const state = '  let last = 0;\n  const [pending, order] = [new Map(), []];\n';
    const file = `export function timers(now) {\n${state}${inner('setOnce')}${inner('setOften')}  return { setOnce, setOften };\n}\n`;
    const text = await merged({ 'a.js': file }, 'a.js:4 a.js:10');
    expect(text).toContain('[]];\n  function sharedSet(task, delay, kind) {\n    const handle = ++last;');
    expect(text).toContain("    return sharedSet(task, delay, 'setOften');");
  });

  test('of an asynchronous function and a plain one gives the plain one no promise', async () => {
    const body = `${work('  const ').replace('const report', 'return report')}`;
    const text = await merged(
      { 'a.js': `async function f(rows) {\n${body}}\nfunction g(rows) {\n${body}}\n` },
      'a.js:1 a.js:6',
    );
    expect(text).toMatch(/^function \w+\(rows\) \{\n {2}const first/);
  });

  test('does not come between the first function of a file and its doc comment', async () => {
    const files = { ...blockProjects.typescript, 'a.ts': `/** Sums up. */\n${blockProjects.typescript['a.ts']}` };
    expect(await merged(files, 'a.ts:6')).toContain('}\n\n/** Sums up. */\nexport function summary');
  });
});
