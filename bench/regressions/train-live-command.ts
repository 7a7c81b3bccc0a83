import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { describeLive, liveFeatures } from '../../engine/features/faults/ranking/live-features';
import { rankCandidates } from '../../engine/features/faults/ranking/rank-candidates';
import { linearScorer, scoreRows, storeScorers } from '../../engine/learned/linear-scorer';
import { shippedPath } from '../../engine/workspace/paths';
import { fitListwise, type RankingExample } from '../common/fit-listwise';
import { printTable } from '../common/table';
import { collectLive } from './collect-live';
import { casesFolder, isFaulty, prepareCases } from './prepared-cases';

interface Example extends RankingExample {
  package: string;
  final: boolean;
}

const l2 = 2;
/** The first ranking is soon replaced, so it counts for less. */
const firstRankingWeight = 0.3;

export const trainLiveCommand = new Command('train-live')
  .description("Fit the ranker's second stage to live runs of the training regressions, and write its weights.")
  .option('--reuse', 'take the evidence that the last run recorded, where there is some')
  .action(async ({ reuse = false }: { reuse?: boolean }) => {
    const examples: Example[] = [];
    for (const regression of prepareCases(join(casesFolder, 'python-training.jsonl'))) {
      const stages = await collectLive(regression, reuse).catch((error: unknown) => {
        console.error(`${regression.id} is left out: ${error}`);
        return [];
      });
      for (const [stage, live] of stages.entries()) {
        const described = describeLive(live, rankCandidates(live.caseFile));
        examples.push({
          rows: described.map(({ row }) => row),
          offsets: described.map(({ ranked }) => ranked.logit),
          labels: described.map(({ ranked }) => isFaulty(regression, ranked.candidate.location)),
          ...{ package: regression.package, final: stage > 0, weight: stage > 0 ? 1 : firstRankingWeight },
        });
      }
    }
    const packages = [...new Set(examples.map((example) => example.package))].sort();
    printCrossValidation(examples, packages);
    const file = storeScorers({ live: linearScorer(liveFeatures, fitListwise(examples, { l2 })) }, packages);
    writeFileSync(
      shippedPath('engine', 'learned', 'weights', 'faults-live.json'),
      `${JSON.stringify(file, null, 2)}\n`,
    );
  });

function printCrossValidation(examples: Example[], packages: string[]): void {
  const ranks = packages.flatMap((name) => {
    const scorer = linearScorer(
      liveFeatures,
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
          liveFeatures,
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
    [row('First stage', 0), row('Both stages', 1)],
  );
}
