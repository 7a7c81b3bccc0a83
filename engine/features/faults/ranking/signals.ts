import { stem, stemsOf, wordsOf } from '../../../syntax/words';
import type { Candidate, FailingTest } from '../case-file';
import { namedBy } from './call-features';
import type { SourceIndex } from './source-index';
import { type CandidateFrame, splitAtFailure } from './stack-features';
import { splitTestName } from './word-features';
import { calledName } from './words';

/** Plain facts about a candidate, to be worded as evidence. */
export interface Signals {
  /** Its nearest place among the candidates on a failing stack, where 0 is the innermost, and the line it stood at. */
  stack?: { position: number; line: number };
  /** Whether its name, or for a constructor its class's, is written there. A namesake may be what is meant. */
  namedByFailingLine: boolean;
  namedByTest: boolean;
  namedByMessage: boolean;
  /** The words of its name that a failing test's own name holds. */
  testNameWords: string[];
  /** The words of its name that a failure's message holds. */
  messageWords: string[];
}

/** Returns what gives the signals of the candidate at a position. */
export function signalReader(
  tests: readonly FailingTest[],
  stacks: CandidateFrame[][],
  index: SourceIndex,
): (candidate: Candidate, i: number) => Signals {
  const places = new Map<number, Signals['stack']>();
  for (const stack of stacks) {
    stack.forEach(({ candidate, line }, position) => {
      if (position < (places.get(candidate)?.position ?? Infinity)) places.set(candidate, { position, line });
    });
  }
  const named = (text: (test: FailingTest) => string) => namedBy(tests.map(text), index);
  const byFailingLine = named((test) => splitAtFailure(test).statement);
  const byTest = named((test) => splitAtFailure(test).ran);
  const byMessage = named(({ message }) => message);
  const titles = stemsOf(tests.map((test) => splitTestName(test).title).join(' '));
  const messages = stemsOf(tests.map(({ message }) => message).join(' '));
  return (candidate, i) => {
    const words = [...new Set(wordsOf(calledName(candidate)))];
    return {
      stack: places.get(i),
      namedByFailingLine: Boolean(byFailingLine[i]),
      namedByTest: Boolean(byTest[i]),
      namedByMessage: Boolean(byMessage[i]),
      testNameWords: words.filter((word) => titles.has(stem(word))),
      messageWords: words.filter((word) => messages.has(stem(word))),
    };
  };
}

/** For a suspect that the ranker did not see run. */
export const noSignals: Signals = {
  namedByFailingLine: false,
  namedByTest: false,
  namedByMessage: false,
  testNameWords: [],
  messageWords: [],
};
