import { afterAll, describe, expect, test } from 'vitest';
import { RunnerPool } from '../../../../../engine/experiments/runner-pool';
import { checkChanges } from '../../../../../engine/features/changes/check-changes';
import { exportWitness } from '../../../../../engine/features/changes/export-witness';
import { runFragment } from '../../../../../engine/features/fragments/run-fragment';
import { hasJava, pomWith } from '../../../../support/java';
import { commitAll, makeProject } from '../../../../support/project';

const pool = new RunnerPool();
afterAll(() => pool.close());

const dependency = (id, scope) => {
  const [group, name, version] = id.split(':');
  return `<dependency><groupId>${group}</groupId><artifactId>${name}</artifactId><version>${version}</version><scope>${scope}</scope></dependency>`;
};
const libraries = [
  dependency('org.projectlombok:lombok:1.18.42', 'provided'),
  dependency('org.mockito:mockito-core:5.14.2', 'test'),
  dependency('org.slf4j:slf4j-simple:2.0.16', 'compile'),
];
const main = 'src/main/java/shop/';
const files = {
  'pom.xml': pomWith().replace('</dependencies>', `${libraries.join('')}</dependencies>`),
  [`${main}Order.java`]: `package shop;
@lombok.Data @lombok.Builder
public class Order {
  private String code;
  private int cents;
  private boolean paid;
  @lombok.Builder.Default private java.time.Instant created = java.time.Instant.now();
}`,
  [`${main}Orders.java`]:
    'package shop;\npublic interface Orders { java.util.Optional<Order> findById(long id); Order save(Order order); }',
  [`${main}Limits.java`]: 'package shop;\npublic class Limits { public static final int FREE = 5000; }',
  [`${main}Mailer.java`]:
    'package shop;\npublic abstract class Mailer { public abstract void send(String to, int cents); }',
  [`${main}Payments.java`]: `package shop;
@lombok.RequiredArgsConstructor @lombok.extern.slf4j.Slf4j
public class Payments {
  private final Orders orders;
  public int pay(long id) {
    Order order = orders.findById(id).orElseThrow(() -> new IllegalArgumentException("no order"));
    order.setPaid(true);
    orders.save(order);
    log.info("paid {}", order.getCode());
    return order.getCents() >= Limits.FREE ? 0 : 499;
  }
}`,
  [`${main}Reminders.java`]: `package shop;
@lombok.RequiredArgsConstructor
public class Reminders {
  private final Mailer mailer;
  public int remind(Order order, int days) {
    int fee = days > 30 ? order.getCents() / 10 : 0;
    mailer.send(order.getCode(), order.getCents() + fee);
    return fee;
  }
}`,
  'src/test/java/shop/LateTest.java':
    'package shop;\nclass LateTest { @org.junit.jupiter.api.Test void late() { new Reminders(); } }',
  'src/test/java/shop/RemindersTest.java': `package shop;
import org.junit.jupiter.api.*;
class RemindersTest {
  @Test void reminds() {
    Reminders reminders = new Reminders(org.mockito.Mockito.mock(Mailer.class));
    Order order = Order.builder().code("A-1").cents(1200).build();
    Assertions.assertEquals(120, reminders.remind(order, 45));
  }
}`,
};
const cwd = makeProject(files, 'project', afterAll);
commitAll(cwd);
const edited = (name, old, now) => {
  expect(files[main + name]).toContain(old);
  return { cwd, unsaved: { [`${cwd}/${main}${name}`]: files[main + name].replace(old, now) } };
};
const check = async (...edit) => (await checkChanges({ ...edited(...edit), paths: [] }, { pool })).functions;

describe.runIf(hasJava)('a Maven project with Lombok, Mockito and a test that does not compile', () => {
  test('a service is constructed around a stand-in for its repository', async () => {
    expect(await check('Payments.java', '"paid {}", order', '"paid " + order')).toMatchObject([
      { verdict: 'preserved' },
    ]);
    expect(
      await check(
        'Payments.java',
        'order.setPaid(true);\n    orders.save(order);',
        'orders.save(order);\n    order.setPaid(true);',
      ),
    ).toMatchObject([
      {
        verdict: 'changed',
        reason: expect.stringMatching(/orders\.save.*paid was true/),
        witness: { source: 'constructed', assumes: [expect.stringContaining('findById')] },
      },
    ]);
  });

  test('a constant is judged in the file that uses it', async () => {
    expect(await check('Limits.java', '5000', '5001')).toMatchObject([
      { name: 'Payments.pay', verdict: 'changed', uses: [{ name: 'Limits.FREE' }] },
    ]);
  });

  test('what cannot be constructed comes from the tests, and is varied', async () => {
    expect(await check('Reminders.java', ' + fee);', ');')).toMatchObject([
      {
        verdict: 'changed',
        reason: expect.stringMatching(/was 1320, and is now 1200/),
        witness: { source: 'recorded' },
      },
    ]);
    expect(await check('Reminders.java', '> 30', '>= 30')).toMatchObject([
      { witness: { recorded: { variation: 'days set to 30' } } },
    ]);
    expect(
      await check('Reminders.java', 'days > 30 ? order.getCents() / 10 : 0', 'days <= 30 ? 0 : order.getCents() / 10'),
    ).toMatchObject([{ verdict: 'preserved', reason: expect.stringContaining("the project's tests") }]);
  });

  test('a selection shows the values of a test', async () => {
    const { runs } = await runFragment(
      { cwd, file: `${main}Reminders.java`, selection: { startLine: 6, endLine: 8 } },
      { pool },
    );
    expect(runs).toMatchObject([{ source: 'recorded', outcome: 'returned', detail: '120', executed: [6, 7, 8] }]);
    expect(runs[0]?.injected).toContainEqual(expect.objectContaining({ key: 'days', value: '45' }));
  });

  test.each([
    [
      'constructed',
      'Payments.java',
      'Payments.pay',
      '    order.setPaid(true);\n',
      '',
      /assertTrue\(.*calls\.get\(0\).*isPaid\(\)\)/,
    ],
    [
      'recorded',
      'Reminders.java',
      'Reminders.remind',
      '> 30',
      '>= 30',
      /assertEquals\(0, reminders\.remind\(order, 30\)\)/,
    ],
  ])('a %s witness becomes a JUnit test', async (_, file, name, old, now, code) => {
    const request = { ...edited(file, old, now), file: main + file, function: name };
    expect(await exportWitness(request, { pool })).toMatchObject({
      outcome: 'offered',
      code: expect.stringMatching(code),
    });
  });
});
