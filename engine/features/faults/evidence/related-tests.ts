import type { Topic } from '../../../languages/related-test-files';
import type { TestInfo } from '../../../languages/testing';
import type { TestProject } from './test-project';

const casesOfOneTestFirst = 8;

const wordsIn = (text: string) => new Set(text.match(/[\p{L}\d_]+/gu));

/** Orders tests for a run that may be cut short: those that mention the topics, then those near the given one. */
export function mostRelatedFirst(
  project: TestProject,
  tests: TestInfo[],
  topics: Topic[],
  near?: TestInfo,
): TestInfo[] {
  const casesSeen = new Map<string, number>();
  const nearIndex = tests.findIndex(({ id }) => id === near?.id);
  const rated = tests.map((test, index) => {
    const unit = test.definition && project.functions.functionAt(test.definition.file, test.definition.line);
    const words = wordsIn(unit?.source ?? '');
    const mentioned = topics.filter(({ name }) => name.split('.').some((part) => words.has(part)));
    const cases = (casesSeen.get(unit?.id ?? test.id) ?? 0) + 1;
    casesSeen.set(unit?.id ?? test.id, cases);
    const closeness = nearIndex < 0 ? 0 : 1 / (1 + Math.abs(index - nearIndex));
    const interest = mentioned.reduce((sum, { weight }) => sum + weight, 0) + closeness;
    return { test, late: Number(cases > casesOfOneTestFirst), interest };
  });
  return rated.sort((a, b) => a.late - b.late || b.interest - a.interest).map(({ test }) => test);
}
