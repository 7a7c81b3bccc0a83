import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { patience } from '../../../../engine/experiments/thresholds';
import type { CheckRequest } from '../../../../engine/features/changes/check-request';
import { findSandbox } from '../../../../engine/process/sandbox';
import { hasLayers, logsIntoProject } from '../../../support/layers';
import { nodeProject } from '../../../support/node-projects';
import { commitAll, makeProject, pythons, pythonVersions, snapshot, writeFiles } from '../../../support/project';
import { check } from './checking';

vi.mock('../../../../engine/process/sandbox', { spy: true });

/** Commits the project, makes one edit, and checks that the check itself changes no file. */
async function afterEdit(cwd: string, file: string, [from, to]: [string, string], rest: Partial<CheckRequest> = {}) {
  commitAll(cwd);
  const text = readFileSync(join(cwd, file), 'utf8');
  expect(text).toContain(from);
  writeFiles(cwd, { [file]: text.replaceAll(from, to) });
  const before = snapshot(cwd);
  const report = await check({ cwd, paths: [], overrides: { python: { interpreter: pythons.applications } }, ...rest });
  expect(snapshot(cwd)).toEqual(before);
  return report;
}

const shop = () =>
  makeProject({
    'shop.py': `
      import uuid

      def pay(db, number):
          db.execute("update orders set paid = 1 where id = ?", [number])
          db.commit()
          return uuid.uuid4().hex

      def large(db, least):
          rows = db.execute("select id, total from orders").fetchall()
          return [number for number, total in rows if total >= least]`,
    'test_shop.py': `
      import sqlite3, pytest, shop

      @pytest.fixture
      def db():
          db = sqlite3.connect(":memory:")
          db.executescript("create table orders (id, total, paid); insert into orders values (1, 7351, 0), (2, 12, 0)")
          return db

      def test_pay(db):
          assert shop.pay(db, 1)

      def test_large(db):
          assert shop.large(db, 100) == [1]

      def test_export():
          open("export.csv", "w")`,
  });

describe('Python', () => {
  test.each(pythonVersions)(
    'a write that no test asserts is seen, past a random result, on the %s Python',
    async (version) => {
      const overrides = { python: { interpreter: pythons[version] } };
      const { functions, notices } = await afterEdit(shop(), 'shop.py', ['paid = 1', 'paid = 2'], { overrides });
      expect(functions[0]?.witness).toMatchObject({
        source: 'recorded',
        recorded: { test: 'test_shop.py::test_pay' },
        difference: { path: "database['orders'][0]['paid']", old: '1', new: '2' },
      });
      expect(notices).toEqual([expect.stringContaining('contained: test_shop.py::test_export')]);
    },
  );

  test.runIf(hasLayers)(
    'tests that write into the project give inputs, also when their reach is remembered',
    async () => {
      const cwd = makeProject(logsIntoProject);
      const { functions, notices } = await afterEdit(cwd, 'fees.py', ['* days', '* days + 1']);
      expect([functions[0]?.witness?.source, notices]).toEqual(['recorded', []]);
      writeFiles(cwd, { 'fees.py': logsIntoProject['fees.py'].replace('* days', '* days + 2') });
      const overrides = { python: { interpreter: pythons.applications } };
      const again = await check({ cwd, paths: [], overrides });
      expect(again.functions[0]?.witness).toMatchObject({ source: 'recorded', difference: { new: '14704' } });
    },
  );

  test('a given call that differs spares running the tests', async () => {
    const setUp = 'import sqlite3; db = sqlite3.connect(":memory:")';
    const inputs = [
      `${setUp}; db.executescript("create table orders (id, total); insert into orders values (1, 5)"); large(db, 5)`,
    ];
    const { functions, notices } = await afterEdit(shop(), 'shop.py', ['total >= least', 'total > least'], { inputs });
    expect(functions[0]?.witness?.isGiven).toBe(true);
    expect(notices).toEqual([]);
  });

  test('slow tests are varied only for so long, and the report says so', async () => {
    const { variationSeconds } = patience;
    onTestFinished(() => void Object.assign(patience, { variationSeconds }));
    patience.variationSeconds = 0;
    const { notices } = await afterEdit(shop(), 'shop.py', ['total >= least', 'least <= total']);
    expect(notices).toContainEqual(expect.stringContaining('fewer of their inputs were varied'));
  });

  test('an input is moved onto a bound that only the real data holds', async () => {
    const cwd = makeProject({
      'limits.py': 'def allows(plan, used):\n    return used < plan.quota()\n',
      'test_limits.py': `
        from limits import allows
        class Plan:
            def quota(self):
                return 48213
        def test_some():
            assert allows(Plan(), 5)`,
    });
    const { functions } = await afterEdit(cwd, 'limits.py', ['used <', 'used <=']);
    expect(functions[0]?.witness).toMatchObject({ source: 'recorded', recorded: { variation: 'used set to 48213' } });
  });

  test('of many tests that reach an edit, the one that it breaks is heard', async () => {
    const calls = Array.from({ length: 30 }, (_, at) => (at === 13 ? 'code("zebra") == "Z"' : 'code("a") == "a"'));
    const tests = calls.map((call, at) => `def test_${at}():\n    assert ${call}\n`);
    const cwd = makeProject({
      'names.py': 'SHORT = {}\nEXACT = {}\ndef code(name: str):\n    return SHORT.get(name, name)\n',
      'test_names.py': `from names import SHORT, code\nSHORT["zebra"] = "Z"\n${tests.join('')}`,
    });
    const { functions } = await afterEdit(cwd, 'names.py', ['SHORT.get', 'EXACT.get']);
    expect(functions[0]?.witness?.recorded?.test).toBe('test_names.py::test_13');
  });

  test('a test that breaks keeps the verdict open for each edited function that it runs', async () => {
    const cwd = makeProject({
      'marks.py': `
        import threading
        def first(n: int):
            threading.current_thread().mark = n
        def second(n: int):
            threading.current_thread().mark_two = n`,
      'test_marks.py': `
        import threading, marks
        def test_marks():
            marks.first(1)
            marks.second(1)
            assert getattr(threading.current_thread(), "mark", 0) == 1`,
    });
    const { functions } = await afterEdit(cwd, 'marks.py', ['().mark', '().other_mark']);
    expect(functions.map(({ reason }) => reason)).toEqual(
      Array(2).fill(expect.stringContaining('test_marks.py::test_marks now fails')),
    );
  });

  test('what an edit leaves in the private fields of an argument keeps the verdict open', async () => {
    const cwd = makeProject({
      'hooks.py': `
        class Hooks:
            def __init__(self):
                self._rank = 0
            def register(self, rank):
                self._rank = rank if getattr(Hooks, 'is_open', False) else 0`,
      'plugin.py': 'from hooks import Hooks\ndef install(hooks: Hooks):\n    Hooks.register(hooks, 6)\n',
      'test_plugin.py': `
        from plugin import Hooks, install
        def test_install():
            Hooks.is_open = True
            install(Hooks())`,
    });
    const { functions } = await afterEdit(cwd, 'plugin.py', ['6', '2']);
    expect(functions).toMatchObject([
      { verdict: 'inconclusive', reason: expect.stringContaining('private hooks._rank') },
    ]);
  });

  test('of many tests that call a function, the one that gets to the change is found', async () => {
    const cwd = makeProject({
      'keys.py': `
        import zlib
        def rank(key):
            if zlib.crc32(key.encode()) == 39442024:
                return 1
            return 0`,
      'test_keys.py': `
        import pytest
        from keys import rank
        @pytest.mark.parametrize('key', 'abcdefghijklmnopqrst')
        def test_rank(key):
            rank(key + '-key')`,
    });
    const { functions } = await afterEdit(cwd, 'keys.py', ['return 1', 'return 2']);
    expect(functions[0]?.witness?.recorded?.test).toBe('test_keys.py::test_rank[b]');
  });

  test('a function that only its tests can run is not said to have had no usable input', async () => {
    const cwd = makeProject({
      'blobs.py': `
        import zlib
        def kind(blob):
            text = zlib.decompress(blob)
            if zlib.crc32(text) == 39442024:
                return 1
            return 0`,
      'test_blobs.py': 'import zlib, blobs\ndef test_kind():\n    assert blobs.kind(zlib.compress(b"a")) == 0\n',
    });
    const { functions } = await afterEdit(cwd, 'blobs.py', ['return 1', 'return 2']);
    expect(functions).toMatchObject([
      { verdict: 'inconclusive', reason: expect.stringMatching(/^only the project's tests/) },
    ]);
  });

  const job = () =>
    makeProject({
      'job.py':
        'def fill(frame):\n    out = frame.copy()\n    out["who"] = out["who"].fillna("nobody")\n    return out\n',
      'test_job.py': `
        import pandas as pd, job
        def test_fill():
            assert len(job.fill(pd.DataFrame({"who": ["ann", None], "n": [1.5, None]}))) == 2`,
    });
  const filling = 'out["who"] = out["who"].fillna("nobody")';

  test('real frames overrule a difference between stand-ins, and show a real one', async () => {
    const same = await afterEdit(job(), 'job.py', [filling, 'out = out.fillna({"who": "nobody"})']);
    expect(same.functions).toMatchObject([{ verdict: 'preserved' }]);
    const other = await afterEdit(job(), 'job.py', [filling, 'out = out.fillna({"who": "nobody", "n": 0})']);
    expect(other.functions[0]?.witness?.difference).toMatchObject({
      path: "result.rows[1]['n']",
      old: 'nan',
      new: '0.0',
    });
  });

  test("SQLAlchemy's rows are compared, and so is what was committed", async () => {
    const cwd = makeProject({
      'orders.py': `
        from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column
        class Base(DeclarativeBase): pass
        class Order(Base):
            __tablename__ = "orders"
            id: Mapped[int] = mapped_column(primary_key=True)
            state: Mapped[str]
        def ship(session, number):
            order = session.get(Order, number)
            order.state = "shipped"
            session.commit()
            return order`,
      'test_orders.py': `
        import sqlalchemy, sqlalchemy.orm, orders
        def test_ship():
            engine = sqlalchemy.create_engine("sqlite://")
            orders.Base.metadata.create_all(engine)
            session = sqlalchemy.orm.Session(engine)
            session.add(orders.Order(id=1, state="new"))
            session.commit()
            assert orders.ship(session, 1).state == "shipped"`,
    });
    const { functions } = await afterEdit(cwd, 'orders.py', ['session.commit()', 'session.flush()']);
    expect(functions[0]?.witness).toMatchObject({
      source: 'recorded',
      difference: { path: "database['is uncommitted']", new: 'True' },
    });
  });

  test('with no sandbox, a check that nobody asked for runs no tests', async () => {
    vi.mocked(findSandbox).mockResolvedValue(undefined);
    const { functions, notices } = await afterEdit(shop(), 'shop.py', ['paid = 1', 'paid = 2'], {
      isAutomatic: true,
    }).finally(() => vi.mocked(findSandbox).mockRestore());
    expect(functions).toHaveLength(1);
    expect(functions[0]?.witness?.source).not.toBe('recorded');
    expect(notices).toEqual([expect.stringContaining('a save runs no tests')]);
  });
});

describe.each([
  ['vitest', "import { expect, test } from 'vitest'; import { room } from './plans.js';", 'export'],
  ['jest', "const { room } = require('./plans.js');", ''],
])('%s', (runner, head, exporting) => {
  test('what a test hands over is varied, and a promise is followed', async () => {
    const cwd = nodeProject(
      { type: exporting ? 'module' : undefined, devDependencies: { [runner]: '*' } },
      {
        'plans.js': `
          ${exporting} async function room(store, request) {
            const quota = await store.quotaOf(request.user);
            if (request.size > quota) return 'over';
            return 'fits';
          }
          ${exporting ? '' : 'module.exports = { room };'}`,
        'plans.test.js': `${head}
          test('fits', async () => {
            expect(await room({ quotaOf: async () => 48213 }, { user: 'ann', size: 5 })).toBe('fits');
          });`,
      },
    );
    const { functions } = await afterEdit(cwd, 'plans.js', ['size > quota', 'size >= quota']);
    expect(functions[0]?.witness).toMatchObject({
      source: 'recorded',
      recorded: { test: 'plans.test.js::fits', variation: 'request.size set to 48213' },
      difference: { old: "'fits'", new: "'over'" },
    });
  });
});
