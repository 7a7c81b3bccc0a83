import { expect, test } from 'vitest';
import { explain } from '../../../../support/explain';
import { hasJava, looseProject } from '../../../../support/java';
import { aloneAndUntried as budgets, chainLines } from './chain-lines';

test.runIf(hasJava)('follows null through a field to where it arose, in the failing turn', async () => {
  const root = await looseProject({
    'Cart.java': `
      import java.util.*;

      class Cart {
          static final Map<String, String> NAMES = new HashMap<>(Map.of("a", "Mug"));
          private String name;

          static String nameOf(String code) {
              return NAMES.get(code);
          }

          void add(String code) {
              name = nameOf(code);
          }

          int width() {
              return name.length();
          }
      }
    `,
    'CartTest.java': `
      import static org.junit.jupiter.api.Assertions.assertEquals;

      class CartTest {
          @org.junit.jupiter.api.Test
          void widths() {
              for (String code : java.util.List.of("a", "b")) {
                  Cart cart = new Cart();
                  cart.add(code);
                  assertEquals(3, cart.width());
              }
          }
      }
    `,
  });
  const report = await explain(root, 'CartTest.java', { budgets });
  expect(chainLines(report)).toEqual([
    'Cart.java:16 The failure arises here.',
    'Cart.java:12 `name` is `null`.',
    'Cart.java:8 `nameOf` returns `null`.',
    'Cart.java:4 `Cart.NAMES` is `{a: "Mug"}`, as declared here.',
  ]);
  expect(report.chain?.turn).toMatchObject({ count: 2, values: [{ name: 'code', value: '"b"' }] });
});

test.runIf(hasJava)('shows a logged warning, and follows the test into a child JVM', async () => {
  const root = await looseProject({
    'Tool.java': `
      class Tool {
          static String greet() {
              return "Hi";
          }

          public static void main(String[] given) {
              System.out.print(greet());
          }
      }
    `,
    'ToolTest.java': `
      import static org.junit.jupiter.api.Assertions.assertEquals;

      class ToolTest {
          @org.junit.jupiter.api.Test
          void greets() throws Exception {
              java.util.logging.Logger.getLogger("shop").warning("No locale is set");
              String program = System.getProperty("java.home") + "/bin/java";
              ProcessBuilder child = new ProcessBuilder(program, "-cp", System.getProperty("java.class.path"), Tool.class.getName());
              assertEquals("Hello", new String(child.redirectErrorStream(true).start().getInputStream().readAllBytes()));
          }
      }
    `,
  });
  const report = await explain(root, 'ToolTest.java', { budgets });
  expect(report.failure?.message).toContain('but was: <Hi>');
  expect(report.suspects.map(({ name }) => name).sort()).toEqual(['Tool.greet', 'Tool.main']);
  expect(report.warnings).toEqual([{ text: 'No locale is set' }]);
});

test.runIf(hasJava)('shows the SQL that a driver was given', async () => {
  const files = {
    'Stock.java': `
      class Stock {
          static boolean any() throws Exception {
              var rows = java.sql.DriverManager.getConnection("jdbc:h2:mem:").createStatement().executeQuery("SELECT 1 WHERE" + " 1 = 0");
              return rows.next();
          }
      }
    `,
    'StockTest.java': `
      class StockTest {
          @org.junit.jupiter.api.Test
          void any() throws Exception {
              org.junit.jupiter.api.Assertions.assertTrue(Stock.any());
          }
      }
    `,
  };
  const report = await explain(await looseProject(files, ['com.h2database:h2:2.2.224']), 'StockTest.java', { budgets });
  expect(report.chain?.steps.flatMap(({ sql = [] }) => sql)).toEqual(['SELECT 1 WHERE 1 = 0']);
});
