import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { makeProject, pythons, snapshot, writeFiles } from '../../../../support/project';
import { expectNoSecret, madeUp } from '../../../../support/secrets';
import { observe } from './observing';

const manifest = { 'pyproject.toml': '[tool.pytest.ini_options]\npythonpath = ["."]\n' };

test('examples lie on the bounds of the conditions, and their tests fail on the faults that they name', async () => {
  const source = `
    def fee(age: int) -> int:
        if age < 0:
            raise ValueError("unborn")
        return _senior(age) if age >= 67 else 20

    def _senior(age):
        return 5 if age > 90 else 10
  `;
  const cwd = makeProject({ ...manifest, 'fees.py': source });
  const before = snapshot(cwd);
  const { report, catching, of, text } = await observe(cwd, 'fees.py', { withTests: true });
  expect(snapshot(cwd)).toEqual(before);
  expect(report.functions.map(({ name }) => name)).toEqual(['fee']);
  expect(catching('fee', '`>` for `>=`')).toMatchObject([{ origin: 'observed', expression: 'fee(67) == 10' }]);
  expect(catching('fee', '`>=` for `>`')[0]?.expression).toBe('fee(90) == 10');
  expect(of('fee').filter(({ kind }) => kind === 'throws')).toMatchObject([
    { exception: 'ValueError', input: 'fee(-1)' },
  ]);
  expect(of('fee').every(({ catches = [] }) => catches.length > 0)).toBe(true);
  expect(text).toMatch(/parametrize\(\s+"age, expected",[\s\S]+\(67, 10\),[\s\S]+assert fee\(age\) == expected/);

  const statusWith = (code: string) => {
    writeFiles(cwd, { 'fees.py': code, 'test_fees.py': text });
    return spawnSync(pythons.usual, ['-B', '-m', 'pytest', '-q', '-p', 'no:cacheprovider'], { cwd }).status;
  };
  expect([statusWith(source), statusWith(source.replace('>= 67', '> 67'))]).toEqual([0, 1]);
});

test("a package's module that is named like a standard one does not stop the tests", async () => {
  const cwd = makeProject({
    ...manifest,
    'shop/__init__.py': '',
    'shop/colorsys.py': '',
    'shop/paint.py': 'from colorsys import ONE_THIRD\ndef third(n: int) -> int:\n    return round(n * ONE_THIRD)\n',
  });
  const { text } = await observe(cwd, 'shop/paint.py', { withTests: true });
  expect(text).toContain('from shop.paint import third');
});

test('properties are kept where no call breaks them and they catch a fault', async () => {
  const cwd = makeProject({
    'lists.py': `
      def ranked(scores: list[int]) -> list[int]:
          copy = list(scores)
          copy.sort()
          return copy

      def nearly_ranked(scores: list[int]) -> list[int]:
          return sorted(scores) if len(scores) != 3 else sorted(scores, reverse=True)

      def encode(number: int) -> str:
          return str(number * 2)

      def decode(text: str) -> int:
          return int(text) // 2
    `,
  });
  const { claims, catching } = await observe(cwd, 'lists.py');
  expect(catching('ranked', '`scores` for `list(scores)`').map((each) => each.expression)).toContain(
    'scores_before = repr(scores)\nrepr(scores) == scores_before',
  );
  expect(claims('ranked')).toContain('zip(result, result[1:])');
  expect(claims('nearly_ranked')).not.toContain('zip(');
  expect(claims('encode')).toContain('decode(result) == number');
});

test('no clock, chance, address or secret is pinned', async () => {
  const cwd = makeProject({
    '.env': `SHOP_KEY=${madeUp.key}\n`,
    'tickets.py': `
      import random, uuid
      from datetime import date

      def ticket(name: str):
          return {"name": name.upper(), "year": date.today().year, "id": str(uuid.uuid4())}

      def coin():
          return random.random() < 0.5

      def address(items: list):
          return id(items) + 1

      def key():
          return "Key " + "${madeUp.key}"
    `,
  });
  const { report, claims, reasonFor } = await observe(cwd, 'tickets.py');
  expect(claims('ticket')).toMatch(/\['name'\] == '/);
  expect(claims('ticket')).not.toMatch(/\['(year|id)'\]|'year':/);
  expect([reasonFor('coin'), reasonFor('address')]).toEqual(Array(2).fill(expect.stringContaining('never pinned')));
  expect(claims('key')).toBe('');
  expectNoSecret(report, [madeUp.key]);
});

test('a recorded call keeps its fixture, and what the tests cover comes last', async () => {
  const cwd = makeProject({
    ...manifest,
    'prices.py': `
      def price(db, name: str, amount: int) -> int:
          if amount < 0:
              raise ValueError("negative")
          (level,) = db.execute("select level from users where name = ?", (name,)).fetchone()
          return amount - 10 * level if amount > 100 else amount
    `,
    'test_prices.py': `
      import sqlite3
      import pytest
      from prices import price

      @pytest.fixture
      def db():
          made = sqlite3.connect(":memory:")
          made.executescript("create table users (name, level); insert into users values ('ann', 2)")
          return made

      def test_price(db):
          assert price(db, "ann", 200) > 0

      def test_negative(db):
          for amount in (-1, -5):
              with pytest.raises(ValueError, match="^negative$"):
                  price(db, "ann", amount)
          price(db, "ann", 0)
    `,
  });
  const { of, text, report } = await observe(cwd, 'prices.py', { withTests: true });
  const recorded = of('price').find(({ expression }) => expression === 'price(db, "ann", 200) == 180');
  expect(recorded).toMatchObject({
    source: 'recorded',
    catches: expect.arrayContaining([expect.objectContaining({ missedByTests: true })]),
  });
  expect(text).toContain('def test_price_gives_180(db):\n    assert price(db, "ann", 200) == 180');
  expect(report.functions[0]?.faults?.tests).toBe(2);
  expect(of('price').at(-1)?.exception).toBe('ValueError');
  expect(
    of('price')
      .at(-1)
      ?.catches?.some(({ missedByTests }) => missedByTests),
  ).toBe(false);
});

test('state, context managers and async generators get tests, in unittest where the project has that', async () => {
  const cwd = makeProject({
    'test_other.py': 'import unittest\nclass Other(unittest.TestCase):\n    pass\n',
    'stock.py': `
      from contextlib import contextmanager

      class Stock:
          def __init__(self):
              self._counts = {}

          def add(self, name: str, count: int) -> None:
              self._counts[name] = self.count_of(name) + count

          def count_of(self, name: str) -> int:
              return self._counts.get(name, 0)

      @contextmanager
      def reserved(count: int):
          if count < 1:
              raise ValueError("too few")
          yield count + 1

      async def ticks(count: int):
          if count > 3:
              raise ValueError("too many")
          for each in range(count):
              yield each
    `,
  });
  const { claims, text, of } = await observe(cwd, 'stock.py', { withTests: true });
  expect(claims('Stock.add')).toMatch(/stock\.count_of\(name\) == /);
  expect(text).not.toMatch(/pytest|\._counts/);
  expect(text).toMatch(/with reserved\(0\) as entered:\s+return entered\s+with self.assertRaises\(ValueError\)/);
  expect(text).toMatch(/async for each in ticks\(4\)\]\s+with self.assertRaises\(ValueError\)/);
  expect(of('ticks').map(({ kind }) => kind)).toContain('post');
});

test('an assertion whose test fails in one of its three runs is taken back', async () => {
  const cwd = makeProject({
    ...manifest,
    'letters.py': `
      def order(upper: bool) -> str:
          letters = "".join(set("abcdefghijklmnop"))
          return letters.upper() if upper else letters

      def double(number: int) -> int:
          return 2 * number
    `,
  });
  expect((await observe(cwd, 'letters.py')).claims('order')).not.toMatch(/[a-p]{16}/i);
  const { claims, text, report } = await observe(cwd, 'letters.py', { withTests: true });
  expect(claims('order') + text).not.toMatch(/[a-p]{16}/i);
  expect(report.tests?.[0]?.names).toContainEqual(expect.stringMatching(/^test_double_/));
});

test('the time zone is not pinned, and a test behind a shared fixture counts', async () => {
  const cwd = makeProject({
    ...manifest,
    'days.py': `
      from datetime import datetime

      def stamp(seconds: int) -> str:
          return datetime.fromtimestamp(seconds + 1).isoformat()

      def price(n: int) -> int:
          return n * 7 + 1
    `,
    'test_days.py': `
      import pytest
      from days import price

      @pytest.fixture(scope="module")
      def prices():
          return [price(n) for n in (1, 2, 5)]

      def test_count(prices):
          assert len(prices) == 3

      def test_prices(prices):
          assert prices == [8, 15, 36]
    `,
  });
  const { report, of } = await observe(cwd, 'days.py');
  expect(JSON.stringify(report.functions)).not.toMatch(/19(69|70)-/);
  expect(new Set(of('price').flatMap(({ catches = [] }) => catches.map((each) => each.missedByTests)))).toEqual(
    new Set([false]),
  );
});

test.each(['from helpers import *', 'from helpers import total', 'def total(n):\n    return 0'])(
  'a name that the test file has from `%s` keeps its meaning there',
  async (head) => {
    const cwd = makeProject({
      ...manifest,
      'sums.py': 'def total(n: int) -> int:\n    if n < 0:\n        raise ValueError("no")\n    return n * 2 + 1\n',
      'helpers.py': 'def total(n):\n    return 0\n',
      'test_sums.py': `${head}\n\ndef test_helper():\n    assert total(3) == 0\n`,
    });
    const { report, text } = await observe(cwd, 'sums.py', { withTests: true });
    expect(report.notices).toEqual([]);
    expect(text.match(/^from sums import.*/gm)).toEqual(['from sums import total as sums_total']);
    expect(text).toMatch(/assert total\(3\) == 0[\s\S]+sums_total\(-1\)/);
  },
);

test('a branch of one day in the year, a rare draw and the names of this machine are not pinned', async () => {
  const cwd = makeProject({
    'days.py': `
      import random
      from datetime import date
      from pathlib import Path

      def price(amount: int) -> dict:
          today = date.today()
          return {"net": amount * 2, "off": 5 if (today.month, today.day) == (12, 24) else 0}

      def prize(amount: int) -> int:
          return 1000 if random.random() < 0.02 else amount + 1

      def banner() -> str:
          return "in " + Path(__file__).parent.name.upper()
    `,
  });
  const { claims, reasonFor } = await observe(cwd, 'days.py');
  expect(claims('price')).toContain("['net'] == ");
  expect(claims('price')).not.toMatch(/\['off'\]|'off':/);
  expect(claims('prize')).not.toMatch(/prize\(.+\) == /);
  expect(reasonFor('banner')).toContain('a name of this machine');
});

test('the entries of a table that the function reads get faults, and examples that catch them', async () => {
  const cwd = makeProject({
    'rates.py': `
      RATES = {"gold": 20, "silver": 15, "bronze": 5}

      def discount(level: str, price: int) -> int:
          return price - RATES.get(level, 0)
    `,
  });
  const { of } = await observe(cwd, 'rates.py');
  const ofTable = of('discount').filter(({ catches = [] }) => catches.some(({ location }) => location.startLine === 1));
  for (const level of ['gold', 'silver', 'bronze'])
    expect(ofTable.map(({ expression }) => expression).join()).toContain(`'${level}'`);
});

test('a property is tested with Hypothesis where the project has it', async () => {
  const cwd = makeProject({
    ...manifest,
    'requirements-dev.txt': 'hypothesis\n',
    'lists.py': 'def ranked(scores: list[int]) -> list[int]:\n    return sorted(scores)\n',
  });
  const overrides = { python: { interpreter: pythons.hypothesis } };
  const { text } = await observe(cwd, 'lists.py', { withTests: true, overrides });
  expect(text).toMatch(/@given\(scores=strategies\.lists\(strategies\.integers.+\n@example\(scores=/);
});

test('a class that the module imports only for its type checker is imported from its own module', async () => {
  const cwd = makeProject({
    ...manifest,
    'shop/__init__.py': '',
    'shop/items.py': 'class Item:\n    def __init__(self, price: int):\n        self.price = price\n',
    'shop/totals.py': `
      from typing import TYPE_CHECKING

      if TYPE_CHECKING:
          from .items import Item

      def total(item: "Item", count: int) -> int:
          return item.price * count
    `,
  });
  const { text } = await observe(cwd, 'shop/totals.py', { withTests: true });
  expect(text.match(/^from .+ import .*Item.*/gm)).toEqual(['from shop.items import Item']);
});
