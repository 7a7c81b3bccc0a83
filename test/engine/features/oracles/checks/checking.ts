import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Checker } from '../../../../../engine/features/oracles/checker';
import { subjectOf } from '../../../../../engine/features/oracles/dismissals';
import type { SuggestedFile } from '../../../../../engine/features/oracles/suggestion';
import { languageOf } from '../../../../../engine/languages/languages';
import {
  type Comparison,
  type Condition,
  type Oracle,
  type Quality,
  type Term,
  type ValueKind,
  valueType,
} from '../../../../../engine/languages/oracle-tree';
import type { OracleTest } from '../../../../../engine/reports/oracle-tests';
import type { OracleReport } from '../../../../../engine/reports/oracles';
import { applyEdit } from '../../../../../engine/workspace/line-edits';
import { readText } from '../../../../../engine/workspace/workspace';
import { pythons } from '../../../../support/project';

/** A parameter's name, `this`, `result`, a number, or a term. */
type Operand = string | number | Term;
type Terms = (name: Operand) => Term;
type Later<T> = (terms: Terms) => T;

const primitive = (kind: ValueKind) => valueType(kind, '', { nullable: false });

export const compare =
  (left: Operand | Later<Term>, operator: Comparison, right: Operand | Later<Term>): Later<Condition> =>
  (terms) => {
    const termOf = (each: Operand | Later<Term>) => (typeof each === 'function' ? each(terms) : terms(each));
    return { node: 'compare', operator, left: termOf(left), right: termOf(right) };
  };
export const is =
  (of: string, quality: Quality): Later<Condition> =>
  (terms) => ({ node: 'is', quality, of: terms(of) });
export const unchanged =
  (of: string): Later<Condition> =>
  (terms) => ({ node: 'unchanged', of: terms(of) });
export const sorted =
  (of: string): Later<Condition> =>
  (terms) => ({ node: 'sorted', of: terms(of) });
export const size =
  (of: string): Later<Term> =>
  (terms) => ({ node: 'size', of: terms(of), type: primitive('integer') });
export const asks =
  (of: string, name: string): Later<Condition> =>
  (terms) => ({
    node: 'holds',
    term: { node: 'member', of: terms(of), name, arguments: [], type: primitive('boolean') },
  });
export const either =
  (...operands: Later<Condition>[]): Later<Condition> =>
  (terms) => ({ node: 'or', operands: operands.map((each) => each(terms)) });
export const requires =
  (condition: Later<Condition>): Later<Oracle> =>
  (terms) => ({ kind: 'pre', condition: condition(terms) });
export const throws =
  (exception: string, condition: Later<Condition>): Later<Oracle> =>
  (terms) => ({ kind: 'throws', exception, condition: condition(terms) });
export const ensures =
  (consequent: Later<Condition>, guard?: Later<Condition>, alternative?: Later<Condition>): Later<Oracle> =>
  (terms) => ({
    kind: 'post',
    consequent: consequent(terms),
    guard: guard?.(terms),
    alternative: alternative?.(terms),
  });

/** A file with the given assertions, so that no test here depends on what the scorer suggests. Keys are `name#0`. */
export async function withOracles(cwd: string, file: string, oracles: Record<string, Later<Oracle>[]>) {
  const { workspace, path } = subjectOf({ cwd, file, overrides: { python: { interpreter: pythons.usual } } });
  const language = languageOf(path);
  if (!language?.contracts) throw new Error(`${file} is in no known language.`);
  const outline = await language.contracts.outline(path, workspace.read(path) ?? '');
  const functions = Object.entries(oracles).map(([name, makers]) => {
    const target = outline.functions.find(({ qualifiedName }) => qualifiedName === name);
    if (!target) throw new Error(`${file} has no ${name}.`);
    const terms: Terms = (each) => {
      if (typeof each === 'number') return { node: 'literal', value: each, type: primitive('integer') };
      if (typeof each !== 'string') return each;
      if (each === 'this') return { node: 'this', type: target.owner ?? valueType('unknown') };
      if (each === 'result') return { node: 'result', type: target.result };
      const type = target.parameters.find((parameter) => parameter.name === each)?.type ?? valueType('unknown');
      return { node: 'parameter', name: each, type };
    };
    const suggestions = makers.map((make, at) => {
      const oracle = make(terms);
      const report: OracleReport = {
        key: `${name}#${at}`,
        kind: oracle.kind,
        expression: '',
        assertion: '',
        sentence: 'As documented.',
        origin: 'predicted',
        scorer: 'built-in',
        status: 'unchecked',
        sentenceLocation: workspace.locate(path, target.startLine),
      };
      return { oracle, report };
    });
    return { target, suggestions };
  });
  return {
    path,
    language,
    workspace,
    outline,
    functions,
    documented: functions.length,
    notices: [],
  } satisfies SuggestedFile;
}

/** One line for each assertion, by its key. */
export async function statusesOf(file: SuggestedFile): Promise<Record<string, string>> {
  const checker = new Checker();
  try {
    const reports = (await checker.verify(file)).functions.flatMap(({ suggestions }) =>
      suggestions.map((each) => each.report),
    );
    const lineOf = ({ status, input, observed, reason }: OracleReport) =>
      ({ holds: 'holds', violated: `violated: ${input} ${observed}`, unchecked: `unchecked: ${reason}` })[status];
    return Object.fromEntries(reports.map((report) => [report.key, lineOf(report)]));
  } finally {
    await checker.close();
  }
}

/** Applies an offered test as the editor would, and gives its file's new text. */
export function insert(cwd: string, test: OracleTest): string {
  if (test.outcome === 'declined') throw new Error(test.reason);
  const path = join(cwd, test.edit.location.file);
  const text = applyEdit(readText(path) ?? '', test.edit) ?? '';
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return text;
}
