import { stemsOf } from '../../../syntax/words';
import type { Candidate, FailingTest } from '../case-file';
import { add, type Column, mean, relative, zeros } from './columns';
import { addTo, type SourceIndex } from './source-index';
import { splitAtFailure } from './stack-features';
import { calledName, fileTitle, lastSegment } from './words';

/** What a candidate's name, class, file and body share with the test and the message. Rare words weigh more. */
export function wordFeatures(tests: readonly FailingTest[], candidates: readonly Candidate[], index: SourceIndex) {
  const rarity = (holders: number) => Math.log((index.size + 1) / (holders + 0.5)) / Math.log(index.size + 2);
  const query = (text: (test: FailingTest) => string) => {
    const weights = new Map<string, number>();
    for (const test of tests) {
      for (const term of stemsOf(text(test))) weights.set(term, (weights.get(term) ?? 0) + 1 / tests.length);
    }
    return weights;
  };
  const nearFailure = query((test) => {
    const { justBefore, statement } = splitAtFailure(test);
    return `${justBefore}\n${statement}`;
  });
  const title = query((test) => splitTestName(test).title);
  const suite = query((test) => splitTestName(test).suite);
  const source = query((test) => splitAtFailure(test).ran);
  const message = query((test) => test.message);

  /** The share of each text's words that the query holds. */
  const coverage = (texts: string[]) => {
    const groups = new Map<string, number[]>();
    for (const [i, text] of texts.entries()) addTo(groups, text, i);
    const entries = [...groups].map(([text, members]) => ({ stems: [...stemsOf(text)], members }));
    const holders = new Map<string, number>();
    for (const { stems } of entries) for (const each of stems) holders.set(each, (holders.get(each) ?? 0) + 1);
    return (terms: Map<string, number>): Column => {
      const column = zeros(index.size);
      for (const { stems, members } of entries) {
        let [shared, all] = [0, 0];
        for (const each of stems) {
          const weight = Math.log(1 + entries.length / (holders.get(each) ?? 1));
          all += weight;
          shared += weight * (terms.get(each) ?? 0);
        }
        for (const i of members) column[i] = shared / (all || 1);
      }
      return column;
    };
  };
  const usersByStem = new Map<string, Set<number>>();
  const usersOfStem = (term: string) => {
    const users = usersByStem.get(term) ?? new Set(index.stems.get(term)?.flatMap((each) => each.users));
    usersByStem.set(term, users);
    return [...users];
  };
  const bearersOfStem = (term: string) => [...new Set(index.stems.get(term)?.flatMap((each) => each.bearers))];
  const typicalVocabulary = mean(index.vocabulary) || 1;
  /** BM25 with each term counted once, so that a long body does not win by length alone. */
  const search = (terms: Map<string, number>, usersOf = usersOfStem): Column => {
    const column = zeros(index.size);
    for (const [term, weight] of terms) {
      const users = usersOf(term);
      const score = weight * rarity(users.length) ** 2;
      for (const i of users) add(column, i, score);
    }
    const damped = column.map((score, i) => score / (0.7 + (0.3 * (index.vocabulary[i] ?? 0)) / typicalVocabulary));
    return relative(damped, 0.5);
  };
  const name = coverage(candidates.map(calledName));
  const container = coverage(candidates.map((candidate) => lastSegment(candidate.container)));
  const file = coverage(candidates.map(({ location }) => fileTitle(location.file)));
  return {
    nameInTitle: name(title),
    nameSpeltLikeTitle: spellingLikeness(tests, candidates),
    titleInName: search(title, bearersOfStem),
    nameInFailingLine: name(nearFailure),
    containerInSuite: container(suite),
    fileInSuite: file(suite),
    bodyLikeTitle: search(title),
    bodyLikeTest: search(source),
    bodyLikeFailingLine: search(nearFailure),
    bodyLikeMessage: search(message),
  };
}

/** Shared runs of four letters, which see through different word breaks: `test_urljoin` and `url_join`. */
function spellingLikeness(tests: readonly FailingTest[], candidates: readonly Candidate[]): Column {
  const runsOf = (text: string) => {
    const letters = text.toLowerCase().replace(/\P{L}/gu, '');
    const runs = new Set<string>();
    for (let i = 0; i + 4 <= letters.length; i++) runs.add(letters.slice(i, i + 4));
    return runs;
  };
  const titles = tests.map((test) => runsOf(splitTestName(test).title.replace(/^test/i, '')));
  return candidates.map((candidate) => {
    const own = [...runsOf(calledName(candidate))];
    return mean(titles.map((runs) => (2 * own.filter((run) => runs.has(run)).length) / (own.length + runs.size || 1)));
  });
}

/** The test's own title, and the names of the class and file that hold it. */
export function splitTestName({ name, location }: FailingTest): { title: string; suite: string } {
  // Titles in prose often leave the function's name to a suite around them, so those count as part of the title.
  const prose = /^[^\s:]+::([^:[(]* .*)/s.exec(name)?.[1];
  if (prose) {
    const suites = prose.split(' > ').slice(0, -1);
    return { title: prose, suite: `${fileTitle(location.file)} ${suites[0] ?? ''}` };
  }
  const bare = name.replace(/\[.*\]$|\(.*\)$/s, '');
  const separator = [/::/, / > /].find((each) => each.test(bare)) ?? (/\s/.test(bare) ? /\n/ : /[.#]/);
  const parts = bare.split(separator);
  const holder = parts.at(-2) ?? '';
  return {
    title: parts.at(-1) ?? '',
    suite: `${fileTitle(location.file)} ${holder.includes('/') ? '' : lastSegment(holder)}`,
  };
}
