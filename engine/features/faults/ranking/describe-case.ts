import type { Candidate, CaseFile, FailingTest } from '../case-file';
import { callFeatures, reach } from './call-features';
import { byGroup, type Column, largest } from './columns';
import { indexSources, type SourceIndex } from './source-index';
import { spectrumFeatures } from './spectrum-features';
import { locateFrames, stackFeatures } from './stack-features';
import { splitTestName, wordFeatures } from './word-features';
import { calledName, isConstructor, stem, stemsOf, wordsOf } from './words';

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

export interface CaseDescription {
  /** The names of the columns of every `row`. */
  features: string[];
  /** In order of file and line, whatever order they came in. */
  candidates: { candidate: Candidate; row: number[]; signals: Signals }[];
}

/** More failing tests than this add time and little else. */
const mostTests = 10;

/** Turns a case into the numbers that the ranker weighs. */
export function describeCase(caseFile: CaseFile): CaseDescription {
  const tests = caseFile.failingTests.slice(0, mostTests);
  const candidates = caseFile.candidates.toSorted(byPlace);
  const index = indexSources(candidates);
  const stacks = locateFrames(tests, candidates);
  const own: Record<string, Column> = {
    ...spectrumFeatures(candidates),
    ...stackFeatures(stacks, candidates),
    ...callFeatures(tests, stacks, candidates, index),
    ...wordFeatures(tests, candidates, index),
    ...shapeFeatures(candidates, index),
  };
  const columns = { ...own, ...neighbourFeatures(own, candidates, index) };
  const values = Object.values(columns);
  const stackPlaces = new Map<number, Signals['stack']>();
  for (const stack of stacks) {
    stack.forEach(({ candidate, line }, position) => {
      if (position < (stackPlaces.get(candidate)?.position ?? Infinity)) stackPlaces.set(candidate, { position, line });
    });
  }
  const sharedWords = wordSharer(tests);
  return {
    features: Object.keys(columns),
    candidates: candidates.map((candidate, i) => ({
      candidate,
      row: values.map((column) => column[i] ?? 0),
      signals: {
        stack: stackPlaces.get(i),
        namedByFailingLine: Boolean(columns.namedByFailingLine?.[i]),
        namedByTest: Boolean(columns.namedByTest?.[i]),
        namedByMessage: Boolean(columns.namedByMessage?.[i]),
        ...sharedWords(candidate),
      },
    })),
  };
}

function shapeFeatures(candidates: readonly Candidate[], index: SourceIndex): Record<string, Column> {
  return {
    size: index.vocabulary.map(Math.log1p),
    branches: index.branches.map(Math.log1p),
    isTiny: index.vocabulary.map((count) => Math.max(0, Math.log(15 / (1 + count)))),
    isAssertion: candidates.map((candidate) => Number(/assert/i.test(candidate.name))),
    isConstructor: candidates.map((candidate) => Number(isConstructor(candidate))),
  };
}

/** The fault often lies beside the function that the evidence points at: in its file, or in what it calls. */
function neighbourFeatures(
  own: Record<string, Column>,
  candidates: readonly Candidate[],
  index: SourceIndex,
): Record<string, Column> {
  const { nameInTitle = [], bodyLikeTitle = [], bodyLikeTest = [], spectrumFirst = [], fileInSuite = [] } = own;
  const files = candidates.map(({ location }) => location.file);
  const tied = new Set(spectrumFirst).size <= 1;
  return {
    reachFromTitle: reach(
      nameInTitle.map((value) => value ** 2),
      index.mentions,
      files,
    ),
    reachFromSpectrum: reach(
      spectrumFirst.map((value) => (tied ? 0 : value)),
      index.mentions,
      files,
    ),
    reachFromSuite: reach(
      fileInSuite.map((value) => value ** 2),
      index.mentions,
      files,
    ),
    fileLikeTitle: byGroup(files, bodyLikeTitle, largest),
    fileLikeTest: byGroup(files, bodyLikeTest, largest),
    reachedInFile: byGroup(files, nameInTitle, (values) => Math.log(values.length)),
  };
}

function wordSharer(tests: readonly FailingTest[]) {
  const titles = stemsOf(tests.map((test) => splitTestName(test).title).join(' '));
  const messages = stemsOf(tests.map(({ message }) => message).join(' '));
  return (candidate: Candidate) => {
    const words = [...new Set(wordsOf(calledName(candidate)))];
    return {
      testNameWords: words.filter((word) => titles.has(stem(word))),
      messageWords: words.filter((word) => messages.has(stem(word))),
    };
  };
}

function byPlace(a: Candidate, b: Candidate): number {
  const compare = (x: string, y: string) => Number(x > y) - Number(x < y);
  return (
    compare(a.location.file, b.location.file) ||
    a.location.startLine - b.location.startLine ||
    b.location.endLine - a.location.endLine ||
    compare(a.signature, b.signature)
  );
}
