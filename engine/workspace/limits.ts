import { ProblemError } from './problem-error';

const megabyte = 1024 * 1024;

/** All lie far above what people write. docs/reference/limits.md states them. */
export const limits = {
  fileBytes: 4 * megabyte,
  /** A larger file is generated, and would flood the index with clones. */
  scannedFileBytes: megabyte,
  /** Levels of a syntax tree. The walks over it recurse, and some take time that grows with the cube of its depth. */
  nesting: 500,
  functionLines: 5000,
  /** Of the processor's time, for one file. */
  parsingSeconds: 10,
  /** Of all that the user's code prints, only the end is kept. */
  printedBytes: 8000,
  probeMessageBytes: 64 * megabyte,
  /** From git or a build tool. */
  programOutputBytes: 32 * megabyte,
  modelReplyBytes: 16 * megabyte,
};

export const inMegabytes = (bytes: number): string => `${bytes / megabyte} MB`;

const excesses = {
  'too-large': {
    what: `is over ${inMegabytes(limits.fileBytes)}`,
    cure: 'Move the code in question to a smaller file.',
  },
  'too-deep': {
    what: `is nested too deeply to be read (over ${limits.nesting} levels)`,
    cure: 'Split the deepest expression or the longest chain, or move it to a file of its own.',
  },
  'too-long': { what: `is over ${limits.functionLines} lines long`, cure: 'Split the function.' },
  'too-slow': { what: `takes over ${limits.parsingSeconds} s to parse`, cure: 'Mend its syntax errors.' },
};

/** Refuses code that is beyond a limit. Work on many files catches it, and passes the one over. */
export class LimitError extends ProblemError {
  constructor(
    private readonly excess: keyof typeof excesses,
    subject = 'The code',
  ) {
    super(excess, `${subject} ${excesses[excess].what}.`, excesses[excess].cure);
  }

  /** The parser sees only text, so whoever knows the file names it. */
  about(subject: string): LimitError {
    return new LimitError(this.excess, subject);
  }
}

export function namingFile<T>(file: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof LimitError ? error.about(file) : error;
  }
}

export const isTooLong = ({ startLine, endLine }: { startLine: number; endLine: number }): boolean =>
  endLine - startLine >= limits.functionLines;
