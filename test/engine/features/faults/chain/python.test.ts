import { expect, test } from 'vitest';
import { formatExplanation } from '../../../../../cli/print/explain';
import { briefExplanation } from '../../../../../engine/agent/briefs';
import { explain, namesOf } from '../../../../support/explain';
import { makeProject, pythons, pythonVersions } from '../../../../support/project';
import { aloneAndUntried as budgets, chainLines } from './chain-lines';

test.each(pythonVersions)('follows None from the crash to where it arose, on the %s Python', async (version) => {
  const root = makeProject({
    'shop.py': `
      class Cart:
          def __init__(self):
              self.lines = []

          def add(self, row):
              self.lines.append(to_line(row))

          def total(self):
              total = 0
              for line in self.lines:
                  total += line["price"] * 2
              return total


      def to_line(row):
          return {
              "name": row["name"].strip(),
              "price": row.get("cents"),
          }
    `,
    'test_shop.py': `
      from shop import Cart

      def test_total():
          cart = Cart()
          cart.add({"name": "pen", "cents": 5})
          cart.add({"name": "ink", "price": 7})
          assert cart.total() == 24
    `,
  });
  const report = await explain(root, 'test_shop.py', { python: pythons[version], budgets });
  expect(chainLines(report).slice(0, 2)).toEqual([
    'shop.py:11 The failure arises here.',
    'shop.py:18 `to_line` returns a value whose `price` is `None`.',
  ]);
  expect(report.chain?.steps[1]?.inputs).toContainEqual({ name: 'row', value: "{name: 'ink', price: 7}" });
  expect(report.suspects.find(({ name }) => name === 'to_line')?.evidence).toContainEqual(
    expect.objectContaining({ kind: 'chain', text: expect.stringContaining('first arises at line 18') }),
  );
  for (const text of [formatExplanation(report), briefExplanation(report)]) {
    expect(text).toContain('`to_line` returns a value whose `price` is `None`.');
  }
});

test('goes through a branch that was not taken to its constant, and names the failing turn', async () => {
  const root = makeProject({
    'limits.py': 'BULK = 100\n',
    'prices.py': `
      from limits import BULK

      def price(quantity):
          total = quantity * 2
          if quantity >= BULK:
              total -= 1
          return total
    `,
    'test_prices.py': `
      from prices import price

      def test_prices():
          for quantity, wanted in [(1, 2), (9, 18), (10, 19), (20, 39)]:
              assert price(quantity) == wanted
    `,
  });
  const report = await explain(root, 'test_prices.py', { budgets });
  expect(chainLines(report)).toEqual([
    'test_prices.py:5 The failure arises here.',
    'prices.py:7 `price` returns `20`.',
    'prices.py:5 `quantity >= BULK` is false.',
    'limits.py:1 `BULK` is `100`, as declared here.',
  ]);
  expect(report.chain?.turn).toMatchObject({
    count: 3,
    values: [
      { name: 'quantity', value: '10' },
      { name: 'wanted', value: '19' },
    ],
  });
});

test('records the end of a long test', async () => {
  const root = makeProject({
    'steps.py': 'def double(n):\n    return n * 2 if n < 3999 else -1\n',
    'test_steps.py': `
      from steps import double

      def test_all():
          for n in range(5000):
              assert double(n) == n + n
    `,
  });
  const report = await explain(root, 'test_steps.py', { budgets: { ...budgets, testSeconds: 120 } });
  expect(chainLines(report)[1]).toBe('steps.py:2 `double` returns `-1`.');
  // The earlier turns are not in the record, so they cannot be counted.
  expect(report.chain?.turn).toEqual(expect.objectContaining({ values: [{ name: 'n', value: '3999' }] }));
  expect(report.chain?.turn?.count).toBeUndefined();
});

test('shows a warning, and suspects the line that it names', async () => {
  const root = makeProject({
    'mail.py': `
      sent = []

      async def notify(name):
          sent.append(name)

      def tidy(name):
          return name.strip()

      async def register(name):
          notify(tidy(name))
          return True
    `,
    'test_mail.py': `
      import asyncio
      import mail

      def test_tidy_name():
          asyncio.run(mail.register(" ann"))
          assert mail.sent == ["ann"]
    `,
  });
  const report = await explain(root, 'test_mail.py', { budgets });
  expect(report.warnings).toMatchObject([
    { text: "RuntimeWarning: coroutine 'notify' was never awaited", location: { file: 'mail.py', startLine: 10 } },
  ]);
  expect(report.hypotheses[0]?.code).toBe('notify(tidy(name))');
});

test('shows rows, frames, SQL and mocks as a person reads them', async () => {
  const root = makeProject({
    'stock.py': `
      import pandas as pd
      from sqlalchemy import Column, Integer, String, select
      from sqlalchemy.orm import declarative_base

      Base = declarative_base()

      class Item(Base):
          __tablename__ = "items"
          id = Column(Integer, primary_key=True)
          name = Column(String)

      def table(session, log):
          items = session.scalars(select(Item).where(Item.id > 0)).all()
          log.info("read", count=len(items))
          return pd.DataFrame({"name": [item.name.upper() for item in items]})
    `,
    'test_stock.py': `
      from unittest.mock import Mock
      import pandas as pd
      from sqlalchemy import create_engine
      from sqlalchemy.orm import Session
      from stock import Base, Item, table

      def test_table():
          engine = create_engine("sqlite://")
          Base.metadata.create_all(engine)
          session = Session(engine)
          session.add_all([Item(name="A"), Item(name="b")])
          found = table(session, Mock())
          wanted = pd.DataFrame({"name": ["A", "b"]})
          pd.testing.assert_frame_equal(found, wanted)
    `,
  });
  const report = await explain(root, 'test_stock.py', { python: pythons.applications, budgets });
  expect(report.chain?.differences).toEqual(["Row 1 is `('B')` in `found`, and `('b')` in `wanted`."]);
  expect(report.chain?.steps.flatMap(({ sql = [] }) => sql).at(-1)).toMatch(/WHERE items.id > \? with \(0,\)$/);
  const [call] = report.suspects[0]?.calls ?? [];
  expect(call?.exit.value).toBe("DataFrame(2 rows × 1 columns [name]: ('A'), ('B'))");
  expect(call?.locals.map(({ value }) => value)).toEqual([
    "Mock(calls: info('read', count=2))",
    "[Item(id=1, name='A'), Item(id=2, name='b')]",
  ]);
});

test('follows the test into a child process', async () => {
  const root = makeProject({
    'tool.py': 'def greet(name):\n    return "Hi " + name\n\nprint(greet("Ann"))\n',
    'test_tool.py': `
      import subprocess, sys

      def test_tool():
          assert subprocess.check_output([sys.executable, "tool.py"], text=True) == "Hello Ann\\n"
    `,
  });
  expect(namesOf(await explain(root, 'test_tool.py', { budgets }))).toEqual(['greet']);
});
