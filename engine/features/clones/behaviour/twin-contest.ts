import { type Bout, Contest, type Side, settledPlan } from '../../../experiments/checks/contest';
import { endingOf } from '../../../experiments/checks/differences';
import type { RunPlan } from '../../../languages/value-plans';
import type { AgreedRun } from '../../../reports/clone-behaviour';

const most = { kept: 40, shown: 3 };

/** A contest between two functions, which keeps some of the runs in which they agreed. */
export class TwinContest extends Contest {
  /** Two functions for one job may word their errors differently. */
  excusesWording = false;
  private readonly agreed = new Map<string, Bout>();

  override async run(plans: RunPlan[], leader?: Side): Promise<Bout[]> {
    const bouts = (await super.run(plans, leader)).map((bout) => {
      const [first, second] = [bout.old.observation.exception, bout.new.observation.exception];
      const isWording = bout.difference?.aspect === 'exception' && first?.type === second?.type && first !== undefined;
      return this.excusesWording && isWording ? { ...bout, difference: undefined } : bout;
    });
    for (const bout of bouts.filter(({ fits, difference }) => fits && !difference)) {
      const ending = JSON.stringify([endingOf(bout.old.observation), bout.old.observation.details?.state?.result]);
      if (this.agreed.size < most.kept && !this.agreed.has(ending)) this.agreed.set(ending, bout);
    }
    return bouts;
  }

  /** Runs some again, since the search asks for no inputs in words. Those that return come first. */
  async examples(parameters: string[]): Promise<AgreedRun[]> {
    const bouts = await this.run([...this.agreed.values()].map((bout) => ({ ...settledPlan(bout), terse: false })));
    const examples = bouts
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
