import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command, Option } from 'commander';
import type { ExplainRequest } from '../../engine/features/faults/explain-request';
import { closeFeatures, describeClosely } from '../../engine/features/faults/ranking/close-features';
import type { LiveCase } from '../../engine/features/faults/ranking/live-case';
import { describeLive, liveFeatures } from '../../engine/features/faults/ranking/live-features';
import { type RankedCandidate, rankCandidates } from '../../engine/features/faults/ranking/rank-candidates';
import { rankLive } from '../../engine/features/faults/ranking/rank-live';
import { linearScorer, scoreRows, storeScorers } from '../../engine/learned/linear-scorer';
import { shippedPath } from '../../engine/workspace/paths';
import { fitListwise, type RankingExample } from '../common/fit-listwise';
import { printTable } from '../common/table';
import { collectLive } from './collect-live';
import { npmCases } from './npm/npm-cases';
import { casesFolder, isFaulty, prepareCases, type RegressionCase } from './prepared-cases';

interface Example extends RankingExample {
  package: string;
  final: boolean;
}

interface Options {
  stage: 'live' | 'close';
  reuse?: boolean;
  without?: string[];
}

interface Stage {
  features: readonly string[];
  l2: number;
  cases(): Promise<{ regression: RegressionCase; request: ExplainRequest }[]>;
  /** Each candidate as the stages before this one rank it, with its row. */
  describe(live: LiveCase): { ranked: RankedCandidate; row: number[] }[];
}

const stages: Record<Options['stage'], Stage> = {
  live: {
    features: liveFeatures,
    l2: 2,
    cases: async () =>
      prepareCases(join(casesFolder, 'python-training.jsonl')).map((regression) => {
        const { root: cwd, testFile: file, test, interpreter } = regression;
        return { regression, request: { cwd, file, test, overrides: { python: { interpreter } } } };
      }),
    describe: (live) => describeLive(live, rankCandidates(live.caseFile)),
  },
  close: {
    features: closeFeatures,
    l2: 0.25,
    cases: async () =>
      (await npmCases(join(casesFolder, 'typescript-training.jsonl'), () => true)).map((regression) => {
        const [file = '', test] = regression.explainArgs;
        return { regression, request: { cwd: regression.root, file, test: test?.replace('--test=', '') } };
      }),
    describe({ closeLook, ...live }) {
      if (!closeLook) return [];
      const rows = describeClosely(live, closeLook);
      const byId = new Map(live.caseFile.candidates.map(({ id }, i) => [id, rows[i] ?? []]));
      return rankLive(live).map((ranked) => ({ ranked, row: byId.get(ranked.candidate.id) ?? [] }));
    },
  },
};

/** The first ranking is soon replaced, so it counts for less. */
const firstRankingWeight = 0.3;

export const trainLiveCommand = new Command('train-live')
  .description("Fit one of the ranker's later stages to live runs of training regressions, and write its weights.")
  .addOption(
    new Option('--stage <name>', 'the second, fitted to Python, or the third, to npm')
      .choices(Object.keys(stages))
      .default('live'),
  )
  .option('--reuse', 'take the evidence that the last run recorded, where there is some')
  .option('--without <features...>', 'only show how the stage does without these features, and write nothing')
  .action(async ({ stage: name, reuse = false, without = [] }: Options) => {
    const stage = stages[name];
    const unknown = without.find((feature) => !stage.features.includes(feature));
    if (unknown) throw new Error(`${unknown} is not a feature. Give some of ${stage.features.join(', ')}.`);
    const leftOut = stage.features.map((feature) => without.includes(feature));
    const examples: Example[] = [];
    for (const { regression, request } of await stage.cases()) {
      const rankings = await collectLive(regression.id, request, reuse).catch((error: unknown) => {
        console.error(`${regression.id} is left out: ${error}`);
        return [];
      });
      for (const [index, live] of rankings.entries()) {
        const described = stage.describe(live);
        if (described.length === 0) continue;
        examples.push({
          rows: described.map(({ row }) => row.map((value, i) => (leftOut[i] ? 0 : value))),
          offsets: described.map(({ ranked }) => ranked.logit),
          labels: described.map(({ ranked }) => isFaulty(regression, ranked.candidate.location)),
          ...{ package: regression.package, final: index > 0, weight: index > 0 ? 1 : firstRankingWeight },
        });
      }
    }
    const packages = [...new Set(examples.map((example) => example.package))].sort();
    printCrossValidation(stage, examples, packages);
    if (without.length > 0) return;
    const file = storeScorers({ [name]: linearScorer(stage.features, fitListwise(examples, stage)) }, packages);
    writeFileSync(
      shippedPath('engine', 'learned', 'weights', `faults-${name}.json`),
      `${JSON.stringify(file, null, 2)}\n`,
    );
  });

function printCrossValidation({ features, l2 }: Stage, examples: Example[], packages: string[]): void {
  const ranks = packages.flatMap((name) => {
    const scorer = linearScorer(
      features,
      fitListwise(
        examples.filter((example) => example.package !== name),
        { l2 },
      ),
    );
    return examples
      .filter((example) => example.package === name && example.final)
      .map(({ rows, offsets = [], labels }) => {
        const corrections = scoreRows(
          scorer,
          features,
          rows.map((row) => [...row]),
        );
        return [offsets, offsets.map((logit, i) => logit + (corrections[i] ?? 0))].map((logits) => {
          const best = Math.max(...logits.filter((_, i) => labels[i]));
          return labels.includes(true)
            ? 1 + logits.filter((logit, i) => !labels[i] && logit >= best).length
            : Number.POSITIVE_INFINITY;
        });
      });
  });
  const row = (name: string, column: number) => [
    name,
    ...[1, 3, 5].map((top) => String(ranks.filter((pair) => (pair[column] ?? 0) <= top).length)),
  ];
  printTable(
    [`${ranks.length} cases, each package left out in turn`, 'Top 1', 'Top 3', 'Top 5'],
    [row('Without this stage', 0), row('With it', 1)],
  );
}
