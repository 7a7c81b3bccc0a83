import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { formatCheck } from '../../cli/print/check';
import { checkChanges } from '../../engine/features/changes/check-changes';
import { explainFailure } from '../../engine/features/faults/explain-failure';
import { suggestOracles } from '../../engine/features/oracles/suggest-oracles';
import type { ChatModel } from '../../engine/model/chat-model';
import { makeScratch, removeScratch } from '../../engine/process/scratch';
import { commitAll } from '../changes/witness-tests';

const examples = join(import.meta.dirname, '..', '..', 'examples');

/** The search does not find a date that is a leap day, and a model may. */
const fees = `from datetime import date


def flat_fee():
    return 5


def price(cents: int, day: str) -> int:
    when = date.fromisoformat(day)
    if when.strftime("%d %B") == "29 February":
        return cents // 2
    return cents
`;

/** One small case for each feature. Each prints what came of it, and fails only if the feature did not finish. */
export const trials: Record<string, (model: ChatModel, interpreter: string) => Promise<void>> = {
  async oracles(model, interpreter) {
    const cwd = join(examples, 'assertions', 'python');
    const request = { cwd, paths: ['loans.py'], line: 22, verify: true, overrides: { python: { interpreter } } };
    const { problem, functions, notices } = await suggestOracles(request, { model });
    assert.equal(problem, undefined);
    for (const { name, oracles } of functions)
      for (const { kind, expression, origin, status } of oracles)
        console.log(`${name}: ${kind} ${expression} (${origin}, ${status})`);
    printNotices(notices);
  },

  async check(model, interpreter) {
    const cwd = makeScratch();
    try {
      writeFileSync(join(cwd, 'fees.py'), fees);
      commitAll(cwd);
      writeFileSync(join(cwd, 'fees.py'), fees.replace('return 5', 'return 7').replace('cents // 2', 'cents // 3'));
      const identity = ['-c', 'user.name=Inquest', '-c', 'user.email=inquest@example.invalid'];
      execFileSync('git', [...identity, 'commit', '-qam', 'Raise the flat fee from 5 to 7, and tidy up'], { cwd });
      const baseline = { kind: 'ref' as const, ref: 'HEAD~1' };
      const report = await checkChanges(
        { cwd, paths: [], baseline, overrides: { python: { interpreter } } },
        { model },
      );
      assert.equal(report.problem, undefined);
      console.log(formatCheck(report));
    } finally {
      await removeScratch(cwd);
    }
  },

  async explain(model, interpreter) {
    const overrides = { python: { interpreter }, budgets: { modelRuns: 1, modelTokens: 20_000 } };
    const request = { cwd: join(examples, 'python-pytest'), file: 'tests/test_cart.py', overrides };
    const { investigation, suspects, hypotheses } = await explainFailure(request, { model });
    assert.ok(investigation && investigation.runsFinished > 0, `No run finished. ${investigation?.failure}`);
    assert.ok(investigation.tokens.prompt + investigation.tokens.completion <= overrides.budgets.modelTokens);
    console.log(`First suspect: ${suspects[0]?.name}${suspects[0]?.confirmed ? ', confirmed' : ''}`);
    for (const { suspect, modelExplanation } of hypotheses) {
      if (!modelExplanation) continue;
      console.log(`The model blames ${suspects[suspect]?.name}, and cites:`);
      for (const { start, end, status, reason = '' } of modelExplanation.claims)
        console.log(`  ${JSON.stringify(modelExplanation.text.slice(start, end))} ${status} ${reason}`);
    }
    printNotices(investigation.notices);
  },
};

function printNotices(notices: string[]): void {
  for (const notice of notices) console.log(`Notice: ${notice}`);
}
