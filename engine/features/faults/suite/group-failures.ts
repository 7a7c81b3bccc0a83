import type { FailedResult } from '../../../experiments/checks/test-results';
import type { TestResult } from '../../../languages/testing';
import type { Unit } from '../evidence/function-index';
import type { TestProject } from '../evidence/test-project';
import { ochiai } from '../ranking/ochiai';

/** Two failures with the same error at the same line have one cause, whatever else their tests ran. */
export function originOf({ failure }: FailedResult): string {
  const { file, line } = failure.stack.at(-1) ?? {};
  return JSON.stringify([failure.phase, failure.type, failure.message.split('\n')[0]?.slice(0, 200), file, line]);
}

/** Tells which failures of a suite are likely to share a cause, by the code that they run and passing tests do not. */
export class Spectrum {
  private readonly units = new Map<TestResult, Set<Unit>>();
  private readonly passing = new Map<Unit, number>();
  private readonly byPlace = new Map<string, Unit | undefined>();

  constructor(
    private readonly project: TestProject,
    passed: TestResult[],
  ) {
    for (const unit of passed.flatMap((result) => [...this.unitsOf(result)]))
      this.passing.set(unit, (this.passing.get(unit) ?? 0) + 1);
  }

  reaches(result: TestResult, unit: Unit): boolean {
    return this.unitsOf(result).has(unit);
  }

  /** Those that run the most suspect function, and any others that fail just as one of them does. */
  likeliestGroup(failures: FailedResult[]): FailedResult[] {
    const failing = new Map<Unit, FailedResult[]>();
    for (const failed of failures)
      for (const unit of this.unitsOf(failed))
        if (!this.project.supportsTests(unit.path)) failing.set(unit, [...(failing.get(unit) ?? []), failed]);
    const scoreOf = ([unit, { length }]: [Unit, FailedResult[]]) =>
      ochiai(length, this.passing.get(unit) ?? 0, failures.length);
    const [best] = [...failing].sort((a, b) => scoreOf(b) - scoreOf(a));
    return withTheirLike(best?.[1] ?? failures.slice(0, 1), failures);
  }

  private unitsOf(result: TestResult): Set<Unit> {
    const known = this.units.get(result);
    if (known) return known;
    const { stack = [], refusedBy = [] } = result.failure ?? {};
    const places = [...(result.reached ?? []).filter(({ topLevel }) => !topLevel), ...stack, ...refusedBy];
    const units = new Set(places.flatMap(({ file, line }) => this.unitAt(file, line) ?? []));
    this.units.set(result, units);
    return units;
  }

  private unitAt(file: string, line: number): Unit | undefined {
    const { workspace, functions } = this.project;
    const place = `${line}:${file}`;
    if (!this.byPlace.has(place))
      this.byPlace.set(place, workspace.owns(file) ? functions.functionAt(file, line) : undefined);
    return this.byPlace.get(place);
  }
}

export function withTheirLike(some: FailedResult[], all: FailedResult[]): FailedResult[] {
  const origins = new Set(some.map(originOf));
  return all.filter((failed) => origins.has(originOf(failed)));
}
