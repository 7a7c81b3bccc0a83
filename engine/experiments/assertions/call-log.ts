import type { Call } from '../../languages/callees';
import type { Caller, CallResult, CallTrial } from '../../languages/contract-checks';
import type { Condition } from '../../languages/oracle-tree';
import { shrink, simplerThan, sizeOf } from '../inputs/shrink';
import { shrinkBudget } from '../thresholds';

export interface MadeCall {
  call: Call;
  result: CallResult;
}

const mostLosses = 2;

/** JSON has no NaN. */
export const keyOf = (value: unknown): string =>
  JSON.stringify(value, (_, each) =>
    typeof each === 'number' ? String(each) : each?.open === undefined ? each : each.id,
  );

export const sizeOfCall = (call: Call): number => call.reduce((sum, input) => sum + sizeOf(input), 0);

/** Makes each call of one function once, and gives up on a function that keeps hanging. */
export class CallLog {
  private readonly results = new Map<string, CallResult>();
  private losses = 0;

  constructor(
    private readonly caller: Caller,
    readonly trial: CallTrial,
    private readonly signal?: AbortSignal,
  ) {}

  /** Leaves out repeats, and the calls that were never reached. */
  async make(calls: Call[]): Promise<MadeCall[]> {
    const wanted = [...new Map(calls.map((call) => [keyOf(call), call]))];
    let pending = wanted.filter(([key]) => !this.results.has(key));
    while (pending.length > 0 && this.losses < mostLosses) {
      this.signal?.throwIfAborted();
      const results = await this.caller.call(
        this.trial,
        pending.map(([, call]) => call),
      );
      if (results.length === 0) break;
      for (const [at, result] of results.entries()) this.results.set(pending[at]?.[0] ?? '', result);
      this.losses += results.filter(({ ending }) => ending === 'lost').length;
      pending = pending.slice(results.length);
    }
    return wanted.flatMap(([key, call]) => {
      const result = this.results.get(key);
      return result ? [{ call, result }] : [];
    });
  }

  /** The simplest call that still shows the same. Only `places` change. */
  shrink(start: MadeCall, places: number[], shows: (made: MadeCall) => boolean): Promise<MadeCall> {
    // A contradiction is worth shrinking even if other calls have hung.
    this.losses = Math.min(this.losses, mostLosses - 1);
    return shrink(start, {
      simplify: ({ call }) =>
        places
          .flatMap((at) => simplerThan(call[at] ?? null).map((input) => call.with(at, input)))
          .sort((a, b) => sizeOfCall(a) - sizeOfCall(b))
          .map((to) => ({ name: keyOf(to), to })),
      attempt: async (calls) => {
        const showing = (await this.make(calls)).filter(shows);
        return calls.map((call) => showing.find((made) => made.call === call));
      },
      mostRuns: shrinkBudget.violation,
      batch: shrinkBudget.violationBatch,
    });
  }

  /** With nothing left over from other calls. */
  async replay(call: Call): Promise<MadeCall | undefined> {
    const [result] = await this.caller.call(this.trial, [call], true);
    return result && { call, result };
  }

  /** Null if the condition could not be evaluated. */
  truthOf({ result }: MadeCall, condition: Condition, when: 'before' | 'after' | 'untouched'): boolean | null {
    return result[when][this.trial[when === 'before' ? when : 'after'].indexOf(condition)] ?? null;
  }
}
