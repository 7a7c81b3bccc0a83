import type { Observation } from '../../languages/observations';
import type { Outline } from '../../languages/running';
import { questionKey } from '../../languages/value-paths';
import type { Offers, RunPlan } from '../../languages/value-plans';
import { mutate } from '../inputs/mutate';
import { Random } from '../inputs/random';
import { isContent, subjectOf } from '../inputs/value-tree';
import type { Trial } from '../plans';
import { steeringBudget } from '../thresholds';
import { Obstacles } from './obstacles';

interface Goal {
  outline: Outline;
  offers: Offers;
  /** The statements to reach. */
  targets: number[];
  /** Every plan starts from this one. */
  base: RunPlan;
  /** Whether a function that nothing calls may be called, to reach the statements in it. */
  callsFunctions: boolean;
}

const branchingQuestions = ['truth', '==', 'has', 'isinstance'];

interface PromisingRun extends Trial {
  completed: Set<number>;
}

/** Proposes plans that steer towards statements which no run has completed, and learns from what they observed. */
export class Explorer {
  readonly trials: Trial[] = [];
  readonly reached = new Set<number>();
  private readonly promisingRuns: PromisingRun[] = [];
  private readonly kindsSeen = new Set<string>();
  private readonly plansMade = new Set<string>();
  private readonly aims = new WeakMap<RunPlan, number>();
  private readonly attempts = new Map<number, { all: number; fruitless: number }>();
  private readonly wanted = new Set<number>();
  private readonly obstacles: Obstacles;
  private readonly random: Random;
  private dearRuns = 0;

  constructor(private readonly goal: Goal) {
    this.obstacles = new Obstacles(goal.outline);
    this.random = new Random(goal.base.seed);
    for (const target of goal.targets) {
      for (
        let at: number | undefined = target;
        at !== undefined && !this.wanted.has(at);
        at = this.obstacles.before(at)
      ) {
        this.wanted.add(at);
      }
    }
  }

  get unreached(): number[] {
    return this.goal.targets.filter((target) => !this.reached.has(target));
  }

  /** Up to `count` plans. None once every target is reached or given up. */
  propose(count: number): RunPlan[] {
    const { base } = this.goal;
    if (this.trials.length === 0) return [base];
    if (this.unreached.length === 0 || this.dearRuns >= steeringBudget.dearRuns) return [];
    const plans: RunPlan[] = [];
    if (this.trials.length === 1 && this.trials[0]?.observation.choices.length !== 0) {
      plans.push({ ...base, prefer: 'sturdiest', detailed: false });
    }
    for (let open = this.frontier(); open.length > 0 && plans.length < count; open = this.frontier()) {
      for (const target of open.slice(0, count - plans.length)) {
        const attempts = this.attemptsAt(target);
        attempts.all++;
        attempts.fruitless++;
        const plan = this.aimAt(target);
        if (!plan) continue;
        this.aims.set(plan, target);
        plans.push(plan);
      }
    }
    return plans;
  }

  learn(trial: Trial): void {
    const { plan, observation } = trial;
    this.trials.push(trial);
    for (const index of observation.completed) if (!observation.failed.includes(index)) this.reached.add(index);
    const kind = kindOf(observation);
    const aim = this.aims.get(plan);
    // A run that hangs or crashes is dear, and says little.
    if (aim !== undefined && (observation.outcome === 'recursion' || observation.outOfSteps))
      this.attemptsAt(aim).all += 4;
    if (['crashed', 'out-of-memory'].includes(observation.outcome) || observation.outOfTime) this.dearRuns++;
    if (observation.outOfSteps) this.dearRuns += 1 / 3;
    if (this.kindsSeen.has(kind)) return;
    this.kindsSeen.add(kind);
    this.promisingRuns.push({ ...trial, completed: new Set(observation.completed) });
    if (aim !== undefined) this.attemptsAt(aim).fruitless = 0;
  }

  /** The statements that some run came right up to, those least tried first. */
  private frontier(): number[] {
    const isNext = (target: number) => {
      const before = this.obstacles.before(target);
      const { all, fruitless } = this.attemptsAt(target);
      return (
        (before === undefined || this.reached.has(before)) &&
        all < steeringBudget.attempts &&
        fruitless < steeringBudget.fruitlessAttempts
      );
    };
    return [...this.wanted]
      .filter((target) => !this.reached.has(target) && isNext(target))
      .sort((a, b) => this.attemptsAt(a).all - this.attemptsAt(b).all || a - b);
  }

  private aimAt(target: number): RunPlan | undefined {
    const { random, goal } = this;
    const before = this.obstacles.before(target);
    const near = this.promisingRuns.filter(({ completed }) => before === undefined || completed.has(before));
    for (let turn = 0; turn < 4; turn++) {
      // Later leads have got past more.
      const promising = random.pick(near, (_, index) => (index + 1) ** 2);
      const plan = promising && (this.callInto(target, promising) ?? this.vary(target, promising));
      const text = JSON.stringify(plan);
      if (plan && !this.plansMade.has(text)) {
        this.plansMade.add(text);
        return { ...plan, detailed: false, steps: goal.base.steps };
      }
    }
    return undefined;
  }

  private callInto(target: number, { plan, observation, completed }: PromisingRun): RunPlan | undefined {
    const calls = this.obstacles.callsFor(target);
    if (!this.goal.callsFunctions || calls.length === 0 || observation.called === calls.at(-1)) return undefined;
    const isEntry = this.goal.outline.statements[target]?.previous === null && !completed.has(target);
    const entersFunction = isEntry && this.goal.outline.statements[target]?.role === 'function';
    const prefer = this.random.next() < 0.5 && this.attemptsAt(target).all > 1 ? 'sturdiest' : plan.prefer;
    return entersFunction || this.random.next() < 0.4 ? { ...plan, calls, prefer } : undefined;
  }

  private vary(target: number, promising: PromisingRun): RunPlan | undefined {
    const { random } = this;
    const isBlind = promising.observation.choices.length === 0 && promising.observation.outcome !== 'crashed';
    if (isBlind) return undefined;
    const plan = mutate(promising, this.obstacles.find(target, promising.observation), this.goal.offers, random);
    if (plan && random.next() < 0.9) return plan;
    if (!plan && this.attemptsAt(target).all > 3) return undefined;
    // The obstacle may depend on a value in a way that the outline does not show.
    return { ...promising.plan, prefer: 'weighted', seed: random.below(2 ** 31) };
  }

  private attemptsAt(target: number) {
    const attempts = this.attempts.get(target) ?? { all: 0, fruitless: 0 };
    this.attempts.set(target, attempts);
    return attempts;
  }
}

/** Runs of one kind completed the same statements, read the same slots and failed in the same way. */
function kindOf({ completed, choices, exception, line, called }: Observation): string {
  const slots = new Set(
    choices.flatMap((choice) => {
      const step = choice.path?.step;
      if (step?.kind !== 'question') return isContent(choice) ? [] : subjectOf(choice);
      const [topic = ''] = step.name.split(' ');
      return branchingQuestions.includes(topic) ? questionKey(step.slot, topic) : [];
    }),
  );
  return JSON.stringify([completed, [...slots].sort(), exception?.type, line, called]);
}
