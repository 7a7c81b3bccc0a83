import type { Candidate, CaseFile } from '../case-file';
import { callFeatures, reach } from './call-features';
import { byGroup, type Column, largest, standardise } from './columns';
import { type Signals, signalReader } from './signals';
import { indexSources, type SourceIndex } from './source-index';
import { spectrumFeatures } from './spectrum-features';
import { locateFrames, stackFeatures } from './stack-features';
import { wordFeatures } from './word-features';
import { isConstructor } from './words';

export interface CaseDescription {
  /** The names of the columns of every `row`. */
  features: string[];
  /** In order of file and line, whatever order they came in. */
  candidates: { candidate: Candidate; row: number[]; signals: Signals }[];
}

/** More failing tests, or more of a message, add time and little else. */
const mostTests = 10;
const longestMessage = 4000;

/** Turns a case into the numbers that the ranker weighs. */
export function describeCase(caseFile: CaseFile): CaseDescription {
  const tests = caseFile.failingTests
    .slice(0, mostTests)
    .map((test) => ({ ...test, message: test.message.slice(0, longestMessage) }));
  const candidates = caseFile.candidates.toSorted(byPlace);
  const files = candidates.map(({ location }) => location.file);
  const index = indexSources(candidates);
  const stacks = locateFrames(tests, candidates);
  const words = wordFeatures(tests, candidates, index);
  const columns = {
    ...spectrumFeatures(candidates),
    ...stackFeatures(stacks, candidates),
    ...callFeatures(tests, stacks, files, index),
    ...words,
    ...neighbourFeatures(words, files, index),
    ...shapeFeatures(candidates, index),
  };
  const values = Object.values(columns).map(standardise);
  const signalsOf = signalReader(tests, stacks, index);
  return {
    features: Object.keys(columns),
    candidates: candidates.map((candidate, i) => ({
      candidate,
      row: values.map((column) => column[i] ?? 0),
      signals: signalsOf(candidate, i),
    })),
  };
}

/** The fault often lies beside the function that the words point at: in its file, or in what it calls. */
function neighbourFeatures(
  { nameInTitle, fileInSuite, bodyLikeTitle, bodyLikeTest }: ReturnType<typeof wordFeatures>,
  files: readonly string[],
  { mentions }: SourceIndex,
): Record<string, Column> {
  const sharpened = (column: Column) => column.map((value) => value ** 2);
  return {
    reachFromTitle: reach(sharpened(nameInTitle), mentions, files),
    reachFromSuite: reach(sharpened(fileInSuite), mentions, files),
    fileLikeTitle: byGroup(files, bodyLikeTitle, largest),
    fileLikeTest: byGroup(files, bodyLikeTest, largest),
    reachedInFile: byGroup(files, nameInTitle, (members) => Math.log(members.length)),
  };
}

function shapeFeatures(candidates: readonly Candidate[], index: SourceIndex): Record<string, Column> {
  const size = index.vocabulary.map(Math.log1p);
  return {
    size,
    // Past about 55 distinct names, a function is more often a dispatcher than a likelier fault.
    oversize: size.map((value) => Math.max(0, value - 4)),
    branches: index.branches.map(Math.log1p),
    operators: index.operators.map(Math.log1p),
    isConstructor: candidates.map((candidate) => Number(isConstructor(candidate))),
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
