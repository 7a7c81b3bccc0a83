import { pathToFileURL } from 'node:url';
import type { Reached } from '../../../../engine/languages/testing';

interface Visit {
  calls: number;
  depth: number;
  /** Each line reached, with the line of the test that first led there. */
  lines: Map<number, number>;
  testLines: Set<number>;
  branches: Set<number>;
  lastStep: number;
  droppedArguments?: boolean;
}

const maxDepth = 12;
const framesSearched = 40;
const stepsBetweenChecks = 4096;

/** What ran during one test, or outside any. */
export class Stretch {
  readonly visits = new Map<Piece, Visit>();
  /** Where the test is declared, which tells its own function from the others. */
  declaration?: { file: string; line: number };
  test?: Piece;
  testLine = 0;

  constructor(readonly outer?: Stretch) {}

  /** With what the test around a subtest has run so far. */
  reached(): Reached[] {
    const own = [...this.visits].map(([{ file, line }, { calls, lines, testLines, branches, ...rest }]) => ({
      file,
      line,
      topLevel: false,
      calls: Math.max(1, calls),
      ...rest,
      branches: [...branches],
      lines: [...lines.keys()],
      firstFrom: [...lines.values()],
      testLines: [...testLines],
    }));
    return this.outer ? joined(own, this.outer.reached()) : own;
  }
}

export function joined(own: Reached[], others: Reached[]): Reached[] {
  const known = new Set(own.map(({ file, line }) => `${line}:${file}`));
  return [...own, ...others.filter(({ file, line }) => !known.has(`${line}:${file}`))];
}

/** One function. Instrumented code calls `at` before each of its statements. */
class Piece {
  private stretch?: Stretch;
  private visit?: Visit;
  private testLine = -1;

  constructor(
    private readonly coverage: Coverage,
    readonly file: string,
    readonly line: number,
  ) {}

  at(line: number, lastLine: number): void {
    const { coverage } = this;
    const stretch = coverage.current;
    if (coverage.paused) return;
    if (stretch.test === this) stretch.testLine = line;
    const visit = this.visitNow();
    const { lines } = visit;
    visit.lastStep = coverage.steps;
    if (!lines.has(lastLine) || !lines.has(line)) {
      for (let each = line; each <= lastLine; each++) if (!lines.has(each)) lines.set(each, stretch.testLine);
    }
    if (++coverage.steps % stepsBetweenChecks === 0) coverage.checkTime();
  }

  take(branch: number): void {
    if (!this.coverage.paused) this.visitNow().branches.add(branch);
  }

  drop(): void {
    this.visitNow().droppedArguments = true;
  }

  visitNow(): Visit {
    const stretch = this.coverage.current;
    if (this.stretch !== stretch || !this.visit) {
      const fresh = (): Visit => ({
        calls: 0,
        lastStep: 0,
        depth: this.coverage.depth(),
        lines: new Map(),
        testLines: new Set(),
        branches: new Set(),
      });
      this.visit = stretch.visits.get(this) ?? fresh();
      stretch.visits.set(this, this.visit);
      [this.stretch, this.testLine] = [stretch, -1];
    }
    if (this.testLine !== stretch.testLine) this.visit.testLines.add(stretch.testLine);
    this.testLine = stretch.testLine;
    return this.visit;
  }
}

export class Coverage {
  /** Loading, the bodies of suites, and the hooks that run once for many tests. */
  readonly outside = new Stretch();
  current = this.outside;
  /** Showing a value can run the user's code, which the test did not. */
  paused = false;
  steps = 0;
  private readonly files = new Map<string, Map<number, Piece>>();
  private readonly scriptNames = new Set<string>();

  constructor(
    private readonly testFile: string,
    readonly checkTime: () => void,
  ) {}

  /** `from` and `to` are the lines of the call that the function is written in. */
  enter(file: string, line: number, from: number, to: number): Piece {
    const piece = this.files.get(file)?.get(line) ?? this.addPiece(file, line);
    if (this.paused) return piece;
    const { current } = this;
    const { declaration } = current;
    if (!current.test && declaration?.file === file && from <= declaration.line && declaration.line <= to)
      current.test = piece;
    piece.visitNow().calls++;
    return piece;
  }

  /** 1 for a function that the test calls itself. Frames of libraries do not count. */
  depth(): number {
    const { prepareStackTrace, stackTraceLimit } = Error;
    Error.prepareStackTrace = (_, frames) => frames;
    Error.stackTraceLimit = framesSearched;
    try {
      const frames = new Error().stack as NodeJS.CallSite[] | string | undefined;
      // Inside the project's own `prepareStackTrace`, V8 calls no other.
      if (!Array.isArray(frames)) return maxDepth;
      const own = frames.filter((frame) => this.scriptNames.has(frame.getFileName() ?? ''));
      return Math.max(1, Math.min(maxDepth, own.length));
    } finally {
      Error.prepareStackTrace = prepareStackTrace;
      Error.stackTraceLimit = stackTraceLimit;
    }
  }

  private addPiece(file: string, line: number): Piece {
    const pieces = this.files.get(file) ?? new Map<number, Piece>();
    if (pieces.size === 0 && file !== this.testFile) {
      for (const name of [file, file.replaceAll('\\', '/'), pathToFileURL(file).href]) this.scriptNames.add(name);
    }
    const piece = new Piece(this, file, line);
    this.files.set(file, pieces.set(line, piece));
    return piece;
  }
}
