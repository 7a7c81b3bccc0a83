import { describe, expect, it } from 'vitest';
import { draftOracleTest } from '../../../../../engine/features/oracles/insert/draft-oracle-test';
import { hasJava, pomWith } from '../../../../support/java';
import { copyExample, makeProject, snapshot } from '../../../../support/project';
import {
  asks,
  compare,
  either,
  ensures,
  insert,
  is,
  requires,
  size,
  statusesOf,
  throws,
  withOracles,
} from './checking';

const shelf = `
  package shop;

  import java.nio.file.Files;
  import java.nio.file.Paths;
  import java.util.*;

  public class Shelf<T> {
      private final List<T> items = new ArrayList<>();

      public Shelf(int capacity) {
          if (capacity <= 0) throw new IllegalArgumentException("capacity");
      }

      public void add(T item) { items.add(Objects.requireNonNull(item)); }
      public boolean isEmpty() { return items.isEmpty(); }
      public T first() { return items.get(0); }

      public static double dot(double[] left, double[] right) {
          if (left.length < right.length) throw new IllegalArgumentException("lengths");
          return left.length;
      }

      public static long percent(long part) {
          if (part < 0 || part > 100) throw new IllegalArgumentException("range");
          return part;
      }

      public static int pick(Map<String, Integer> stock, int least) {
          if (least < 0) throw new IllegalArgumentException("least");
          if (stock.isEmpty()) throw new NoSuchElementException();
          return least;
      }

      public static int twice(int count) { return 2 * count; }

      public static int purge(int count) throws Exception {
          if (count < 0) throw new IllegalArgumentException("count");
          if (count == 2) System.exit(3);
          Files.write(Paths.get("made.txt"), new byte[1]);
          return count;
      }

      public static int stall(int count) throws Exception {
          if (count == 1) Thread.sleep(100_000);
          return 1;
      }
  }
`;
const illegalIf = (condition: Parameters<typeof throws>[1]) => throws('IllegalArgumentException', condition);
const outOfRange = illegalIf(either(compare('part', '<', 0), compare('part', '>', 100)));

describe.runIf(hasJava)('checking Java assertions', () => {
  it('calls constructors, methods and static methods, contained', async () => {
    const root = makeProject({ 'src/shop/Shelf.java': shelf });
    const before = snapshot(root);
    const file = await withOracles(root, 'src/shop/Shelf.java', {
      'Shelf.Shelf': [illegalIf(compare('capacity', '<=', 0))],
      'Shelf.add': [throws('NullPointerException', is('item', 'null'))],
      'Shelf.first': [throws('NoSuchElementException', asks('this', 'isEmpty'))],
      'Shelf.dot': [illegalIf(compare(size('left'), '!=', size('right')))],
      'Shelf.percent': [outOfRange],
      'Shelf.pick': [throws('NoSuchElementException', is('stock', 'empty')), illegalIf(compare('least', '<', 0))],
      'Shelf.twice': [requires(compare('count', '>', 0)), ensures(compare('result', '>', 0))],
      'Shelf.purge': [illegalIf(compare('count', '<', 0))],
      'Shelf.stall': [ensures(compare('result', '>', 0))],
    });
    expect(await statusesOf(file)).toEqual({
      'Shelf.Shelf#0': 'holds',
      'Shelf.add#0': 'holds',
      'Shelf.percent#0': 'holds',
      'Shelf.purge#0': 'holds',
      'Shelf.pick#0': 'holds',
      'Shelf.pick#1': 'holds',
      'Shelf.twice#0': 'holds',
      'Shelf.twice#1': 'holds',
      'Shelf.stall#0': 'holds',
      'Shelf.first#0': expect.stringMatching(/^violated: new Shelf<>\(2\)\.first\(\) raised IndexOutOfBoundsException/),
      'Shelf.dot#0': 'violated: Shelf.dot(new double[] {2.5}, new double[] {}) returned 1.0',
    });
    expect(snapshot(root)).toEqual(before);
  });
});

describe.runIf(hasJava)('inserting JUnit tests', () => {
  it('adds to a JUnit 5 class a test that shows the contradiction', async () => {
    const root = copyExample('assertions/java');
    const oracles = { 'Shelf.Shelf': [illegalIf(compare('capacity', '<=', 0))] };
    const test = await draftOracleTest(
      await withOracles(root, 'src/main/java/library/Shelf.java', oracles),
      'Shelf.Shelf#0',
    );
    expect(test).toMatchObject({ framework: 'JUnit 5', createsFile: false, run: 'failed' });
    const text = insert(root, test);
    expect(text).toContain('assertEquals;\nimport static org.junit.jupiter.api.Assertions.assertThrows;\n\nimport org');
    expect(text.split('\n').slice(-9)).toEqual([
      '',
      '    @Test',
      '    void newShelfThrowsIllegalArgumentExceptionWhenCapacityIsAtMost0() throws Exception {',
      '        // As documented.',
      '        int capacity = 0;',
      '        assertThrows(IllegalArgumentException.class, () -> new Shelf(capacity));',
      '    }',
      '}',
      '',
    ]);
  });

  it('writes a new JUnit 4 class, and runs it', async () => {
    const root = makeProject({
      'pom.xml': pomWith()
        .replace(/org\.junit\.jupiter|junit-jupiter/g, 'junit')
        .replace('5.11.4', '4.12'),
      'src/main/java/shop/Shelf.java': shelf,
    });
    const oracles = { 'Shelf.pick': [throws('NoSuchElementException', is('stock', 'empty'))] };
    const test = await draftOracleTest(
      await withOracles(root, 'src/main/java/shop/Shelf.java', oracles),
      'Shelf.pick#0',
    );
    expect(test).toMatchObject({ framework: 'JUnit 4', createsFile: true, run: 'passed' });
    expect(insert(root, test)).toContain('Map<String, Integer> stock = new HashMap<>();');
  });
});
