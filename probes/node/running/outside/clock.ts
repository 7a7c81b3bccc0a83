import { digest } from '../values/keys';

interface Timer {
  id: number;
  due: number;
  action(): void;
  period: number | undefined;
  turns: number;
  /** For one that the code set itself. */
  label?: string;
}

const beginning = Date.UTC(2024, 0, 15, 12);

/** Virtual time and chance. Waiting costs nothing, and two runs of one plan see the same. */
export class Clock {
  elapsed = 0;
  private timers: Timer[] = [];
  private lastId = 0;
  private draws = 0;

  constructor(
    private readonly seed: number,
    private step: number,
    private readonly elsewhen = 0,
    private readonly secondsLater = 0,
  ) {}

  /** Each reading moves it on a little further, so that a loop which watches the clock can end. */
  read(): number {
    this.elapsed += 1000 * this.step;
    this.step *= 1.05;
    return this.elapsed;
  }

  now(): number {
    return beginning + Math.floor(this.read() + 1000 * this.secondsLater);
  }

  random(): number {
    return digest(`${this.seed + this.elsewhen} draw ${this.draws++}`) / 2 ** 32;
  }

  after(milliseconds: number, action: () => void, repeats = false, label?: string): number {
    const period = repeats ? milliseconds : undefined;
    this.timers.push({ id: ++this.lastId, due: this.elapsed + milliseconds, action, period, turns: 0, label });
    return this.lastId;
  }

  get isIdle(): boolean {
    return this.timers.length === 0;
  }

  labels(): string[] {
    return this.timers.flatMap(({ label }) => label ?? []).sort();
  }

  /** Gives each interval its turns again. */
  renew(): void {
    for (const timer of this.timers) timer.turns = 0;
  }

  isWaiting(id: number): boolean {
    return this.timers.some((timer) => timer.id === id);
  }

  cancel(id: number): void {
    this.timers = this.timers.filter((timer) => timer.id !== id);
  }

  /** Moves on to the next timer that has had fewer turns than this, and gives its action. */
  next(mostTurns: number, latest = Number.POSITIVE_INFINITY): (() => void) | undefined {
    const [timer] = this.timers
      .filter(({ turns, due }) => turns < mostTurns && due <= latest)
      .sort((a, b) => a.due - b.due || a.id - b.id);
    if (!timer) return undefined;
    this.elapsed = Math.max(this.elapsed, timer.due);
    timer.turns++;
    if (timer.period === undefined) this.cancel(timer.id);
    else timer.due = this.elapsed + timer.period;
    return timer.action;
  }
}
