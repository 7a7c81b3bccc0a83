import { afterAll, describe, expect, test } from 'vitest';
import { RunnerPool } from '../../../../../engine/experiments/runner-pool';
import { runFragment } from '../../../../../engine/features/fragments/run-fragment';
import { hasJava } from '../../../../support/java';
import { makeProject, snapshot } from '../../../../support/project';

const pool = new RunnerPool();
afterAll(() => pool.close());

const cwd = makeProject(
  {
    'Bill.java': `import java.util.*;
class Bill {
  record Line(String name, int cents) {}
  interface Rates { double of(String country); }
  int total(List<Line> lines, Rates rates, String country) {
    int net = lines.stream().mapToInt(Line::cents).sum();
    double rate = rates.of(country);
    int tax = (int) (net * rate);
    if (tax > 500) tax = 500;
    System.out.println("tax " + tax);
    return net + tax;
  }
  String fetch(String host) throws Exception {
    String text = new String(new java.net.Socket("127.0.0.1", 9).getInputStream().readAllBytes());
    for (String word : text.split(" ")) {
      if (word.isEmpty()) continue;
      System.out.println(word.length());
    }
    return text;
  }
}
`,
  },
  'project',
  afterAll,
);
const select = (startLine, endLine, more = {}) =>
  runFragment({ cwd, file: 'Bill.java', selection: { startLine, endLine }, ...more }, { pool });
const paste = (text, more = {}) =>
  runFragment({ cwd, file: 'Untitled-1', untitled: { text, language: 'java' }, ...more }, { pool });
const valuesOf = (run) => Object.fromEntries(run.computed.map(({ name, value }) => [name, value]));

describe.runIf(hasJava)('Run Selection in Java', () => {
  test('takes values from the statements above, and stops at the end of the selection', async () => {
    const { coverage, runs } = await select(8, 9);
    expect(coverage).toEqual({ executable: [8, 9], executed: [8, 9] });
    expect(runs[0]).toMatchObject({ outcome: 'completed', output: '', source: 'constructed' });
    expect(Object.keys(valuesOf(runs[0]))).toEqual(['net', 'rate', 'tax']);
    expect(runs[0]?.injected.map(({ key, location }) => `${key} ${location.startLine}`)).toEqual(
      expect.arrayContaining(['lines 6', 'rates.of(country) 7']),
    );
  });

  test('a pin is any expression, for a parameter, a variable or a call', async () => {
    const pins = { lines: 'List.of(new Line("a", 1000))', 'rates.of(country)': '0.2' };
    expect((await select(8, 11, { pins })).runs[0]).toMatchObject({
      outcome: 'returned',
      detail: '1200',
      output: 'tax 200\n',
    });
    expect((await select(8, 11, { pins: { net: '10', rate: '0.5' } })).runs[0]?.detail).toBe('15');
    expect((await select(8, 11, { pins: { net: '"ten"' } })).problem?.code).toBe('bad-pin');
  });

  test('invents what the statements above cannot give', async () => {
    const { coverage, runs } = await select(16, 17);
    expect(coverage.executed).toEqual([16, 17]);
    expect(runs[0]?.injected).toMatchObject([{ key: 'word', origin: 'predicted' }]);
  });

  test('shows the value of an expression', async () => {
    const selection = { startLine: 8, endLine: 8, startColumn: 22, endColumn: 32 };
    const { runs } = await select(8, 8, { selection, pins: { net: '10', rate: '0.25' } });
    expect(valuesOf(runs[0])['']).toBe('2.5');
  });

  test('calls each method of a whole file', async () => {
    const { coverage, runs } = await runFragment({ cwd, file: 'Bill.java' }, { pool });
    expect(coverage.executed).toEqual(expect.arrayContaining([6, 7, 8, 9, 10, 11]));
    expect(runs[0]?.called).toBe('Bill.total');
  });

  test('declares what a pasted fragment lacks', async () => {
    const { coverage, problem } = await paste(`double total = 0;
for (Item item : order.getItems()) {
  total += item.getPrice() * count;
}
if (name.startsWith("vip") && total > 100) total = discounted(total);
audit.record(name, total);
return total;`);
    expect(problem).toBeUndefined();
    expect(coverage).toEqual({ executable: [1, 2, 3, 5, 6, 7], executed: [1, 2, 3, 5, 6, 7] });
  });

  test('guesses the elements of a collection from a method reference', async () => {
    const { coverage, problem } = await paste(
      'List<String> plates = bookings.stream().map(Booking::getPlate).toList();',
    );
    expect({ problem, executed: coverage.executed }).toEqual({ problem: undefined, executed: [1] });
  });

  test('runs a pasted method', async () => {
    const { runs } = await paste('int twice(List<Integer> all) {\n  return 2 * all.size();\n}', {
      pins: { all: 'List.of(1, 2, 3)' },
    });
    expect(runs[0]).toMatchObject({ outcome: 'returned', detail: '6' });
  });

  test('is contained, and names a compile error at its line', async () => {
    const before = snapshot(cwd);
    const { runs } = await paste('Files.writeString(Path.of("Bill.java"), "gone");');
    expect(runs[0]?.effects).toEqual([{ kind: 'other', text: 'refused to write to Bill.java' }]);
    expect(snapshot(cwd)).toEqual(before);
    expect(await paste('int a = 1;\nint b = "two";')).toMatchObject({
      problem: { cause: expect.stringContaining('incompatible types') },
      problemLocation: { startLine: 2 },
    });
  });
});
