import type { Location } from '../../../reports/common';
import type { Claim } from '../../../reports/investigation';
import type { Candidate } from '../case-file';
import { calledName, fileTitle, lastSegment } from '../ranking/words';
import type { Inquiry } from './inquiry';
import { claimsOf, isSupposed, type Sentence, squeeze, type Verdict } from './sentences';

const citedLine = /\blines? (\d+)(?:\s?(?:-|–|to)\s?(\d+))?|\b([\w-]+)\.[a-z]{2,4}:(\d+)/gi;
const holds: Verdict = { status: 'holds' };

const spans = ({ startLine, endLine }: Location, line: number) => startLine <= line && line <= endLine;

/** Checks that a cited line lies where the text puts it, reads as it is quoted, and ran if the text says so. */
export function checkLines(sentences: Sentence[], cited: Candidate[], inquiry: Inquiry): Claim[] {
  const { test, candidates } = inquiry;
  return claimsOf('line', sentences, citedLine, (match, sentence) => {
    const line = Number(match[1] ?? match[4]);
    const after = sentence.text.slice(match.index + match[0].length);
    const inFile = (file: string) => match[3] === undefined || fileTitle(file) === match[3];

    const ownerName = lastSegment(/^,? (?:of|in) (?:the |function |method )*`([\w.]+)/.exec(after)?.[1] ?? '');
    const named = cited.filter((candidate) => calledName(candidate) === ownerName);
    const owners = (named.length > 0 ? named : cited).filter(
      ({ location }) => inFile(location.file) && spans(location, line),
    );
    const [owner] = named;
    if (owner && owners.length === 0) {
      const { startLine, endLine } = owner.location;
      return { status: 'contradicted', reason: `${owner.name} is on lines ${startLine} to ${endLine}.` };
    }
    const inTest = inFile(test.location.file) && spans(test.location, line);
    const onStack = test.stack.some((frame) => frame.line === line && inFile(frame.file));
    if (!owner && (inTest || onStack)) return holds;
    if (owners.length > 0) {
      const doubts = owners.map((one) => (match[2] ? undefined : doubtLine(one, line, after, sentence, inquiry)));
      return doubts.every(Boolean) ? { status: 'contradicted', reason: doubts[0] } : holds;
    }
    // The number may be a line of a function that the text does not name, or of the program's own input.
    const files = new Set(cited.map(({ location }) => location.file));
    const nearby = candidates.some(
      ({ location }) => spans(location, line) && (match[3] ? inFile(location.file) : files.has(location.file)),
    );
    if (nearby || new RegExp(`\\b(line |:)${line}\\b`).test(test.message)) return undefined;
    if (/^ (of|in) (the )?(input|output|text|string|data)/.test(after)) return undefined;
    return { status: 'unsupported', reason: `Line ${line} is not in the test or in a function that this text names.` };
  });
}

function doubtLine(
  candidate: Candidate,
  line: number,
  after: string,
  sentence: Sentence,
  inquiry: Inquiry,
): string | undefined {
  const lines = candidate.source.split('\n');
  const index = line - candidate.location.startLine;
  const code = lines[index]?.trim() ?? '';
  const quote = squeeze(/^\s*(?:[:,(]|reads|is)\s*`([^`]*[^\w`.()][^`]*)`/.exec(after)?.[1] ?? '');
  const elsewhere = quote ? lines.findIndex((text) => squeeze(text).includes(quote)) : -1;
  if (elsewhere >= 0 && !squeeze(code).includes(quote)) {
    return `That code is on line ${candidate.location.startLine + elsewhere}. Line ${line} reads: ${code}`;
  }
  return saysSkippedLineRan(sentence, candidate, line, inquiry);
}

/** The reason to doubt a sentence that has a line run which the failing test did not reach. */
export function saysSkippedLineRan(
  sentence: Sentence,
  candidate: Candidate,
  line: number,
  inquiry: Inquiry,
): string | undefined {
  const code = candidate.source.split('\n')[line - candidate.location.startLine]?.trim() ?? '';
  // Tracers skip some lines that do run, such as a signature. They never skip one that leaves the function.
  const reached = inquiry.linesReached(candidate);
  const skipped = /^(return|raise|throw)\b/.test(code) && reached.length > 0 && !reached.includes(line);
  const saidToRun =
    /\b(return(s|ed)|rais(es|ed)|throws|threw|executes|executed|is called|runs|ran|reach(es|ed))\b/.test(sentence.text);
  const saidToSkip = isSupposed(sentence) || /\b(skip\w*|before|bypass\w*|only)\b/.test(sentence.text);
  return skipped && saidToRun && !saidToSkip ? `The failing test did not run line ${line}.` : undefined;
}
