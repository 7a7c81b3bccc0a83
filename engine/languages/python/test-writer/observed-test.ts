import { join } from 'node:path';
import type { CaseText, ObservedTest, TestCase } from '../../observing';
import { asRow, type Cell, claimsOf, isInexact, isRecorded, witnessFor } from '../../observing-kit';
import type { ValueType } from '../../oracle-tree';
import { projectMentions } from '../../test-homes';
import { conditionIn, type TestDraft, type TestSubject, Unwritable } from '../../test-writer';
import { addPythonTest, frameworkFor, type Model, type PythonTest } from './add-test';
import { inventedScene } from './invented-scene';
import { recordedScenes } from './recorded-scenes';
import { Literals, type Scene } from './scene';
import { assertion, equality, type Framework, publicHomeOf, raising, within } from './style';

interface Written extends CaseText {
  imports: string[];
  model?: Model;
  cells: Cell[];
}

const printing = 'contextlib.redirect_stdout(io.StringIO()) as output';
const manifests = ['pyproject.toml', 'setup.cfg', 'setup.py', 'tox.ini', 'requirements-dev.txt', 'requirements.txt'];

export async function describeCase(subject: TestSubject, each: TestCase): Promise<CaseText> {
  const alone = await write(subject, each, false);
  const row = await rowOf(subject, each);
  return { ...alone, shape: row?.lines.join('\n') };
}

export async function draftObservedTest(subject: TestSubject, test: ObservedTest): Promise<TestDraft> {
  const { title, cases, generated } = test;
  const hasHypothesis =
    generated &&
    projectMentions(
      subject,
      /\bhypothesis\b/i,
      manifests.map((name) => join(subject.workspace.project, name)),
    );
  const rows = cases.length > 1 || hasHypothesis ? await Promise.all(cases.map((each) => rowOf(subject, each))) : [];
  const [first] = cases;
  if (!first) throw new Unwritable('it has no case');
  const table = rows.flatMap((each) => each ?? []);
  const strategies = hasHypothesis && table[0]?.cells.length === generated.length ? generated.map(strategyFor) : [];
  const isGenerated = strategies.length > 0 && strategies.every(Boolean);
  const alone = isGenerated || table.length > 1 ? undefined : await write(subject, first, false);
  const parts = (framework: Framework): Omit<PythonTest, 'title'> =>
    alone
      ? { body: alone.lines, imports: alone.imports }
      : isGenerated
        ? generating(table, strategies)
        : tabled(table, framework);
  const words = title.replace(/(?<=[a-z])(?=[A-Z])/g, ' ');
  return addPythonTest(
    subject,
    subject.moduleName,
    (framework) => ({ title: words, ...parts(framework) }),
    alone?.model,
  );
}

const sourcesOf = ({ cells }: Written) => cells.map(({ source }) => source).join(', ');

function tabled(rows: Written[], framework: Framework): Omit<PythonTest, 'title'> {
  const { lines = [], cells = [] } = rows[0] ?? {};
  const [names, imports] = [cells.map(({ name }) => name), rows.flatMap((each) => each.imports)];
  const listed = rows.map((row) => (names.length > 1 ? `(${sourcesOf(row)}),` : `${sourcesOf(row)},`));
  if (framework === 'unittest') {
    const labels = names.filter((name) => name !== 'expected').map((name) => `${name}=${name}`);
    const loop = within([`self.subTest(${labels.join(', ')})`], lines).map((line) => `    ${line}`);
    return {
      imports,
      body: ['cases = [', ...listed.map((row) => `    ${row}`), ']', `for ${names.join(', ')} in cases:`, ...loop],
    };
  }
  const decorators = [
    '@pytest.mark.parametrize(',
    `    "${names.join(', ')}",`,
    '    [',
    ...listed.map((row) => `        ${row}`),
    '    ],',
    ')',
  ];
  return { body: lines, imports, decorators, parameters: names };
}

/** The calls that caught the faults stay as examples, so that it catches them on every run. */
function generating(rows: Written[], strategies: (string | undefined)[]): Omit<PythonTest, 'title'> {
  const { lines = [], cells = [] } = rows[0] ?? {};
  const keywords = (values: (string | undefined)[]) => cells.map(({ name }, at) => `${name}=${values[at]}`).join(', ');
  return {
    body: lines,
    parameters: cells.map(({ name }) => name),
    decorators: [
      '@settings(derandomize=True, deadline=None)',
      `@given(${keywords(strategies)})`,
      ...rows.map((row) => `@example(${keywords(row.cells.map(({ source }) => source))})`),
    ],
    imports: [
      ...['example', 'given', 'settings', 'strategies'].map((name) => `from hypothesis import ${name}`),
      ...rows.flatMap((each) => each.imports),
    ],
  };
}

function strategyFor({ kind, name, element }: ValueType): string | undefined {
  if (kind === 'list' && /^(list|List|Sequence)$/.test(name)) {
    const inner = element && strategyFor(element);
    return inner && `strategies.lists(${inner})`;
  }
  const plain = { int: 'integers(-1000, 1000)', float: 'floats(-1000, 1000)', str: 'text()', bool: 'booleans()' }[name];
  return plain && `strategies.${plain}`;
}

async function rowOf(subject: TestSubject, each: TestCase): Promise<Written | undefined> {
  if (isRecorded(each.call) || (each.check.kind === 'example' && each.check.facts.length > 1)) return undefined;
  const row = await write(subject, each, true);
  return row.cells.length > 0 ? row : undefined;
}

/** As a row, its arguments and what it expects are `cells`, which the lines only name. */
async function write(subject: TestSubject, { call, check }: TestCase, isRow: boolean): Promise<Written> {
  const { scene, model }: { scene?: Scene; model?: Model } = isRecorded(call)
    ? ((await recordedScenes(subject, call))[0] ?? {})
    : { scene: inventedScene(subject, witnessFor(call, check, isRow)) };
  if (!scene?.act) throw new Unwritable('its test calls it only through other code');
  if (scene.needsFolder) throw new Unwritable('it works on files');
  const { act, patches } = scene;
  const framework = frameworkFor(subject, model);
  const keys = isRecorded(call) ? [] : (call.details?.call?.arguments.map(({ key }) => key) ?? []);
  const variables = keys.map((key) => scene.variableOf?.(key));
  const row = isRow && keys.length > 0 ? asRow(scene.setup, variables, /^(?<name>\w+) = (?<source>.+)$/) : undefined;
  const [setup, cells] = [row?.rest ?? scene.setup, row?.cells ?? []];
  const literals = new Literals(subject);
  const contexts = (!isRecorded(call) && call.details?.contexts) || [];
  const finish = (acts: string[], claims: string[]): Written => ({
    lines: [...setup, ...acts],
    call: [...setup, ...within(contexts, [act])].join('\n'),
    claim: [...setup, ...within(contexts, claims)].join('\n'),
    imports: [...scene.imports, ...literals.imports],
    model,
    cells,
  });
  if (check.kind === 'ensures') {
    if (isRecorded(call)) throw new Unwritable('a property is tested on calls of its own');
    for (const name of check.names) literals.imported(name);
    const { kept, condition } = conditionIn({ observation: call, expectation: check }, (key) =>
      scene.variableOf?.(key),
    );
    const made = /\bresult\b/.test(condition) ? `result = ${act}` : act;
    return finish([...kept, ...within(patches, [made]), assertion(framework, condition)], [condition]);
  }
  const { error, facts } = check;
  const uses = (name: string) => facts.some(({ expression }) => expression.includes(name));
  const captures = [...patches, ...(uses('$printed') ? [printing] : [])];
  const outcomes = new Map([
    ['result', 'result'],
    ['thrown', `raised.${framework === 'pytest' ? 'value' : 'exception'}`],
    ['printed', 'output.getvalue()'],
  ]);
  const variableOf = (key: string) => outcomes.get(key) ?? scene.variableOf?.(key);
  const { claims, made } = claimsOf(facts, act, variableOf, captures.length === 0);
  const checks = claims.map(({ actual, literal }) => {
    if (/ is \w+$/.test(actual)) return equality(framework, actual, literal);
    const expected = row ? 'expected' : literal;
    if (row) cells.push({ name: expected, source: literal });
    if (!isInexact(literal)) return equality(framework, actual, expected);
    return framework === 'pytest'
      ? `assert ${actual} == pytest.approx(${expected})`
      : `self.assertAlmostEqual(${actual}, ${expected})`;
  });
  const acts = made === 'inline' ? [] : [made === 'kept' ? `result = ${act}` : act];
  const said = claims.map(({ actual, literal }) => equality('pytest', actual, literal).replace(/^assert /, ''));
  if (!error) return finish([...within(captures, acts), ...checks], [...acts, ...said]);
  literals.imported(error.type);
  if (literals.imports.length === 0 && error.home && error.home !== 'builtins')
    literals.imports.push(`from ${publicHomeOf(error.home)} import ${error.type.split('.')[0]}`);
  const catching = raising(framework, error.type) + (uses('$thrown') ? ' as raised' : '');
  return finish([...within([...captures, catching], acts), ...checks], acts);
}
