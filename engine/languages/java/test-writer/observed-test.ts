import type { CaseText, ObservedTest, TestCase } from '../../observing';
import { asRow, type Cell, claimsOf, isInexact, isRecorded, witnessFor } from '../../observing-kit';
import { projectMentions, textOf } from '../../test-homes';
import { conditionIn, type TestDraft, type TestSubject, Unwritable } from '../../test-writer';
import { packageOf } from '../syntax/header';
import { draftTest, type NewTest, withoutPackages } from './add-test';
import { inventedScene } from './invented-scene';
import { recordedScene } from './recorded-scene';
import { asserting, neededBy, type Scene, throwing } from './scene';
import { buildFilesOf, type JUnit, junitOf, testFileFor } from './test-file';

interface Written extends CaseText, Pick<NewTest, 'imports' | 'beside'> {
  cells: Cell[];
}

const declaration = /^(?<type>[\w$.<>,?[\] ]+) (?<name>[\w$]+) = (?<source>.+);$/;
/** Written in the place of its variable, such a value has the same type, and so means the same overload. */
const exactLiterals: Record<string, RegExp> = {
  String: /^"/,
  char: /^'/,
  int: /^-?\d+$/,
  long: /^-?\d+L$/,
  double: /^-?\d+\.\d+$/,
  boolean: /^(true|false)$/,
};
const withTables = /junit-jupiter(-params)?(?![-\w])|spring-boot-starter-test|org\.junit\.jupiter\.params/;

function settingOf(subject: TestSubject) {
  const packageName = packageOf(subject.workspace.read(subject.path) ?? '');
  const junit = junitOf(subject, textOf(subject, testFileFor(subject, packageName)));
  const hasTables = junit.name === 'JUnit 5' && projectMentions(subject, withTables, buildFilesOf(subject));
  return { packageName, junit, hasTables };
}

export async function describeCase(subject: TestSubject, each: TestCase): Promise<CaseText> {
  const { junit, hasTables } = settingOf(subject);
  const alone = await write(subject, each, junit, false);
  const row = hasTables ? await rowOf(subject, each, junit) : undefined;
  // Where no table fits, cases of one line each can still follow each other.
  const listed = alone.lines.length === 1 && !alone.beside ? 'one line' : undefined;
  const { call, claim } = alone;
  return {
    ...alone,
    call: withoutPackages(call),
    claim: withoutPackages(claim),
    shape: row?.lines.join('\n') ?? listed,
  };
}

export async function draftObservedTest(subject: TestSubject, { title, cases }: ObservedTest): Promise<TestDraft> {
  const { packageName, junit, hasTables } = settingOf(subject);
  const tried = hasTables && cases.length > 1 ? cases.map((each) => rowOf(subject, each, junit)) : [];
  const rows = (await Promise.all(tried)).flatMap((each) => each ?? []);
  const isTable = rows.length === cases.length;
  const all = isTable ? rows : await Promise.all(cases.map((each) => write(subject, each, junit, false)));
  const beside = all[0]?.beside;
  return draftTest({
    home: subject,
    title,
    packageName: beside ? packageOf(textOf(subject, beside.file)) : packageName,
    beside,
    imports: all.flatMap(({ imports }) => imports),
    body: () => (isTable ? all.slice(0, 1) : all).flatMap(({ lines }) => lines),
    table: isTable ? rows.map(({ cells }) => cells) : undefined,
  });
}

async function rowOf(subject: TestSubject, each: TestCase, junit: JUnit): Promise<Written | undefined> {
  if (isRecorded(each.call) || (each.check.kind === 'example' && each.check.facts.length > 1)) return undefined;
  const row = await write(subject, each, junit, true);
  // A lone array or null would be taken for the whole list of arguments.
  return row.cells.length > 1 && row.cells.every(({ source }) => !/->|::|^\{/.test(source)) ? row : undefined;
}

/** As a row, its arguments and what it expects are `cells`, which the lines only name. */
async function write(subject: TestSubject, { call, check }: TestCase, junit: JUnit, isRow: boolean): Promise<Written> {
  const staged: { scene: Scene; imports?: string[] } & Pick<NewTest, 'beside'> = isRecorded(call)
    ? await recordedScene(subject, call)
    : inventedScene(witnessFor(call, check));
  const { details } = isRecorded(call) ? { details: undefined } : call;
  const keys = details?.call?.arguments.map(({ key }) => key) ?? [];
  const row = isRow && keys.length > 0 ? asRow(staged.scene.setup, keys, declaration) : undefined;
  const named = isRecorded(call) ? [] : (witnessFor(call, check).named ?? []);
  const unnamed = keys.filter((key) => !named.includes(key));
  const { setup, call: act } = row ? { ...staged.scene, setup: row.rest } : withLiteralsInline(staged.scene, unnamed);
  const cells = row?.cells ?? [];
  const result = setup.some((line) => line.includes(' result = ')) ? 'result_' : 'result';
  const type = details?.declared?.result ?? 'var';
  const finish = (acts: string[], claims: string[]): Written => {
    const used = { ...staged.scene, setup: [...staged.scene.setup, ...acts, ...cells.map((each) => `${each.type}`)] };
    return {
      lines: [...setup, ...acts],
      call: [...setup, act].join('\n'),
      claim: [...setup, ...claims].join('\n'),
      imports: neededBy(used, staged.imports ?? [], packageOf(subject.workspace.read(subject.path) ?? '')),
      beside: staged.beside,
      cells,
    };
  };
  if (check.kind === 'ensures') {
    if (isRecorded(call)) throw new Unwritable('a property is tested on calls of its own');
    const { kept, condition } = conditionIn(
      { observation: call, expectation: check },
      (key) => key || undefined,
      result,
    );
    const made = new RegExp(`\\b${result}\\b`).test(condition) ? `${type} ${result} = ${act};` : `${act};`;
    return finish([...kept, made, `assertTrue(${condition});`], [condition]);
  }
  const { error, facts } = check;
  const { claims, made } = claimsOf(facts, act, (key) => (key === 'result' ? result : key));
  const checks = claims.flatMap(({ actual, literal }, at) => {
    const [one, same] = actual.split(/ == (?=[\w$]+$)/);
    if (same) return `assertSame(${same}, ${one});`;
    const arrayType = /^new (\w+\[\]) /.exec(literal)?.[1];
    const expected = row ? 'expected' : literal;
    const whole = facts[at]?.expression === '$result' ? type : error ? 'String' : 'Object';
    if (row)
      cells.push({ name: expected, source: literal, type: arrayType ?? (isInexact(literal) ? 'double' : whole) });
    if (arrayType)
      return `assertArrayEquals(${expected}, ${actual}${/^(double|float)/.test(arrayType) ? ', 1e-8f' : ''});`;
    if (isInexact(literal)) return `assertEquals(${expected}, ${actual}, 1e-8);`;
    return asserting({ expression: actual, literal: expected }, junit);
  });
  if (error) return finish([...throwing(error.home ?? error.type, act, junit, facts.length > 0), ...checks], [act]);
  const acts = made === 'inline' ? [] : [made === 'kept' ? `${type} ${result} = ${act};` : `${act};`];
  const said = claims.map(({ actual, literal }) => (actual.includes(' == ') ? actual : `${actual} equals ${literal}`));
  return finish([...acts, ...checks], [...acts, ...said]);
}

function withLiteralsInline(scene: Scene, keys: string[]): Scene {
  let { setup, call } = scene;
  for (const key of keys) {
    const [cell] = asRow(setup, [key], declaration)?.cells ?? [];
    if (!cell || !exactLiterals[cell.type ?? '']?.test(cell.source)) continue;
    setup = setup.filter((line) => declaration.exec(line)?.groups?.name !== key);
    call = call.replace(/"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)+'|(?<=[(,] ?)[\w$]+(?=[,)])/g, (word) =>
      word === key ? cell.source : word,
    );
  }
  return { ...scene, setup, call };
}
