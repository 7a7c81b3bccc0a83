import { untilAborted } from '../../../model/until-aborted';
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
    experiments: inquiry.experiments,
    sources: inquiry.sources,
    linesReached: (candidate) => inquiry.linesReached(candidate),
    recordedCalls: shared(inquiry.recordedCalls.bind(inquiry)),
    recentDiff: shared(inquiry.recentDiff.bind(inquiry)),
    tryPatch: shared(inquiry.tryPatch.bind(inquiry)),
    evaluate: shared(inquiry.evaluate.bind(inquiry)),
    tryEdit: shared(inquiry.tryEdit.bind(inquiry)),
  };
}
