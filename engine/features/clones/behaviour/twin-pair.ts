import { endingOf } from '../../../experiments/checks/differences';
import { type PairedRun, type Side, settledPlan, VersionPair } from '../../../experiments/checks/version-pair';
import type { RunPlan } from '../../../languages/value-plans';
import type { AgreedRun } from '../../../reports/clone-behaviour';

const most = { kept: 40, shown: 3 };

/** Two functions that are run side by side. It keeps some of the runs in which they agreed. */
export class TwinPair extends VersionPair {
  /** Two functions for one job may word their errors differently. */
  excusesWording = false;
  private readonly agreed = new Map<string, PairedRun>();

  override async run(plans: RunPlan[], leader?: Side): Promise<PairedRun[]> {
    const pairedRuns = (await super.run(plans, leader)).map((pairedRun) => {
      const [first, second] = [pairedRun.old.observation.exception, pairedRun.new.observation.exception];
      const isWording =
        pairedRun.difference?.aspect === 'exception' && first?.type === second?.type && first !== undefined;
      return this.excusesWording && isWording ? { ...pairedRun, difference: undefined } : pairedRun;
    });
    for (const pairedRun of pairedRuns.filter(({ fits, difference }) => fits && !difference)) {
      const ending = JSON.stringify([
        endingOf(pairedRun.old.observation),
        pairedRun.old.observation.details?.state?.result,
      ]);
      if (this.agreed.size < most.kept && !this.agreed.has(ending)) this.agreed.set(ending, pairedRun);
    }
    return pairedRuns;
  }

  /** Runs some again, since the search asks for no inputs in words. Those that return come first. */
  async examples(parameters: string[]): Promise<AgreedRun[]> {
    const pairedRuns = await this.run(
      [...this.agreed.values()].map((pairedRun) => ({ ...settledPlan(pairedRun), terse: false })),
    );
    const examples = pairedRuns
      .filter(({ fits, difference }) => fits && !difference)
      .map(({ old: { observation } }) => ({
        inputs: parameters.flatMap((name) => {
          const value = observation.details?.injected.find(({ identity }) => identity === name)?.value;
          return value === undefined ? [] : [{ name, value }];
        }),
        ending: endingOf(observation),
      }));
    const distinct = examples.filter(({ ending }, at) => examples.findIndex((each) => each.ending === ending) === at);
    return distinct
      .sort((a, b) => Number(b.ending.startsWith('returns')) - Number(a.ending.startsWith('returns')))
      .slice(0, most.shown);
  }
}
