import type { Inquiry } from './inquiry';

/** Lets concurrent runs share each slow look-up and experiment, and stops waiting for them on abort. */
export function shareInquiry(inquiry: Inquiry, signal: AbortSignal): Inquiry {
  function shared<Arguments extends unknown[], Result>(work: (...given: Arguments) => Promise<Result>) {
    const results = new Map<string, Promise<Result>>();
    return async (...given: Arguments) => {
      const key = JSON.stringify(given);
      const result = results.get(key) ?? untilAborted(work(...given), signal);
      results.set(key, result);
      return result;
    };
  }
  return {
    test: inquiry.test,
    failingLine: inquiry.failingLine,
    candidates: inquiry.candidates,
    linesReached: (candidate) => inquiry.linesReached(candidate),
    recordedCalls: shared(inquiry.recordedCalls.bind(inquiry)),
    recentDiff: shared(inquiry.recentDiff.bind(inquiry)),
    tryEdit: shared(inquiry.tryEdit.bind(inquiry)),
  };
}

/** Rejects with the signal's reason even if the work pays no heed to it. */
export function untilAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  // Many waits share one signal, and Node warns of a leak at its eleventh listener.
  const own = AbortSignal.any([signal]);
  return new Promise((resolve, reject) => {
    const abort = () => reject(own.reason);
    if (own.aborted) abort();
    own.addEventListener('abort', abort);
    void work.then(resolve, reject).finally(() => own.removeEventListener('abort', abort));
  });
}
