import { mean, spearman, sum } from '../common/statistics';
import { printTable } from '../common/table';
import type { PreparedBug } from './prepare-bugs';
import { ochiaiChance, type Result } from './score-bugs';
import { voters } from './voters';

const tops = [1, 3, 5];

/** Top 1, 3 and 5 from the ranks that Kang, An and Yoo (FSE 2024) published, on these numbers of bugs. */
const publishedSizes: Record<string, number> = { defects4j: 176, bugsinpy: 119 };
const published: Record<string, Record<string, number[]>> = {
  'AutoFL, GPT-4, 2 runs (published)': { defects4j: [88, 116, 125], bugsinpy: [68, 80, 85] },
  'AutoFL, GPT-3.5, 5 runs (published)': { defects4j: [74, 89, 95], bugsinpy: [55, 64, 69] },
};

export function printResults(bugs: readonly PreparedBug[], results: readonly Result[]): void {
  const datasets = [...new Set(bugs.map(({ dataset }) => dataset))];
  const columns = [
    ...datasets.map((name) => ({ title: name, members: [name] })),
    ...(datasets.length > 1 ? [{ title: 'all', members: datasets }] : []),
  ];
  const bugsOf = (name: string) => bugs.filter(({ dataset }) => dataset === name);
  const cells = (count: (dataset: string, top: number) => number) =>
    columns.map(({ members }) =>
      tops.map((top) => Number(sum(members.map((name) => count(name, top))).toFixed(1))).join(' / '),
    );
  // A voter with no answer for some bugs cannot be set beside the others.
  const byVoter = voters
    .filter((voter) => bugs.every(({ ballots }) => ballots.get(voter)?.length))
    .map((voter) => ({ label: voter.label, own: results.filter((result) => result.voter === voter) }));
  const hits = (own: Result[], name: string, top: number) =>
    sum(own.filter(({ bug, rank }) => bug.dataset === name && rank <= top).map(({ weight }) => weight));
  const comparable = datasets.every((name) => publishedSizes[name] === bugsOf(name).length);

  printTable(
    ['Top 1 / 3 / 5', ...columns.map(({ title, members }) => `${title} (${members.flatMap(bugsOf).length})`)],
    [
      ...byVoter.map(({ label, own }) => [label, ...cells((name, top) => hits(own, name, top))]),
      ['Ochiai alone', ...cells((name, top) => sum(bugsOf(name).map((bug) => ochiaiChance(bug, top))))],
      ...Object.entries(comparable ? published : {}).map(([label, figures]) => [
        label,
        ...cells((name, top) => figures[name]?.[tops.indexOf(top)] ?? 0),
      ]),
    ],
  );
  printTable(
    ['Confidence', 'Spearman with 1/rank', 'Mean', 'Right first', 'Calibration error'],
    byVoter.map(({ label, own }) => [label, ...describeConfidence(own).map(formatShare)]),
  );
}

function describeConfidence(results: Result[]): number[] {
  const confidences = results.map(({ confidence }) => confidence);
  const gaps = [0, 1, 2, 3, 4].map((fifth) => {
    const members = results.filter(({ confidence }) => Math.min(4, Math.floor(confidence * 5)) === fifth);
    return Math.abs(sum(members.map(({ confidence, rank }) => confidence - Number(rank === 1))));
  });
  return [
    spearman(
      confidences,
      results.map(({ rank }) => 1 / rank),
    ),
    mean(confidences),
    mean(results.map(({ rank }) => Number(rank === 1))),
    sum(gaps) / results.length,
  ];
}

function formatShare(value: number): string {
  return Number.isNaN(value) ? 'n/a' : value.toFixed(2);
}
