import { expect, test } from 'vitest';
import { explainsGap } from '../../../../engine/features/faults/confirmation/solve-number';
import { languageOf } from '../../../../engine/languages/languages';
import { explain } from '../../../support/explain';
import { nodeProject } from '../../../support/node-projects';
import { makeProject } from '../../../support/project';

const frames = {
  py: (body: string) => `\ndef f(a, page):\n    ${body}\n`,
  ts: (body: string) => `\nfunction f(a, page) {\n  ${body}\n}`,
  java: (body: string) => `class A {\nObject f(Row a, int page) {\n  ${body}\n}}`,
};

test.each([
  ['py', 'return page * 10', 'return (page - 1) * 10'],
  ['py', 'for b in a: a.totals[b] = page', 'for b in a: a.totals[b] += page'],
  ['py', 'b = a; b.append(1)', 'b = a.copy(); b.append(1)'],
  ['py', 'return sorted(a)', 'return sorted(a, reverse=True)'],
  ['py', 'return a.merge(page, on="id")', 'return a.merge(page, on="id", how="left")'],
  ['py', 'return a.str.strip()', 'return a.str.strip().str.lower()'],
  ['py', 'return timedelta(minutes=a)', 'return timedelta(hours=a)'],
  ['py', 'return a.agg("count")', 'return a.agg("nunique")'],
  ['ts', 'return { done: true, ...a };', 'return { ...a, done: true };'],
  ['ts', 'const b = a; b[0] = 1;', 'const b = { ...a }; b[0] = 1;'],
  ['ts', 'return useMemo(() => a + page, [a]);', 'return useMemo(() => a + page, [a, page]);'],
  ['ts', 'return a.toSorted((b, c) => b - c);', 'return a.toSorted((c, b) => b - c);'],
  ['ts', 'return a.includes(page.toLowerCase());', 'return a.toLowerCase().includes(page.toLowerCase());'],
  ['java', 'return a.isBefore(end);', 'return !a.isAfter(end);'],
  ['java', 'return comparing(Row::day);', 'return comparing(Row::day).reversed();'],
  ['java', 'return a.plusDays(page);', 'return a.minusDays(page);'],
  ['java', 'a.balance = page;', 'a.balance += page;'],
] as const)('in .%s, `%s` is mended as `%s`', async (extension, body, mended) => {
  const syntax = await (languageOf(`a.${extension}`) ?? expect.unreachable()).loadSyntax();
  const text = frames[extension](body);
  const mutants = syntax
    .mutations(text, { startLine: 2, endLine: 4 })
    .map((edit) => text.slice(0, edit.start) + edit.text + text.slice(edit.end));
  expect(mutants).toContain(frames[extension](mended));
});

const bank = `
  import json
  from dataclasses import dataclass

  @dataclass
  class Limits:
      warn_cents: int
      block_cents: int

  class Bank:
      def __init__(self):
          self.rows = {}
          self.limits = Limits(100, 500)

      def load(self, name):
          return json.loads(self.rows.get(name, '{"owed": 0, "note": ""}'))

      def save(self, name, row):
          self.rows[name] = json.dumps(row)

      def charge(self, name, cents):
          row = self.load(name)
          row["owed"] += cents
          self.save(name, row)

      def annotate(self, name, note):
          row = self.load(name)
          row["note"] = note
          self.save(name, row)

      def forgive(self, name):
          row = self.load(name)
          row["owed"] = 0
          self.save(name, row)
          return row

      def standing(self, name):
          owed = self.load(name)["owed"]
          return "blocked" if owed > self.limits.block_cents else "fine"
`;
const bankTests = `
  import pytest
  from bank import Bank

  @pytest.mark.parametrize("cents,standing", [(50, "fine"), (300, "fine"), (700, "blocked")])
  def test_standing(cents, standing):
      bank = Bank()
      bank.charge("ann", cents)
      assert bank.standing("ann") == standing

  def test_fresh_start():
      bank = Bank()
      bank.charge("ann", 700)
      bank.forgive("ann")
      assert bank.standing("ann") == "fine"
`;

test.each([
  ['limits.block_cents else', 'limits.warn_cents else', 'Bank.standing', 'Change `warn_cents` to `block_cents`'],
  ['self.save(name, row)\n          return row', 'return row', 'Bank.forgive', 'Add `self.save(name, row)`'],
])('the rest of the project suggests the edit that restores `%s`', async (sound, faulty, name, description) => {
  const root = makeProject({ 'bank.py': bank.replace(sound, faulty), 'test_bank.py': bankTests });
  expect((await explain(root, 'test_bank.py')).suspects[0]).toMatchObject({ name, fix: { description } });
});

test('a failure is followed through a store that keeps only text', async () => {
  const root = makeProject({ 'bank.py': bank.replace('+= cents', '+= cents * 2'), 'test_bank.py': bankTests });
  const { suspects } = await explain(root, 'test_bank.py', { budgets: { experimentSeconds: 0 } });
  expect(suspects.find(({ name }) => name === 'Bank.charge')?.evidence.map(({ kind }) => kind)).toContain('chain');
});

test('an edit that is not confirmed is shown, and leaves the ranking as it was', async () => {
  const root = makeProject({
    'club.py': `
      def tidy(email):
          return email.strip()

      def count_members(emails, banned):
          members = set()
          for email in emails:
              if email and email not in banned:
                  members.add(tidy(email))
          return len(members)
    `,
    'test_club.py': `
      from club import count_members, tidy

      def test_spaces():
          assert tidy(" ann@example.com") == "ann@example.com"

      def test_banned():
          assert count_members(["ann@example.com", "bo@example.com"], ["bo@example.com"]) == 1

      def test_once():
          assert count_members(["Ann@example.com", "ann@example.com", "bo@example.com"], []) == 2
    `,
  });
  const ranked = await explain(root, 'test_club.py', { budgets: { experimentSeconds: 0 } });
  expect(ranked.suspects[0]?.name).toBe('count_members');
  const [first, second] = (await explain(root, 'test_club.py')).suspects;
  expect(first?.name).toBe('count_members');
  expect(second).toMatchObject({
    name: 'tidy',
    confirmed: false,
    fix: { edit: { after: '    return email.strip().lower()' } },
  });
});

test('the mend of an everyday slip is confirmed in a function that the ranking thought little of', async () => {
  const root = makeProject({
    'sale.py': `
      def met(bid, reserve):
          return bid > reserve

      def sells_at_reserve(bids, reserve):
          ranked = sorted(bid for bid in bids if bid is not None)
          price = ranked[-1] if ranked else 0
          return {"price": price, "bids": len(ranked), "sold": met(price, reserve)}`,
    'test_sale.py': `
      import pytest
      from sale import met, sells_at_reserve

      @pytest.mark.parametrize("bid", range(0, 200, 15))
      def test_bid(bid):
          assert met(bid, 100) == (bid > 100)

      def test_sells_at_reserve():
          assert sells_at_reserve([40, 100], 100) == {"price": 100, "bids": 2, "sold": True}`,
  });
  const [leader, slipped] = (await explain(root, 'test_sale.py', { budgets: { experimentSeconds: 0 } })).suspects;
  expect([leader?.name, slipped?.name]).toEqual(['sells_at_reserve', 'met']);
  expect((await explain(root, 'test_sale.py')).suspects[0]).toMatchObject({ name: 'met', confirmed: true });
});

test('of many boundaries, the one that the run met is moved first', async () => {
  const checks = Array.from({ length: 12 }, (_, i) => `    if weight > ${i * 10}:\n        band += 1\n`).join('');
  const root = makeProject({
    'post.py': `def band_of(weight):\n    band = 0\n${checks}    return band\n`,
    'test_post.py': 'from post import band_of\n\ndef test_band():\n    assert band_of(90) == 10\n',
  });
  const { suspects, experiments } = await explain(root, 'test_post.py');
  expect(suspects[0]?.fix?.edit.after).toBe('    if weight >= 90:');
  expect(experiments?.tried).toBe(1);
});

test('the work of a shared fixture counts for every test that takes it', async () => {
  const root = makeProject({
    'job.py': 'def run():\n    return {"rows": 2, "total": 7}\n',
    'test_job.py': `
      import job, pytest

      @pytest.fixture(scope="module")
      def result():
          return job.run()

      def test_total(result):
          assert result["total"] == 9

      def test_rows(result):
          assert result["rows"] == 2

      def test_other():
          assert job.__name__ == "job"
    `,
  });
  const [first] = (await explain(root, 'test_job.py', { budgets: { experimentSeconds: 0 } })).suspects;
  expect(first?.evidence.map(({ text }) => text)).toContain('It is run by 1 of 1 failing test and 1 of 2 passing.');
});

test('a result that is dropped is named as a slip', async () => {
  const root = nodeProject(
    { scripts: { test: 'node --test' } },
    {
      'slug.js': 'exports.slug = function slug(text) {\n  text.trim();\n  return text;\n};\n',
      'slug.test.js': `
        require('node:test').test('slug', () => {
          require('node:assert').strictEqual(require('./slug').slug(' a'), 'a');
        });
      `,
    },
  );
  const [first] = (await explain(root, 'slug.test.js', { budgets: { experimentSeconds: 0 } })).suspects;
  expect(first?.evidence.map(({ text }) => text)).toContainEqual(expect.stringMatching(/^Line 2 is seldom right/));
});

test("a failure's numbers tell which constant has slipped a digit", () => {
  expect(explainsGap(0.08, 0.8, 'expected: <80.00> but was: <8.00>')).toBe(true);
  expect(explainsGap(0.5, 0.05, 'assert 9.0 == 6.3')).toBe(true);
  expect(explainsGap(70, 700, 'expected 9140 to be 10400')).toBe(true);
  expect(explainsGap(500, 5000, 'expected 9140 to be 10400')).toBe(false);
});
