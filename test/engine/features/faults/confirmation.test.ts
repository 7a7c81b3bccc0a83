import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createOpenAiChat } from '../../../../engine/model/openai-chat';
import { clampProject, explain, namesOf, noExperiments } from '../../../support/explain';
import { commitAll, copyExample, dedent, makeProject, writeFiles } from '../../../support/project';
import {
  calls,
  fails,
  investigator,
  type Script,
  startScriptedModelServer,
} from '../../../support/scripted-model-server';

const testsOf = (checks: string[]) => checks.map((check, at) => `def test_${at}():\n    assert ${check}\n`).join('');

const edited = (root: string, file: string, from: string, to: string) =>
  writeFiles(root, { [file]: readFileSync(join(root, file), 'utf8').replace(from, to) });

function committedShop(): string {
  const root = copyExample('python-pytest');
  edited(root, 'shop/pricing.py', 'quantity > minimum', 'quantity >= minimum');
  commitAll(root);
  return root;
}

test('an uncommitted change raises its function, and undoing it confirms it', async () => {
  const root = committedShop();
  edited(root, 'shop/cart.py', 'self.catalogue = catalogue', 'self.catalogue = {item: 100 for item in catalogue}');
  const ranked = await explain(root, 'tests/test_cart.py::test_box_of_ten', { budgets: noExperiments });
  expect(ranked.suspects[0]).toMatchObject({ name: 'Cart.__init__', confirmed: false });
  expect(ranked.suspects[0]?.evidence[0]).toMatchObject({ kind: 'change', location: { startLine: 6 } });
  const tried = await explain(root, 'tests/test_cart.py::test_box_of_ten');
  expect(tried.suspects[0]?.fix).toMatchObject({
    source: 'undo',
    edit: { after: '        self.catalogue = catalogue' },
  });
});

test('a changed constant is found, although no test runs its line', async () => {
  const root = committedShop();
  edited(root, 'shop/pricing.py', 'SHIPPING_FEE = 490', 'SHIPPING_FEE = 940');
  const { suspects } = await explain(root, 'tests/test_cart.py');
  expect(suspects[0]).toMatchObject({
    name: 'SHIPPING_FEE',
    fix: { source: 'undo', edit: { after: 'SHIPPING_FEE = 490' } },
  });
});

test('a test that passes with its own change undone looks wrong', async () => {
  const root = committedShop();
  edited(root, 'tests/test_cart.py', '== 890', '== 980');
  const report = await explain(root, 'tests/test_cart.py');
  expect(report.testLooksWrong).toContain('its own uncommitted change at line 16');
  expect(report.suspects.filter(({ confirmed }) => confirmed)).toEqual([]);
});

test('a test that trips over itself looks wrong', async () => {
  const root = makeProject({
    ...clampProject,
    'test_limits.py': 'from limits import clamp\n\ndef test_it():\n    assert clamp(1, 0, 2) == expectd\n',
  });
  expect((await explain(root, 'test_limits.py')).testLooksWrong).toContain("NameError: name 'expectd'");
});

test('a test that its peers outvote is not called wrong for that alone', async () => {
  const checks = ['add(1, 2) == 3', 'add(5, 7) == 12', 'add(2, 3) == 6'].map(
    (check, index) => `def test_${index}():\n    assert ${check}\n`,
  );
  const root = makeProject({
    'sums.py': 'def add(a, b):\n    return a + b\n',
    'test_sums.py': `from sums import add\n${checks.join('')}`,
  });
  const report = await explain(root, 'test_sums.py');
  expect(report.testLooksWrong).toBeUndefined();
  expect(report.suspects[0]?.confirmed).toBe(false);
});

test('a wrong constant is found with no history, where passing tests pin it', async () => {
  const root = makeProject({
    'config.py': 'BULK = 14\n',
    'price.py': 'from config import BULK\n\ndef is_bulk(quantity):\n    return quantity >= BULK\n',
    'test_price.py': `from price import is_bulk\n${testsOf(['is_bulk(10)', 'is_bulk(20)', 'not is_bulk(9)'])}`,
  });
  const { suspects } = await explain(root, 'test_price.py');
  expect(suspects[0]).toMatchObject({
    name: 'BULK',
    kind: 'value',
    confirmed: true,
    fix: { edit: { after: 'BULK = 10' } },
  });
});

test('the line of a data file that the failure depends on is a suspect, with no history', async () => {
  const root = makeProject({
    'rates.json': '{\n"FR": 20,\n"DE": 91\n}\n',
    'tax.py':
      'import json, pathlib\n\nRATES = json.loads(pathlib.Path("rates.json").read_text())\n\ndef tax(net):\n    rate = RATES["DE"]\n    return net * rate\n',
    'test_tax.py': 'from tax import tax\n\ndef test_tax():\n    assert tax(1000) == 19000\n',
  });
  const { suspects } = await explain(root, 'test_tax.py');
  expect(suspects.find(({ kind }) => kind === 'data')).toMatchObject({
    location: { file: 'rates.json', startLine: 3 },
    confirmed: false,
  });
});

test.each([
  ['no passing test runs it', '', 'No passing test runs this code'],
  ['the passing test checks nothing', 'def test_runs():\n    area(2, 2)\n', 'hardly check it'],
])('an edit that makes the test pass confirms nothing if %s', async (_, other, doubt) => {
  const root = makeProject({
    'shape.py': 'def area(w, h):\n    return w + h\n',
    'test_shape.py': `from shape import area\n\ndef test_area():\n    assert area(3, 4) == 12\n\n${other}`,
  });
  const report = await explain(root, 'test_shape.py');
  expect(report.suspects[0]).toMatchObject({ confirmed: false, fix: { edit: { after: '    return w * h' } } });
  expect(report.hypotheses[0]?.confirmation).toContain(doubt);
});

test('an edit confirms nothing if one elsewhere does as well', async () => {
  const root = makeProject({
    'gate.py': `
      def old_enough(age):
          return age > 18

      def is_member(age):
          return age > 18

      def may_enter(age):
          return [old_enough(age), is_member(age)].count(True) > 0`,
    'test_gate.py': `from gate import may_enter\n${testsOf(['may_enter(18)', 'may_enter(30)', 'not may_enter(9)'])}`,
  });
  const report = await explain(root, 'test_gate.py');
  expect(report.suspects.filter(({ fix }) => fix).map(({ confirmed }) => confirmed)).toEqual([false, false]);
  expect(report.hypotheses.map(({ confirmation }) => confirmation).join()).toContain('does as well');
});

test('two separate faults each get their edit', async () => {
  const root = makeProject({
    'pair.py': 'def low(a, b):\n    return max(a, b)\n\ndef area(w, h):\n    return w + h\n',
    'test_pair.py':
      'from pair import *\n\ndef test_low():\n    assert low(3, 4) + low(7, 2) == 5\n\ndef test_area():\n    assert area(3, 4) == 12\n',
  });
  const { suspects } = await explain(root, 'test_pair.py');
  expect(suspects.map(({ fix }) => fix?.edit.after).sort()).toEqual(['    return min(a, b)', '    return w * h']);
});

test('edits reach private methods, super(), decorators and closures made at import', async () => {
  const root = makeProject({
    'shapes.py': `
      import functools

      def doubled(function):
          @functools.wraps(function)
          def wrapper(*args):
              return function(*args) * 2
          return wrapper

      class Base:
          def size(self):
              return 10

      class Box(Base):
          def __init__(self):
              self.__margin = 3

          @doubled
          def size(self):
              return super().size() - self.__margin`,
    'test_shapes.py': 'from shapes import Box\n\ndef test_size():\n    assert Box().size() == 26\n',
  });
  expect((await explain(root, 'test_shapes.py')).suspects[0]?.fix?.edit.after).toBe(
    '        return super().size() + self.__margin',
  );
});

test('an edit cannot make the code delete a file', async () => {
  const kept = join(makeProject({ 'kept.txt': 'precious' }), 'kept.txt');
  const root = makeProject({
    'tidy.py': `import os\n\ndef tidy(force):\n    if force:\n        os.remove(${JSON.stringify(kept)})\n        return "gone"\n    return "kept"\n`,
    'test_tidy.py': 'from tidy import tidy\n\ndef test_tidy():\n    assert tidy(False) == "gone"\n',
  });
  const report = await explain(root, 'test_tidy.py');
  expect(report.experiments?.tried).toBeGreaterThan(0);
  expect(report.suspects[0]?.confirmed).toBe(false);
  expect(existsSync(kept)).toBe(true);
});

test('a test that needs a local service gets experiments only when the user allows it', async () => {
  const server = await startScriptedModelServer([]);
  const connect = `import socket\n\ndef test_above():\n    socket.create_connection(("127.0.0.1", ${new URL(server.baseUrl).port})).close()`;
  const root = makeProject({
    ...clampProject,
    'test_limits.py': dedent(clampProject['test_limits.py']).replace('def test_above():', connect),
  });
  const held = await explain(root, 'test_limits.py');
  const allowed = await explain(root, 'test_limits.py', { overrides: { experiments: { allowNetwork: true } } });
  await server.close();
  expect(held.hypotheses[0]?.confirmation).toMatch(/^No edit was tried.*experiments\.allowNetwork/);
  expect(allowed.suspects[0]?.confirmed).toBe(true);
});

describe('with a language model', () => {
  const files = {
    'words.py': 'def initials(name):\n    return name[0]\n',
    'test_words.py': `
      from words import initials

      def test_one():
          assert initials("Ada") == "A"

      def test_two():
          assert initials("Ada Byron") == "AB"`,
  };
  async function consult(script: Script) {
    const server = await startScriptedModelServer(script);
    const model = createOpenAiChat({ name: 'scripted', baseUrl: server.baseUrl });
    const report = await explain(makeProject(files), 'test_words.py', { model, budgets: { modelRuns: 1 } }).finally(
      server.close,
    );
    return { report, sent: JSON.stringify(server.requests) };
  }
  const patching = (text: string) =>
    investigator({
      steps: [
        calls('recorded_values', { function: 'initials' }),
        calls('try_edit', { function: 'initials', old_text: 'return name[0]', new_text: text }),
      ],
      explanation: '`initials` keeps only the first letter.',
      culprits: 'words.initials',
    });

  test("the model's patch confirms a suspect", async () => {
    const { report, sent } = await consult(patching('return "".join(word[0] for word in name.split())'));
    expect(report.suspects[0]?.fix).toMatchObject({ source: 'model', neighboursPassed: 1 });
    expect(report.producedBy).toEqual(['ranker', 'scripted']);
    expect(report.hypotheses[0]?.modelExplanation?.text).toContain('keeps only the first letter');
    expect(report.explanation).not.toContain('keeps only');
    expect(sent).toContain("'Ada Byron'");
  });

  test.each([
    'return "AB" if name == "Ada Byron" else name[0]',
    'return {"Ada Byron": "AB"}.get(name, name[0])',
    'return name[0] + ("B" if "Byron" in name else "")',
  ])('special-casing the test is no fix: %s', async (text) => {
    const { report } = await consult(patching(text));
    expect(report.suspects[0]?.confirmed).toBe(false);
    expect(report.investigation?.trail.at(-1)?.result).toContain('special-case');
  });

  test('when the model fails, the evidence still arrives, with the reason', async () => {
    const { report } = await consult([fails(401, 'Bad key')]);
    expect(report).toMatchObject({
      outcome: 'failed',
      producedBy: ['ranker'],
      investigation: { status: 'failed', failure: expect.stringMatching(/key/i) },
    });
    expect(namesOf(report)).toEqual(['initials']);
  });
});
