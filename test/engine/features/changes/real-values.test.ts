import { expect, test } from 'vitest';
import { commitAll, type Files, makeProject, pythons, snapshot, writeFiles } from '../../../support/project';
import { check, compare } from './checking';

type Edit = [title: string, parameters: string, old: string, now: string, verdict: string];

/** Each edit is to a function of its own in one file, so that the packages load once. */
async function expectVerdicts(files: Files, file: string, header: string, edits: Edit[]) {
  const textOf = (side: 2 | 3) =>
    header + edits.map((each) => `\ndef ${each[0]}(${each[1]}):\n    ${each[side]}\n`).join('');
  const cwd = makeProject({ ...files, [file]: textOf(2) });
  commitAll(cwd);
  writeFiles(cwd, { [file]: textOf(3) });
  const interpreter = 'manage.py' in files ? pythons.plugins : pythons.applications;
  const before = snapshot(cwd);
  const { functions } = await check({ cwd, paths: [], overrides: { python: { interpreter } } });
  const reasons = functions.map(({ name, reason }) => `${name}: ${reason}`).join('\n');
  expect(
    functions.map(({ name, verdict }) => [name, verdict]),
    reasons,
  ).toEqual(edits.map((each) => [each[0], each[4]]));
  expect(snapshot(cwd)).toEqual(before);
  return new Map(functions.map(({ name, witness }) => [name, witness]));
}

test('os.path, pathlib and shutil share one disk, which is not the project', async () => {
  await expectVerdicts({ 'data/kept.txt': 'old' }, 'a.py', 'import os, shutil\nfrom pathlib import Path\n', [
    ['joined', 'a, b', 'return os.path.join(a, b)', 'return str(Path(a) / b)', 'preserved'],
    ['written', 'p: str', 'with open(p, "w") as f: f.write("x")', 'Path(p).write_text("x")', 'preserved'],
    ['appended', '', 'open("data/kept.txt", "a").write("x")', 'Path("data/kept.txt").write_text("x")', 'changed'],
    ['made', 'p: str', 'os.makedirs(p, exist_ok=True)', 'Path(p).mkdir(parents=True, exist_ok=True)', 'preserved'],
    ['emptied', '', 'shutil.rmtree("data")', 'os.remove("data/kept.txt"); Path("data").rmdir()', 'preserved'],
    ['moved', 'a: str', 'shutil.copyfile(a, "b")', 'shutil.move(a, "b")', 'changed'],
    ['searched', 'p: Path', 'return sorted(p.glob("*.py"))', 'return sorted(p.rglob("*.py"))', 'changed'],
  ]);
});

test('classes, dates and decimals are real, also where only their use names them', async () => {
  const people = `
    class User:
        def __init__(self, first, last):
            self.first, self.last = first, last
        def full_name(self):
            return self.first + " " + self.last`;
  const header = 'from datetime import date\nfrom decimal import ROUND_HALF_UP, Decimal\nfrom people import User\n';
  const cents = 'return x.quantize(Decimal("0.01")';
  await expectVerdicts({ 'people.py': people }, 'a.py', header, [
    ['named', 'user', 'return user.first + " " + user.last', 'return user.full_name()', 'preserved'],
    ['reversed_', 'user', 'return user.last + " " + user.first', 'return user.full_name()', 'changed'],
    ['late', 'a: date, b: date', 'return (a - b).days > 30', 'return (a - b).days >= 30', 'changed'],
    ['rounded', 'x', `${cents})`, `${cents}, ROUND_HALF_UP)`, 'changed'],
  ]);
});

test('frames have the columns that the code reads, and arrays a shape that it is meant for', async () => {
  const header = 'import numpy as np\nimport pandas as pd\nFX = {"EUR": 1.0, "USD": 0.9}\n';
  const byRow = 'return [r["price"] * FX.get(r["currency"], 1.0) for _, r in df.iterrows()]';
  const falls = '"0 if it is empty."\n    return';
  const witnesses = await expectVerdicts({}, 'a.py', header, [
    ['vectorised', 'df', byRow, 'return (df["price"] * df["currency"].map(FX).fillna(1.0)).tolist()', 'preserved'],
    ['missing', 'df: pd.DataFrame', 'return df["q"].fillna(0).mean()', 'return df["q"].mean()', 'changed'],
    ['mean', 'x: np.ndarray', 'return sum(x) / len(x)', 'return float(x.mean())', 'preserved'],
    ['largest', 'x: np.ndarray', `${falls} max(abs(x), default=0.0)`, `${falls} abs(x).max()`, 'changed'],
  ]);
  expect(witnesses.get('missing')?.inputs[0]?.value).toMatch(/^pd\.DataFrame\(\{'q': \[.*None\]/);
  expect(witnesses.get('largest')).toMatchObject({ source: 'constructed', inputs: [{ value: 'np.array([])' }] });
});

test("SQLAlchemy's sessions work on a database in memory, whatever the project connects to", async () => {
  const models = `
    from sqlalchemy import create_engine
    from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, sessionmaker
    Local = sessionmaker(create_engine("sqlite:///shop.db"))
    class Base(DeclarativeBase): pass
    class Item(Base):
        __tablename__ = "items"
        id: Mapped[int] = mapped_column(primary_key=True)
        stock: Mapped[int]`;
  const [item, own] = ['item = db.get(Item, 1)', 'with Local() as db: db.get(Item, 1).stock += 1'];
  await expectVerdicts(
    { 'models.py': models },
    'a.py',
    'from sqlalchemy import select\nfrom models import Item, Local\n',
    [
      ['listed', 'db', 'return db.query(Item).all()', 'return list(db.scalars(select(Item)))', 'preserved'],
      ['late', 'db', `${item}; item.stock += 1; db.commit()`, `${item}; db.commit(); item.stock += 1`, 'changed'],
      ['lost', '', `${own}; db.commit()`, own, 'changed'],
    ],
  );
});

test("a row's time is brought to the bound that the code compares it with", async () => {
  const models = `
    import datetime
    from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column
    class Base(DeclarativeBase): pass
    class Lease(Base):
        __tablename__ = "leases"
        id: Mapped[int] = mapped_column(primary_key=True)
        ends: Mapped[datetime.datetime]`;
  const isLong = (days: number) => `return lease.ends > datetime(2025, 3, ${days})`;
  await expectVerdicts({ 'models.py': models }, 'a.py', 'from datetime import datetime\nfrom models import Lease\n', [
    ['is_long', 'lease: Lease', isLong(20), isLong(21), 'changed'],
  ]);
});

test("Django's models do too, with each version's own methods", async () => {
  const models = `
from django.db import models, transaction
class Post(models.Model):
    views = models.IntegerField(default=0)
    def save(self, **options):
        self.views = min(self.views, 500)
        super().save(**options)
`;
  const files = {
    'manage.py': 'import os\nos.environ.setdefault("DJANGO_SETTINGS_MODULE", "settings")\n',
    'settings.py': 'INSTALLED_APPS = ["blog"]\nDATABASES = {"default": {"ENGINE": "django.db.backends.postgresql"}}\n',
    'blog/__init__.py': '',
  };
  const reset = 'Post.objects.update(views=0)';
  await expectVerdicts(files, 'blog/models.py', models, [
    ['in_bulk', '', 'for p in Post.objects.all(): p.views = 0; p.save()', reset, 'preserved'],
    ['popular', '', 'return Post.objects.filter(views__gte=9)', 'return Post.objects.filter(views__gt=9)', 'changed'],
    [
      'since',
      'least',
      'return Post.objects.filter(views__gte=least)',
      'return Post.objects.filter(views__gt=least)',
      'changed',
    ],
    [
      'vacuous',
      '',
      'return Post.objects.filter(id=70, views=1)',
      'return Post.objects.filter(id=70, views=2)',
      'inconclusive',
    ],
    ['unguarded', '', `with transaction.atomic(): ${reset}`, reset, 'inconclusive'],
  ]);
});

const stack = `
  class Stack:
      def __init__(self):
          self._items = []
          self._count = 0
      def push(self, x: int):
          self._items.append(x)
          self._count += 1
      def size(self):
          return self._count`;
const logged = `
def logged(function):
    def wrapper(*given):
        print("called")
        return function(*given)
    return wrapper
`;
const last = 'def _last(xs):\n return xs[-1] if xs else None\n';
const counter = 'import threading\nlock = threading.Lock()\nn = 0\ndef f():\n global n\n with lock:\n  n += 1';

test.each([
  ['an invariant of a class', stack, 'return self._count', 'return len(self._items)', 'preserved'],
  ['a dropped decorator', `${logged}@logged\ndef f(n):\n return n`, '@logged\n', '', 'changed'],
  [
    'an extracted decorator',
    `${logged}def f(n):\n print("called")\n return n`,
    'def f(n):\n print("called")',
    '@logged\ndef f(n):',
    'preserved',
  ],
  ['a dropped cache', 'from functools import cache\n@cache\ndef f(n: int):\n print(n)', '@cache\n', '', 'changed'],
  [
    'a getter moved across an effect',
    'def f(a):\n n = a.get_n(); a.pay()\n return n',
    'n = a.get_n(); a.pay()',
    'a.pay(); n = a.get_n()',
    'changed',
  ],
  ['another seed', 'import random\ndef f():\n random.seed(1)', '1', '2', 'changed'],
  [
    'an address that imported code knows',
    'import copy\ndef f():\n a, m = [], {}\n copy.deepcopy(a, m)\n return id(a) in m',
    'id(a) in m',
    'True',
    'preserved',
  ],
  [
    'an iterable read twice',
    'from typing import Iterable\ndef f(xs: Iterable[int]):\n xs = list(xs)\n return sum(xs), sum(xs)',
    ' xs = list(xs)\n',
    '',
    'changed',
  ],
  ['an f-string for a lone %s', 'def f(x):\n return "%s" % x', '"%s" % x', 'f"{x}"', 'changed'],
  ['an f-string for a lone %s of a text', 'def f(x: str):\n return "%s" % x', '"%s" % x', 'f"{x}"', 'preserved'],
  ['an f-string for %d', 'def f(n):\n return "%d" % n', '"%d" % n', 'f"{n}"', 'changed'],
  [
    'a dropped sort of keys',
    'def f(d: dict[str, int]):\n return dict(sorted(d.items()))',
    'sorted(d.items())',
    'd',
    'changed',
  ],
  ['an order that a set gave', 'def f(xs: list[str]):\n return {x: 1 for x in set(xs)}', 'set(xs)', 'xs', 'preserved'],
  [
    'a bound on a column of a missing file',
    'import csv\ndef f(p):\n return [int(r["n"]) > 2 for r in csv.DictReader(open(p))]',
    '>',
    '>=',
    'changed',
  ],
  ['a guard that no caller needs', `${last}def f(x):\n return _last([1, x])`, ' if xs else None', '', 'preserved'],
  ['a guard that a caller needs', `${last}def f(xs: list[int]):\n return _last(xs)`, ' if xs else None', '', 'changed'],
])('%s', async (_, code, from, to, verdict) => {
  const { functions } = await compare(code, code.replace(from, to));
  expect(functions).toMatchObject([{ verdict }]);
});

test.each([
  ['n * 2', 'preserved'],
  ['n * 3', 'inconclusive'],
])('where no run gets to it, a helper that is written out as %s is %s', async (written, verdict) => {
  const code = (result: string) => `def f(n):\n if hash(str(n)) == 7:\n  return ${result}\n`;
  const report = await compare(`def _twice(x):\n return x * 2\n${code('_twice(n)')}`, code(written));
  expect(report.verdict).toBe(verdict);
});

test('a dropped lock is inconclusive, and the reason says so', async () => {
  const { functions } = await compare(counter, counter.replace(' with lock:\n ', ''));
  expect(functions).toMatchObject([
    { verdict: 'inconclusive', reason: expect.stringContaining('`n += 1` no longer runs under a lock') },
  ]);
});
