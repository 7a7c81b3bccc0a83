import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command, Option } from 'commander';
import * as z from 'zod';
import type { Candidate } from '../../engine/features/faults/case-file';
import type { ExplainRequest } from '../../engine/features/faults/explain-request';
import { causeFeatures, describeCauses } from '../../engine/features/faults/ranking/cause-features';
import { closeFeatures, describeClosely } from '../../engine/features/faults/ranking/close-features';
import type { LiveCase } from '../../engine/features/faults/ranking/live-case';
import { describeLive, liveFeatures } from '../../engine/features/faults/ranking/live-features';
import { type RankedCandidate, rankCandidates } from '../../engine/features/faults/ranking/rank-candidates';
import { byRuns } from '../../engine/features/faults/ranking/rank-live';
import { linearScorer, scoreRows, storeScorers } from '../../engine/learned/linear-scorer';
import { shippedPath } from '../../engine/workspace/paths';
import { fitListwise, type RankingExample } from '../common/fit-listwise';
import { readJsonLines } from '../common/json-lines';
import { sum } from '../common/statistics';
import { printTable } from '../common/table';
import { applicationCases } from './application-cases';
import { collectLive } from './collect-live';
import { npmCases } from './npm/npm-cases';
import { casesFolder, isFaulty, prepareCases, type RegressionCase } from './prepared-cases';

interface Example extends RankingExample {
  package: string;
  final: boolean;
}

interface Options {
  stage: 'live' | 'close' | 'cause';
  reuse?: boolean;
  without?: string[];
}

interface Stage {
  features: readonly string[];
  l2: number;
  /** What the weights are drawn towards, for features that few training cases have. */
  prior?: Record<string, number>;
  cases(): Promise<{ regression: RegressionCase; request: ExplainRequest }[]>;
  /** Each candidate as the stages before this one rank it, with its row. */
  describe(live: LiveCase): { ranked: RankedCandidate; row: number[]; candidate?: Candidate }[];
}

async function pythonTraining(every: number): ReturnType<Stage['cases']> {
  const manifest = join(casesFolder, 'python-training.jsonl');
  const ids: string[] = [];
  for await (const { id } of readJsonLines(manifest, z.object({ id: z.string() }))) ids.push(id);
  return prepareCases(
    manifest,
    ids.filter((_, index) => index % every === 0),
  ).map((regression) => {
    const { root: cwd, testFile: file, test, interpreter } = regression;
    return { regression, request: { cwd, file, test, overrides: { python: { interpreter } } } };
  });
}

const stages: Record<Options['stage'], Stage> = {
  live: {
    features: liveFeatures,
    l2: 2,
    cases: () => pythonTraining(1),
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
      return byRuns(live).map((ranked) => ({ ranked, row: byId.get(ranked.candidate.id) ?? [] }));
    },
  },
  cause: {
    features: causeFeatures,
    l2: 1,
    prior: {
      makesVoid: 3,
      warned: 3,
      misspelt: 2,
      swapped: 2,
      unawaited: 2,
      telltale: 1.5,
      unread: 2,
      isAtError: 1,
      isValue: -2,
    },
    async cases() {
      const applications = await applicationCases(join(casesFolder, 'applications-training.jsonl'), () => true);
      // All of a small suite is run, however busy the machine is.
      const overrides = { budgets: { neighbourSeconds: 20 } };
      const requestOf = ({ root: cwd, explainArgs: [file = ''] }: RegressionCase) => ({ cwd, file, overrides });
      return [
        ...applications.map((regression) => ({ regression, request: requestOf(regression) })),
        ...(await pythonTraining(3)),
      ];
    },
    describe: (live) => (live.causeLook ? describeCauses(live, live.causeLook, byRuns(live)) : []),
  },
};

/** The first ranking is soon replaced, so it counts for less. */
const firstRankingWeight = 0.3;

export const trainLiveCommand = new Command('train-live')
  .description("Fit one of the ranker's later stages to live runs of training regressions, and write its weights.")
  .addOption(
    new Option('--stage <name>', '`live` is fitted to Python, `close` to npm, and `cause` to applications and Python')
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
    const prior = stage.features.map((feature, i) => (leftOut[i] ? 0 : (stage.prior?.[feature] ?? 0)));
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
          offsets: described.map(
            ({ ranked, row }) => ranked.logit + sum(row.map((value, i) => value * (prior[i] ?? 0))),
          ),
          labels: described.map(({ ranked, candidate = ranked.candidate }) => isFaulty(regression, candidate.location)),
          package: regression.package,
          final: index > 0,
          weight: index > 0 ? 1 : firstRankingWeight,
        });
      }
    }
    const packages = [...new Set(examples.map((example) => example.package))].sort();
    printCrossValidation(stage, examples, packages);
    if (without.length > 0) return;
    const weights = fitListwise(examples, stage).map((weight, i) => weight + (prior[i] ?? 0));
    const file = storeScorers({ [name]: linearScorer(stage.features, weights) }, packages);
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
    [row('Before fitting', 0), row('Fitted', 1)],
  );
}
