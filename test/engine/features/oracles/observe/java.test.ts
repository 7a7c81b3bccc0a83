import { expect, test } from 'vitest';
import { hasJava, looseProject, pomWith } from '../../../../support/java';
import { makeProject } from '../../../../support/project';
import { observe } from './observing';

test.runIf(hasJava)('Java gets parameterized tests, and faults that do not compile are left out', async () => {
  const file = 'src/main/java/shop/Fees.java';
  const cwd = makeProject({
    'pom.xml': pomWith(),
    [file]: `
      package shop;

      public class Fees {
          private final int base;

          public Fees(int base) {
              this.base = base;
          }

          public void setNote(String note) {}

          public int getBase() {
              return base;
          }

          public static int fee(String name, int age) {
              if (name == null) throw new IllegalArgumentException("no name");
              return age >= 67 ? 10 : 20;
          }

          public static int hourOf(int minutes) {
              return java.time.Instant.ofEpochSecond(60L * minutes).atZone(java.time.ZoneId.systemDefault()).getHour();
          }

          private static class Hidden {
              public int twice(int n) {
                  return 2 * n;
              }
          }

          public static long stamp() {
              return System.currentTimeMillis() / 1000;
          }
      }
    `,
  });
  const { report, of, catching, claims, reasonFor, text } = await observe(cwd, file, { withTests: true });
  expect(report.tests).toMatchObject([{ file: 'src/test/java/shop/FeesTest.java', framework: 'JUnit 5' }]);
  expect(catching('Fees.fee', '`>` for `>=`')[0]?.expression).toMatch(/^Fees\.fee\(".*", 67\) equals 10$/);
  expect(text).toMatch(
    /Arguments\.of\(".*", 67, 10\)[\s\S]+@ParameterizedTest[\s\S]+assertEquals\(expected, Fees\.fee\(name, age\)\)/,
  );
  expect(text).toMatch(/String name = null;\s+.*assertThrows\(IllegalArgumentException\.class/);
  expect(claims('Fees.Fees')).toMatch(/^new Fees\((-?\d+)\)\.getBase\(\) equals \1$/);
  expect(new Set(of('Fees.getBase').map(({ source }) => source))).toEqual(new Set(['constructed']));
  expect(JSON.stringify(report)).not.toContain('Hidden');
  expect(claims('Fees.hourOf')).not.toContain(' equals ');
  expect(reasonFor('Fees.stamp')).toContain('never pinned');
});

test.runIf(hasJava)(
  'a service gets a stand-in for its repository, and an object of the class that it casts to',
  async () => {
    const file = 'src/main/java/shop/Orders.java';
    const cwd = await looseProject({
      [file]: `
      package shop;

      public class Orders {
          public interface Stock {
              int left(int item);
          }

          private final Stock stock;

          public Orders(Stock stock) {
              this.stock = stock;
          }

          public int worth(Object ordered) {
              return ((Item) ordered).price() * stock.left(7);
          }
      }
    `,
      'src/main/java/shop/Item.java': `
      package shop;

      public class Item {
          public int price() {
              return 3;
          }
      }
    `,
      'src/test/java/other/OtherTests.java': `
      package other;

      import org.junit.jupiter.api.Test;

      class OtherTests {
          @Test
          void runs() {}
      }
    `,
    });
    const { report, claims, text } = await observe(cwd, file, { withTests: true, line: 14 });
    expect(claims('Orders.worth')).toMatch(/new Orders\(stock\)[\s\S]*\.worth\(.*\) equals /);
    expect(text).toContain('new Item()');
    expect(report.tests).toMatchObject([{ file: 'src/test/java/shop/OrdersTests.java' }]);
  },
);
