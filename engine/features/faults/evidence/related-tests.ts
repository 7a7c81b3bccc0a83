import { basename, dirname, extname } from 'node:path';
import type { TestInfo } from '../../../languages/testing';
import type { Lab } from './lab';

/** Code that the wanted tests are likely to run, with how much each piece counts. */
export interface Topic {
  path: string;
  name: string;
  weight: number;
}

const maxTestFiles = 3000;
const casesOfOneTestFirst = 8;

const wordsIn = (text: string) => new Set(text.match(/[\p{L}\d_]+/gu));
const stemOf = (path: string) => basename(path, extname(path));

/** The project's test files, those most likely to run the topics first. */
export function relatedTestFiles(lab: Lab, topics: Topic[]): { path: string; affinity: number; size: number }[] {
  const { workspace } = lab;
  const files = workspace.listFiles(workspace.project, (path) => lab.supportsTests(path) && lab.holdsTests(path));
  const rated = files.slice(0, maxTestFiles).map((path) => {
    // Read apart from the workspace's own store, which would keep every one of them in memory.
    const text = workspace.unsaved.get(path) ?? workspace.readSaved(path) ?? '';
    const mentions = (word: string) =>
      text.includes(word) && new RegExp(`\\b${word.replace(/\W/g, '.')}\\b`).test(text);
    const affinity = topics.reduce((sum, topic) => {
      const namesake = stemOf(path).includes(stemOf(topic.path).replace(/^_+/, ''));
      const named = topic.name.split('.').filter(mentions).length / topic.name.split('.').length;
      return sum + topic.weight * (2 * Number(namesake) + 2 * named + Number(mentions(stemOf(topic.path))));
    }, 0);
    return { path, size: text.length, affinity: affinity + (dirname(path) === dirname(lab.file) ? 0.5 : 0) };
  });
  return rated.sort((a, b) => b.affinity - a.affinity);
}

/** Orders tests for a run that may be cut short: those that mention the topics, then those near the given one. */
export function mostRelatedFirst(lab: Lab, tests: TestInfo[], topics: Topic[], near?: TestInfo): TestInfo[] {
  const casesSeen = new Map<string, number>();
  const nearIndex = tests.findIndex(({ id }) => id === near?.id);
  const rated = tests.map((test, index) => {
    const unit = test.definition && lab.functions.functionAt(test.definition.file, test.definition.line);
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
