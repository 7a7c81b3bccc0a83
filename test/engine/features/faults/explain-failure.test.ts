import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { ExplainReport } from '../../../../engine/reports/explain';
import { clampProject, explain, namesOf, noExperiments, resultsOf } from '../../../support/explain';
import { copyExample, dedent, makeProject, pythons, pythonVersions, writeFiles } from '../../../support/project';

describe.each(pythonVersions)('on the %s Python', (version) => {
  const python = pythons[version];

  test('names the function, its values and the edit that confirms it', async () => {
    const report = await explain(copyExample('python-pytest'), 'tests/test_cart.py', { python });
    expect(report.outcome).toBe('failed');
    expect(report.failure).toMatchObject({
      phase: 'call',
      kind: 'assertion',
      message: expect.stringContaining('6000 == 5700'),
    });
    expect(report.suspects[0]).toMatchObject({
      name: 'bulk_discount',
      location: { file: 'shop/pricing.py', startLine: 8, endLine: 13 },
      confirmed: true,
      fix: { source: 'mutation', edit: { after: '        if quantity >= minimum:' }, neighboursPassed: 4 },
    });
    expect(report.suspects[0]?.calls[0]).toEqual({
      arguments: [{ name: 'quantity', value: '10', line: 8 }],
      locals: [
        { name: 'minimum', value: '10', line: 10 },
        { name: 'percent', value: '5', line: 10 },
      ],
      exit: { kind: 'returned', value: '0', line: 13 },
      lines: [10, 11, 13],
    });
    expect(report.hypotheses[0]).toMatchObject({
      suspect: 0,
      where: { startLine: 11 },
      code: 'if quantity > minimum:',
    });
    expect(report.producedBy).toEqual(['ranker']);
    expect(report.testLooksWrong).toBeUndefined();
    const scores = report.suspects.map(({ score }) => score);
    expect(scores).toEqual(scores.toSorted((a, b) => b - a));
  });

  test.each(['unittest', 'pytest'] as const)('counts subtests one by one under %s', async (framework) => {
    const root = makeProject({
      'parity.py': 'def is_even(n):\n    return n % 3 == 0\n',
      'test_parity.py': `
        import unittest
        from parity import is_even

        class Parity(unittest.TestCase):
            def test_all(self):
                for n in (0, 1, 2, 4):
                    with self.subTest(n=n):
                        self.assertEqual(is_even(n), n != 1)`,
    });
    const asking = { python, overrides: { python: { framework } } };
    const all = await explain(root, 'test_parity.py', asking);
    expect(resultsOf(all)).toEqual(
      ['(n=0) passed', '(n=1) passed', '(n=2) failed', '(n=4) failed'].map((each) => `Parity::test_all ${each}`),
    );
    expect(all.suspects[0]?.fix).toMatchObject({ edit: { after: '    return n % 2 == 0' }, neighboursPassed: 2 });
    const one = await explain(root, 'test_parity.py', {
      ...asking,
      test: 'Parity test_all (n=4)',
      budgets: noExperiments,
    });
    expect(resultsOf(one)).toEqual(['Parity::test_all (n=4) failed']);
    expect(one.suspects[0]?.calls[0]?.arguments[0]?.value).toBe('4');
  });

  test('records how generators, coroutines and raising functions end', async () => {
    const root = makeProject({
      'flow.py': `
        def numbers(limit):
            for n in range(limit):
                yield n

        async def first(limit):
            return next(numbers(limit))

        def invert(n):
            try:
                scale = 10
                return scale / n
            finally:
                pass`,
      'test_flow.py': `
        import asyncio
        from flow import first, invert

        def test_flow():
            assert invert(asyncio.run(first(3)))`,
    });
    const report = await explain(root, 'test_flow.py', { python, budgets: noExperiments });
    const exitOf = (name: string) => report.suspects.find((suspect) => suspect.name === name)?.calls[0]?.exit;
    expect(exitOf('numbers')).toEqual({ kind: 'yielded', value: '0', line: 3 });
    expect(exitOf('first')).toEqual({ kind: 'returned', value: '0', line: 6 });
    expect(exitOf('invert')).toMatchObject({
      kind: 'raised',
      value: expect.stringContaining('ZeroDivisionError'),
      line: 11,
    });
  });

  test('suspects a function that refused its arguments, although it never started', async () => {
    const root = makeProject({
      'greet.py': 'def shout(text):\n    return text.upper()\n\ndef greet(name):\n    return shout(name, mark="!")\n',
      'test_greet.py': 'from greet import greet\n\ndef test_it():\n    assert greet("a") == "A!"\n',
    });
    const report = await explain(root, 'test_greet.py', { python, budgets: noExperiments });
    expect(namesOf(report).sort()).toEqual(['greet', 'shout']);
    expect(report.hypotheses.map(({ what }) => what)).toContainEqual(
      expect.stringContaining('shout(text)` does not take'),
    );
  });

  test('runs unsaved text, of the code and of the test', async () => {
    const root = makeProject(clampProject);
    const unsaved = {
      [join(root, 'limits.py')]: `# A new line.\r\n${dedent(clampProject['limits.py']).replaceAll('\n', '\r\n')}`,
      [join(root, 'test_limits.py')]: dedent(clampProject['test_limits.py']).replace('clamp(12', 'clamp(77'),
    };
    const report = await explain(root, 'test_limits.py', { python, unsaved });
    expect(report.failure?.message).toContain('clamp(77, 0, 9)');
    expect(report.suspects[0]?.fix?.edit).toMatchObject({ location: { startLine: 6 }, after: '        return high' });
  });
});

test('sends a first ranking before the finished report, and gives the same report twice', async () => {
  const root = copyExample('python-unittest');
  const early: ExplainReport[] = [];
  const report = await explain(root, 'tests/test_slots.py', {
    python: pythons.bare,
    onReport: (each) => early.push(each),
  });
  expect([...new Set(early.map(({ stage }) => stage))]).toEqual(['neighbours', 'values', 'experiments']);
  expect(early[0] && namesOf(early[0])).toContain('merge');
  expect(report.suspects[0]).toMatchObject({ name: 'merge', confirmed: true });
  expect(await explain(root, 'tests/test_slots.py', { python: pythons.bare })).toEqual(report);
});

test('from a source file, finds the tests that reach it', async () => {
  const root = copyExample('python-pytest');
  writeFiles(root, {
    'tests/test_other.py': 'def test_unrelated():\n    assert False\n',
    'shop/unused.py': 'def idle():\n    pass\n',
  });
  const report = await explain(root, 'shop/pricing.py', { budgets: noExperiments });
  expect(resultsOf(report).filter((each) => each.endsWith('failed'))).toEqual(['test_box_of_ten failed']);
  expect(namesOf(report)).toContain('bulk_discount');
  expect((await explain(root, 'shop/unused.py')).problem?.cause).toContain(
    'No test was found that reaches shop/unused.py',
  );
});

test('takes neighbours from other test files, and holds an edit to them', async () => {
  const root = makeProject({
    'rates.py': 'def rate(age):\n    return 1 if age > 18 else 0\n',
    'test_adults.py': 'from rates import rate\n\ndef test_adult():\n    assert rate(18) == 1\n',
    'test_rates.py': 'from rates import rate\n\ndef test_minor():\n    assert rate(18) == 0\n',
  });
  const report = await explain(root, 'test_adults.py');
  expect(report.spectrum).toMatchObject({ passed: 1, failed: 1 });
  expect(report.suspects[0]?.confirmed).toBe(false);
  expect(report.hypotheses[0]?.confirmation).toContain('broke a passing one, such as test_minor');
  expect(report.testLooksWrong).toContain('test_rates.py::test_minor passes with `assert rate(18) == 0`');
});

test.each([
  ['a BOM and CRLF', (text: string) => Buffer.from(`\uFEFF# café\n${text}`.replaceAll('\n', '\r\n'))],
  [
    'Latin-1 and tabs',
    (text: string) => Buffer.from(`# coding: latin-1 (café)\n${text}`.replaceAll('    ', '\t'), 'latin1'),
  ],
])('reads files with %s, under a path with spaces and accents', async (_, save) => {
  const root = copyExample('python-pytest', 'mon dépôt 🛒');
  for (const file of ['shop/pricing.py', 'tests/test_cart.py'])
    writeFiles(root, { [file]: save(readFileSync(join(root, file), 'utf8')) });
  const { suspects } = await explain(root, 'tests/test_cart.py');
  expect(suspects[0]).toMatchObject({
    name: 'bulk_discount',
    confirmed: true,
    location: { startLine: 9, endLine: 14 },
  });
  expect(suspects[0]?.fix?.edit.after.trim()).toBe('if quantity >= minimum:');
});

test('works on a lone file that holds both code and tests', async () => {
  const root = makeProject({
    'lone.py': 'def double(n):\n    return n + 2\n\ndef test_double():\n    assert double(5) == 10\n',
  });
  const report = await explain(root, 'lone.py');
  expect(report.suspects).toMatchObject([
    { name: 'double', fix: { edit: { after: '    return n * 2' }, neighboursPassed: 0 } },
  ]);
  expect(report.explanation).toContain('nothing else checked the edit');
});

test('suspects no ignored file', async () => {
  const root = copyExample('python-pytest');
  writeFiles(root, { '.gitignore': 'cart.py\n', 'inquest.json': '{ "ignore": ["shop/pricing.py"] }' });
  expect(namesOf(await explain(root, 'tests/test_cart.py'))).toEqual(['cart']);
});
