import type { StepEvent, StepRecord, StepWindow, Variables } from '../../../../engine/languages/step-record';
import { Sightings } from './sightings';

type Readers = Record<string, () => unknown>;
type Place = Pick<Extract<StepEvent, { is: 'enter' }>, 'file' | 'line' | 'column'>;

const stepsBetweenChecks = 4096;

/** One call of a function. Instrumented code tells it of each statement, and of how the call ends. */
class Frame {
  private number?: number;
  private latest: Readers = {};
  private hasRaised = false;

  constructor(
    private readonly steps: Steps,
    private readonly place: Place,
    given: Readers,
  ) {
    if (steps.isRecording) this.enter(given);
  }

  /** The variables in `later` belong to the step, but have their new values already. */
  at(line: number, readers: Readers, later: string[] = []): void {
    this.steps.count();
    if (!this.steps.isRecording) return;
    const frame = this.number ?? this.enter({});
    const own = Object.entries(readers).filter(([name]) => !later.includes(name));
    const both = [...own, ...Object.entries(this.latest).filter(([name]) => !own.some(([each]) => each === name))];
    this.latest = readers;
    this.steps.tell(both, (variables) => ({ is: 'line', frame, line, variables }));
  }

  pause(value: unknown): void {
    this.exit('yielded', value);
  }

  raise(): void {
    this.hasRaised = true;
  }

  leave(value: unknown): void {
    this.exit(this.hasRaised ? 'raised' : 'returned', value);
  }

  private enter(given: Readers): number {
    const frame = this.steps.frames++;
    const { file, line, column } = this.place;
    this.number = frame;
    this.steps.tell(Object.entries(given), (variables) => ({
      is: 'enter',
      frame,
      file,
      line,
      column,
      name: '',
      variables,
    }));
    return frame;
  }

  private exit(how: 'returned' | 'yielded' | 'raised', result: unknown): void {
    const { number: frame, steps } = this;
    if (frame === undefined || !steps.isRecording) return;
    const value = how === 'raised' ? undefined : steps.quietly(() => steps.sightings.note(result));
    steps.tell(Object.entries(this.latest), (variables) => ({ is: 'leave', frame, how, value, variables }));
  }
}

/** The statements that one test runs. */
export class Steps {
  frames = 0;
  private readonly events: StepEvent[] = [];
  readonly sightings = new Sightings(this.events);
  private total = 0;
  private tick = 0;
  /** Looking at a value can run the user's code, which the test did not. */
  private isLooking = false;

  constructor(
    private readonly window: StepWindow,
    private readonly checkTime: () => void,
  ) {}

  get isRecording(): boolean {
    const { skip, most } = this.window;
    return skip <= this.total && this.total <= skip + most;
  }

  step(file: string, line: number, column: number, given: Readers): Frame | undefined {
    return this.isLooking ? undefined : new Frame(this, { file, line, column }, given);
  }

  sql(text: string): void {
    if (this.isRecording) this.events.push({ is: 'sql', text });
  }

  count(): void {
    if (++this.total % stepsBetweenChecks === 0) this.checkTime();
  }

  tell(readers: [string, () => unknown][], eventOf: (variables: Variables) => StepEvent): void {
    const variables: Variables = {};
    for (const [name, read] of readers) {
      const seen = this.quietly(() => this.sightings.note(read()));
      if (seen !== undefined) variables[name] = seen;
    }
    this.quietly(() => this.sightings.look(this.tick));
    this.events.push(eventOf(variables));
    this.tick++;
  }

  /** Undefined if it throws, as reading a variable does before its declaration. */
  quietly<T>(work: () => T): T | undefined {
    this.isLooking = true;
    try {
      return work();
    } catch {
      return undefined;
    } finally {
      this.isLooking = false;
    }
  }

  describe(warnings: string[]): StepRecord {
    return { events: [...this.events], total: this.total, warnings: warnings.map((text) => ({ text })) };
  }
}
