import type { Candidate, FailingTest, StackFrame } from '../case-file';
import { add, type Column, zeros } from './columns';
import { addTo } from './source-index';
import { fileTitle } from './words';

/** A frame that stands in a candidate, with the text of its line. */
export interface CandidateFrame {
  candidate: number;
  line: number;
  code: string;
}

/** For each test, the candidates on its stack, innermost first and once each. */
export function locateFrames(tests: readonly FailingTest[], candidates: readonly Candidate[]): CandidateFrame[][] {
  const byTitle = new Map<string, [number, Candidate][]>();
  for (const entry of candidates.entries()) addTo(byTitle, fileTitle(entry[1].location.file), entry);
  return tests.map(({ stack }) => {
    const found = new Map<number, CandidateFrame>();
    for (const frame of stack) {
      // Functions nest, and the one that starts last is the innermost.
      const [i, candidate] =
        byTitle.get(fileTitle(frame.file))?.findLast(([, { location }]) => standsIn(frame, location)) ?? [];
      if (i === undefined || !candidate || found.has(i)) continue;
      const code = statementAt(candidate.source, frame.line - candidate.location.startLine);
      found.set(i, { candidate: i, line: frame.line, code });
    }
    return [...found.values()];
  });
}

export function stackFeatures(stacks: CandidateFrame[][], candidates: readonly Candidate[]): Record<string, Column> {
  const column = () => zeros(candidates.length);
  const [onStack, stackNearness, raisesOnPurpose, fileOnStack] = [column(), column(), column(), column()];
  const share = 1 / stacks.length;
  for (const stack of stacks) {
    stack.forEach(({ candidate, code }, depth) => {
      add(onStack, candidate, share);
      add(stackNearness, candidate, share / (1 + depth));
      if (/^\s*(raise|throw|assert)\b/.test(code)) add(raisesOnPurpose, candidate, share);
    });
    const files = new Set(stack.map(({ candidate }) => candidates[candidate]?.location.file));
    candidates.forEach(({ location }, i) => {
      if (files.has(location.file)) add(fileOnStack, i, share);
    });
  }
  return { onStack, stackNearness, raisesOnPurpose, fileOnStack };
}

/** The statement at which the test stopped, the three lines before it, and all of the test up to its end. */
export function splitAtFailure(test: FailingTest): { statement: string; justBefore: string; ran: string } {
  const frame = test.stack.find((each) => standsIn(each, test.location));
  const row = frame && frame.line - test.location.startLine;
  const before = test.source.split('\n').slice(0, row);
  const statement = row === undefined ? '' : statementAt(test.source, row);
  return { statement, justBefore: before.slice(-3).join('\n'), ran: [...before, statement].join('\n') };
}

function standsIn({ file, line }: StackFrame, location: Candidate['location']): boolean {
  if (line < location.startLine || line > location.endLine) return false;
  return file === location.file || file.endsWith(`/${location.file}`) || location.file.endsWith(`/${file}`);
}

const longestStatement = 8;

/** A row with the rows round it that an open bracket joins to it. Runtimes differ on which row they report. */
function statementAt(source: string, row: number): string {
  const lines = source.split('\n');
  let [first, last] = [row, row];
  const unclosed = () => {
    const text = lines.slice(first, last + 1).join('');
    return text.split(/[([]/).length - text.split(/[)\]]/).length;
  };
  while (first > 0 && row - first < longestStatement && (unclosed() < 0 || /[,([+]\s*$/.test(lines[first - 1] ?? ''))) {
    first--;
  }
  while (last + 1 < lines.length && last - row < longestStatement && unclosed() > 0) last++;
  return lines.slice(first, last + 1).join('\n');
}
