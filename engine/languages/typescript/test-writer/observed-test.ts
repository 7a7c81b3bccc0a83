import { dirname, join } from 'node:path';
import { foldersUpFrom } from '../../../workspace/paths';
import type { CaseText, ObservedTest, TestCase } from '../../observing';
import { asRow, type Cell, claimsOf, isInexact, isRecorded, witnessFor } from '../../observing-kit';
import type { ValueType } from '../../oracle-tree';
import { projectMentions } from '../../test-homes';
import { conditionIn, type TestDraft, type TestSubject, Unwritable } from '../../test-writer';
import { Modules } from '../contract-checks/module-names';
import { addTypeScriptTest, type Model, type TypeScriptTest } from './add-test';
import { assertion, equality, throwing } from './assertions';
import type { TestImport } from './imports';
import type { TypedStyle } from './inputs';
import { inventedScene, mentioning } from './invented-scene';
import { recordedScenes } from './recorded-scenes';
import { bodyOf, type Scene } from './scene';
import { testFileFor } from './test-file';
import { isTypeScript, testStyleOf } from './test-style';

interface Written extends CaseText {
  imports: TestImport[];
  model?: Model;
  cells: Cell[];
}

const declaration = /^const (?<name>[\w$]+) = (?<source>.+);$/;
const standardError = /^(Type|Range|Syntax|URI|Aggregate)?Error$/;
const isPrimitive = ({ source }: Cell) => !/^([[{(]|new |[A-Za-z]\w*\.)/.test(source);
const sourcesOf = ({ cells }: Written) => `[${cells.map(({ source }) => source).join(', ')}]`;

function styleOf(subject: TestSubject, { call }: TestCase): TypedStyle {
  const file = isRecorded(call) ? call.test.file : testFileFor(subject);
  return { ...testStyleOf(subject, file), isTyped: isTypeScript(file) };
}

export async function describeCase(subject: TestSubject, each: TestCase): Promise<CaseText> {
  const style = styleOf(subject, each);
  const alone = await write(subject, each, style, false);
  const row = await rowOf(subject, each, style);
  // Where no table fits, cases of one line each can still follow each other.
  const listed = alone.lines.length === 1 && !alone.model ? 'one line' : undefined;
  return { ...alone, shape: row && fitsTable(row, style) ? row.lines.join('\n') : listed };
}

/** In a table, objects lose the exact types that the compiler asks for. */
const fitsTable = ({ cells }: Written, { hasExpect, isTyped }: TypedStyle) =>
  hasExpect && (!isTyped || cells.every((each) => each.name === 'expected' || isPrimitive(each)));

export async function draftObservedTest(subject: TestSubject, test: ObservedTest): Promise<TestDraft> {
  const { title, cases, generated = [] } = test;
  const [first] = cases;
  if (!first) throw new Unwritable('it has no case');
  const style = styleOf(subject, first);
  const rows = (await Promise.all(cases.map((each) => rowOf(subject, each, style)))).flatMap((each) => each ?? []);
  const add = (parts: Omit<TypeScriptTest, 'title'>, model?: Model) => {
    const isAsync = parts.body.some((line) => /\bawait\b/.test(line));
    return addTypeScriptTest(subject, () => ({ title, isAsync, ...parts }), model);
  };
  const [row] = rows.length === cases.length ? rows : [];
  const imports = rows.flatMap((each) => each.imports);
  const parameters = `(${row?.cells.map(({ name }) => name).join(', ')})`;
  const arbitraries = generated.flatMap((each) => arbitraryFor(each) ?? []);
  const isGenerated = row?.cells.length === arbitraries.length && !row.lines.some((line) => /\bawait\b/.test(line));
  if (row && isGenerated && hasFastCheck(subject)) {
    // The calls that caught the faults stay as examples, so that it catches them on every run.
    const body = [
      'fc.assert(',
      `    fc.property(${arbitraries.join(', ')}, ${parameters} => {`,
      ...row.lines.map((line) => `        ${line.replaceAll(' as never', '')}`),
      '    }),',
      `    { seed: 1, examples: [${rows.map(sourcesOf).join(', ')}] },`,
      ');',
    ];
    return add({ body, imports: [{ from: 'fast-check', name: 'fc', isDefault: true }, ...imports] });
  }
  if (row && rows.length > 1 && rows.every((each) => fitsTable(each, style))) {
    const table = ['[', ...rows.map((each) => `    ${sourcesOf(each)},`), style.isTyped ? '] as const' : ']'];
    return add({ body: row.lines, imports, table: { rows: table, parameters } });
  }
  const alone = await Promise.all(cases.map((each) => write(subject, each, style, false)));
  return add(
    { body: alone.flatMap(({ lines }) => lines), imports: alone.flatMap((each) => each.imports) },
    alone[0]?.model,
  );
}

const hasFastCheck = (subject: TestSubject) =>
  projectMentions(
    subject,
    /['"]fast-check['"]/,
    foldersUpFrom(dirname(subject.path), subject.workspace.root).map((folder) => join(folder, 'package.json')),
  );

function arbitraryFor({ name, element }: ValueType): string | undefined {
  if (/^(Readonly)?Array$/.test(name)) {
    const inner = element && arbitraryFor(element);
    return inner && `fc.array(${inner})`;
  }
  return { number: 'fc.integer({ min: -1000, max: 1000 })', string: 'fc.string()', boolean: 'fc.boolean()' }[name];
}

async function rowOf(subject: TestSubject, each: TestCase, style: TypedStyle): Promise<Written | undefined> {
  if (isRecorded(each.call) || (each.check.kind === 'example' && each.check.facts.length > 1)) return undefined;
  const row = await write(subject, each, style, true);
  return row.cells.length > 0 ? row : undefined;
}

/** As a row, its arguments and what it expects are `cells`, which the lines only name. */
async function write(subject: TestSubject, each: TestCase, style: TypedStyle, isRow: boolean): Promise<Written> {
  const { call, check } = each;
  const modules = await Modules.of(subject.workspace);
  const { scene, model }: { scene?: Scene; model?: Model } = isRecorded(call)
    ? ((await recordedScenes(subject, call))[0] ?? {})
    : { scene: inventedScene(subject, witnessFor(withoutUndefined(call, each), check, isRow), style, modules) };
  if (!scene?.act) throw new Unwritable('its test calls it only through other code');
  const { act, imports } = scene;
  const mention = mentioning(subject, modules, imports);
  const keys = isRecorded(call) ? [] : (withoutUndefined(call, each).details?.call?.arguments ?? []);
  const variables = keys.map(({ key }) => scene.variableOf?.(key));
  const row = isRow && keys.length > 0 ? asRow(scene.setup, variables, declaration) : undefined;
  const [setup, cells] = [row?.rest ?? scene.setup, row?.cells ?? []];
  const finish = (acts: string[], claims: string[]): Written => ({
    lines: bodyOf({ ...scene, setup }, acts),
    call: [...setup, act].join('\n'),
    claim: [...setup, ...claims].join('\n'),
    imports,
    model,
    cells,
  });
  if (check.kind === 'ensures') {
    if (isRecorded(call)) throw new Unwritable('a property is tested on calls of its own');
    mention(check.names.join(' '));
    const { kept, condition } = conditionIn({ observation: call, expectation: check }, (key) =>
      scene.variableOf?.(key),
    );
    const made = /\bresult\b/.test(condition) ? `const result = ${act};` : `${act};`;
    return finish([...kept, made, assertion(style, condition)], [condition]);
  }
  const expectedOf = (literal: string) => {
    if (row) cells.push({ name: 'expected', source: literal });
    return row ? 'expected' : literal;
  };
  const { error, facts } = check;
  if (error) {
    const known = imports.length;
    const isNamed = standardError.test(mention(error.type)) || imports.length > known;
    const message = facts[0] && expectedOf(facts[0].literal);
    const wanted = message ? (style.hasExpect ? message : `{ message: ${message} }`) : isNamed ? error.type : '';
    if (wanted !== error.type) imports.length = known;
    return finish([throwing(style, act, wanted)], [act]);
  }
  const { claims, made } = claimsOf(facts, act, (key) => (key === 'result' ? key : scene.variableOf?.(key)));
  const checks = claims.map(({ actual, literal }) => {
    const [one, same] = actual.split(/ === (?=[\w$]+$)/);
    if (same) return style.hasExpect ? `expect(${one}).toBe(${same});` : `assert.strictEqual(${one}, ${same});`;
    const expected = expectedOf(literal);
    if (!isInexact(literal))
      return row && style.hasExpect
        ? `expect(${actual}).toStrictEqual(${expected});`
        : equality(style, actual, expected);
    return style.hasExpect
      ? `expect(${actual}).toBeCloseTo(${expected}, 8);`
      : `assert.ok(Math.abs(${actual} - ${expected}) < 1e-8);`;
  });
  const acts = made === 'inline' ? [] : [made === 'kept' ? `const result = ${act};` : `${act};`];
  const said = claims.map(({ actual, literal }) =>
    actual.includes(' === ')
      ? actual
      : literal === 'NaN'
        ? `Number.isNaN(${actual})`
        : `${actual} ${isPrimitive({ name: '', source: literal }) ? '===' : 'equals'} ${literal}`,
  );
  return finish([...acts, ...checks], [...acts, ...said]);
}

/** Nobody writes the arguments at the end that are `undefined`, unless the assertion names them. */
function withoutUndefined(observation: Exclude<TestCase['call'], { ordinal: number }>, { check }: TestCase) {
  const { details, choices } = observation;
  if (!details?.call) return observation;
  const { named = [] } = witnessFor(observation, check);
  const isGiven = ({ key }: { key: string }) =>
    named.includes(key) || choices.find((each) => each.key === key)?.value.kind !== 'none';
  const given = details.call.arguments.slice(0, details.call.arguments.findLastIndex(isGiven) + 1);
  return { ...observation, details: { ...details, call: { ...details.call, arguments: given } } };
}
