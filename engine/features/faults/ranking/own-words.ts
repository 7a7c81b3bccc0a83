import { stemsOf } from '../../../syntax/words';
import type { FailingTest } from '../case-file';
import type { CloseLook } from './live-case';
import { splitAtFailure } from './stack-features';

/** The words of the failing test, each weighed from 0 to 1 by how few passing tests have it. */
export function ownWords(test: FailingTest | undefined, passing: CloseLook['passingTests']) {
  const weigh = (own: string, others: string[]) => {
    const theirs = others.map(stemsOf);
    const weightOf = (word: string) =>
      1 - Math.log1p(theirs.filter((words) => words.has(word)).length) / Math.log(2 + theirs.length);
    return new Map([...stemsOf(own)].map((word) => [word, weightOf(word)]));
  };
  const withoutFolder = (id: string) => id.replace(/^[^:]*\//, '');
  return {
    title: weigh(
      withoutFolder(test?.name ?? ''),
      passing.map(({ id }) => withoutFolder(id)),
    ),
    code: weigh(
      test ? splitAtFailure(test).ran : '',
      passing.map(({ source }) => source),
    ),
  };
}
