import { describe, expect, it } from 'vitest';
import { makeProject, snapshot } from '../../../../support/project';
import { asks, compare, either, ensures, is, requires, size, statusesOf, throws, withOracles } from './checking';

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

describe('checking Java assertions', () => {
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
      ...{ 'Shelf.Shelf#0': 'holds', 'Shelf.add#0': 'holds', 'Shelf.percent#0': 'holds', 'Shelf.purge#0': 'holds' },
      ...{ 'Shelf.pick#0': 'holds', 'Shelf.pick#1': 'holds', 'Shelf.twice#0': 'holds', 'Shelf.twice#1': 'holds' },
      'Shelf.stall#0': 'holds',
      'Shelf.first#0': expect.stringMatching(/^violated: new Shelf<>\(1\)\.first\(\) raised IndexOutOfBoundsException/),
      'Shelf.dot#0': 'violated: Shelf.dot(new double[] {0.0}, new double[] {}) returned 1.0',
    });
    expect(snapshot(root)).toEqual(before);
  });
});
