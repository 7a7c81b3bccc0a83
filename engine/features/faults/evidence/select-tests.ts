import { distance } from 'fastest-levenshtein';
import type { TestInfo, TestResult } from '../../../languages/testing';
import { ProblemError } from '../../../workspace/problem-error';
import type { ExplainRequest } from '../explain-request';
import type { TestProject } from './test-project';

export interface Selection {
  tests: TestInfo[];
  /** False when the whole file was asked for. */
  narrowed: boolean;
  /** Picks the asked-for results of those tests, which matters when one subtest was named. */
  wants(result: TestResult): boolean;
  /** Set when no listed test has the name, and `tests` are only those that may turn out to hold it. */
  notFound?(results: TestResult[]): ProblemError;
}

export function selectTests(
  project: TestProject,
  all: TestInfo[],
  { test: name, line, ids }: Pick<ExplainRequest, 'test' | 'line' | 'ids'>,
): Selection {
  const file = project.workspace.relative(project.file);
  if (all.length === 0) {
    throw new ProblemError(
      'no-tests',
      `The test runner found no tests in ${file}.`,
      "Check that their names fit the runner's rules.",
    );
  }
  const atLine = ids ? testsKnownAs(all, ids) : line === undefined ? [] : testsAtLine(project, all, line);
  if (name === undefined) {
    if (ids && atLine.length === 0) {
      const gone = ids[0]?.replace(/^.*?::/s, '') ?? '';
      throw noSuchTest(
        file,
        gone,
        all.map(({ titles }) => titles),
      );
    }
    const tests = atLine.length > 0 ? atLine : all.filter(({ leftOut }) => !leftOut);
    if (tests.length > 0) return { tests, narrowed: atLine.length > 0, wants: () => true };
    throw new ProblemError(
      'no-tests',
      `The project's test options leave out every test in ${file}.`,
      'Name one with --test.',
    );
  }
  const selection = byName(atLine, name) ?? byName(all, name);
  if (selection) return selection;
  // An editor's label for a test need not be the runner's name for it.
  if (atLine.length > 0) return { tests: atLine, narrowed: true, wants: () => true };
  const notFound = (results: TestResult[]) =>
    noSuchTest(file, name, [...all.map(({ titles }) => titles), ...results.map((result) => titlesOf(all, result))]);
  const tests = all.filter(({ mayHaveSubtests }) => mayHaveSubtests);
  if (tests.length === 0) throw notFound([]);
  return { tests, narrowed: true, wants: (result) => runsOf(titlesOf(all, result)).includes(name), notFound };
}

function noSuchTest(file: string, name: string, known: string[][]): ProblemError {
  const names = [...new Set(known.map((titles) => titles.join(' > ')))];
  const gap = (other: string) => Math.min(distance(name, other), distance(name, other.split(' > ').at(-1) ?? ''));
  const nearest = names.toSorted((a, b) => gap(a) - gap(b)).slice(0, 3);
  return new ProblemError(
    'no-such-test',
    `${file} has no test named "${name}".`,
    `The nearest are: ${nearest.join(', ')}.`,
  );
}

const separators = [' ', ' > ', '::', '.'];
const withoutCase = (title: string) => title.replace(/\[.*\]$/s, '');
const spellings = (titles: string[]) => separators.map((separator) => titles.join(separator));

/** The names of a test, and of each suite around it, whole or with outer suites left off. */
const runsOf = (titles: string[]) =>
  titles.flatMap((_, last) => titles.slice(0, last + 1).flatMap((_, from) => spellings(titles.slice(from, last + 1))));

const titlesOf = (tests: TestInfo[], { id, testId }: TestResult) => [
  ...(tests.find((test) => test.id === testId)?.titles ?? []),
  ...id.slice(testId.length).split(' > ').slice(1),
];

function byName(tests: TestInfo[], name: string): Selection | undefined {
  const namesOf = ({ id, titles, aliases = [] }: TestInfo) => [
    id,
    ...aliases,
    ...titles.flatMap((_, from) => spellings(titles.slice(from))),
  ];
  // A full name is tried first, so that a test outside any class can be told from its namesake inside one.
  const rules: ((test: TestInfo) => string[])[] = [
    ({ titles }) => spellings(titles),
    namesOf,
    (test) => namesOf(test).map(withoutCase),
    ({ titles }) => titles.flatMap((_, last) => spellings(titles.slice(0, last + 1))),
    ({ titles }) => runsOf(titles),
  ];
  for (const rule of rules) {
    const matching = tests.filter((test) => rule(test).includes(name));
    if (matching.length > 0) return { tests: matching, narrowed: true, wants: () => true };
  }
  // Subtests are known only once they have run, so the name is split into a test and a label.
  const labelIn = (test: TestInfo) =>
    namesOf(test).flatMap((own) =>
      name.startsWith(own) && /^( |\[\d+]$)/.test(name.slice(own.length))
        ? [name.slice(own.length).replace(/^ (> )?/, '')]
        : [],
    )[0];
  const parent =
    tests.find((test) => /^[[(]/.test(labelIn(test) ?? '')) ??
    tests.find((test) => namesOf(test).some((own) => name.startsWith(`${own} > `)));
  if (!parent) return undefined;
  const ids = [' ', ' > '].map((separator) => parent.id + separator + labelIn(parent));
  const wants = ({ id }: TestResult) => id === parent.id || ids.some((own) => id === own || id.startsWith(`${own} > `));
  return { tests: [parent], narrowed: true, wants };
}

/** With the cases that their definitions have gained since. */
function testsKnownAs(tests: TestInfo[], ids: string[]): TestInfo[] {
  const stems = new Set(ids.map(withoutCase));
  const placeOf = ({ definition, id }: TestInfo) => (definition ? `${definition.file}:${definition.line}` : id);
  const known = tests.filter(({ id }) => stems.has(withoutCase(id)));
  const places = new Set(known.map(placeOf));
  // Classes that inherit a test share its definition, and are not its cases.
  const suites = new Set(known.map(({ titles }) => titles.slice(0, -1).join()));
  return tests.filter((test) => places.has(placeOf(test)) && suites.has(test.titles.slice(0, -1).join()));
}

function testsAtLine(project: TestProject, tests: TestInfo[], line: number): TestInfo[] {
  const defined = tests.flatMap((test) => {
    const unit =
      test.definition?.file === project.file
        ? project.functions.functionAt(project.file, test.definition.line)
        : undefined;
    return unit ? [{ test, span: unit.location }] : [];
  });
  const inside = defined.filter(({ span }) => span.startLine <= line && line <= span.endLine);
  if (inside.length > 0) return inside.map(({ test }) => test);
  // In a suite that is a function, and on the line that opens any other, its tests are meant.
  const around = project.functions.functionAt(project.file, line)?.location;
  const within = defined.filter(
    ({ span }) => around && around.startLine < span.startLine && span.endLine <= around.endLine,
  );
  if (within.length > 0) return within.map(({ test }) => test);
  const words = project.functions.textAt(project.file, line).split(/[^\p{L}\d_]+/u);
  return tests.filter(({ titles }) => titles.slice(0, -1).some((suite) => words.includes(suite)));
}
