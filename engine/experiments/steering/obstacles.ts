import type { Observation } from '../../languages/observations';
import type { Outline, Statement } from '../../languages/running';

/** What kept one run from a statement that it came right up to. */
export interface Obstacle {
  /** The statements whose values decided it, the likeliest first. */
  statements: Statement[];
  /** `error`: the first of them failed. `handler`: nothing was raised. `branch`: the run went another way. */
  kind: 'error' | 'handler' | 'branch';
}

/** Reads the shape of a program to say how near a run came to a statement, and why it came no nearer. */
export class Obstacles {
  private readonly statements: Statement[];

  constructor(private readonly outline: Outline) {
    this.statements = outline.statements;
  }

  /** The statement that has to complete before this one can. */
  before(index: number): number | undefined {
    const statement = this.statements[index];
    return statement?.previous ?? statement?.parent ?? undefined;
  }

  /** The functions to call, outermost first, for a run to get into the one that holds this statement. */
  callsFor(index: number): number[] {
    const statement = this.statements[index];
    if (!statement || statement.parent === null) return [];
    const own = this.outline.functions.findIndex((each) => each.statement === statement.parent);
    return [...this.callsFor(statement.parent), ...(statement.role === 'function' ? [own] : [])];
  }

  find(target: number, { completed, line, outcome, exception }: Observation): Obstacle {
    const statement = this.statements[target];
    const before = this.before(target);
    const done = new Set(completed);
    const at = (indexes: (number | null | undefined)[]) =>
      indexes.flatMap((index) => this.statements[index ?? -1] ?? []);
    const broke = !['completed', 'returned', 'exited'].includes(outcome) && !exception?.deliberate;
    const failed =
      broke && line
        ? this.statements.findLastIndex((each) => !each.condition && each.line <= line && line <= each.endLine)
        : -1;
    if (statement?.condition) return { kind: 'branch', statements: [statement] };
    if (!statement || failed === target) return { kind: 'error', statements: at([target]) };

    const inside = before === undefined ? [] : this.descendants(before);
    if (statement.previous === null && statement.role === 'handler') {
      const guarded = inside.filter((index) => index < target && this.statements[index]?.role !== 'handler');
      return { kind: 'handler', statements: at(guarded) };
    }
    if (statement.previous === null) {
      // The statement itself may have failed inside a `try`, or in a function that it calls.
      return { kind: 'branch', statements: at([before, target, failed]) };
    }
    if (failed >= 0 && (inside.includes(failed) || inside.length === 0)) {
      return { kind: 'error', statements: at([failed, target, this.statements[failed]?.parent]) };
    }
    const taken = inside.filter((index) => done.has(index)).map((index) => this.statements[index]?.parent);
    return { kind: 'branch', statements: at([...new Set(taken.reverse()), target, failed]) };
  }

  private descendants(index: number): number[] {
    const found = new Set([index]);
    for (let next = index + 1; found.has(this.statements[next]?.parent ?? -1); next++) found.add(next);
    return [...found].slice(1);
  }
}
