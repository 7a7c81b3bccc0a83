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
