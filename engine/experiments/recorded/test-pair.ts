import type { Recording, Variation } from '../../languages/recording';
import type { RunOptions, TestResult, TestRunner, TestSession } from '../../languages/testing';
import type { Containment } from '../../process/containment';
import { patience } from '../thresholds';

export type Side = 0 | 1;

/** One version of a project: the files that read otherwise than on disk, and what to record of one of them. */
export interface Version {
  overlay: ReadonlyMap<string, string>;
  recording: Recording;
}

/** The same tests, contained, in a process for each of two versions. */
export class TestPair {
  private readonly sessions: (Promise<TestSession> | undefined)[] = [];

  constructor(
    private readonly runner: TestRunner,
    private readonly files: string[],
    private readonly versions: [Version, Version],
    private readonly containment: Containment,
  ) {}

  session(side: Side): Promise<TestSession> {
    const { files, containment } = this;
    const { overlay, recording } = this.versions[side];
    const session =
      this.sessions[side] ?? this.runner.open({ files, seed: recording.seed, overlay, recording, containment });
    this.sessions[side] = session;
    return session;
  }

  /** By id. A test with subtests has a result for each. One that the version lacks has none. */
  async run(
    side: Side,
    ids: string[],
    options: Pick<RunOptions, 'budgetSeconds'> & { variations?: Record<string, Variation> } = {},
  ) {
    const session = await this.session(side);
    const listed = new Set(session.tests.map(({ id }) => id));
    const wanted = ids.filter((id) => listed.has(id));
    const results =
      wanted.length > 0
        ? await session.run(wanted, { record: 'boundaries', testSeconds: patience.testSeconds, ...options })
        : [];
    // A process in which a test hung or crashed is of no more use.
    if (results.some(({ failure }) => failure?.kind === 'timeout' || failure?.kind === 'crash')) await this.end(side);
    const wasLoaded = session.loaded.has(this.versions[side].recording.file);
    return new Map<string, TestResult>(wasLoaded ? results.map((result) => [result.id, result]) : []);
  }

  /** A test, and its place among those that its definition makes. */
  async describe(id: string) {
    const { tests } = await this.session(0);
    const info = tests.find((each) => each.id === id) ?? { id, file: '', titles: [], leftOut: false };
    const cases = tests.filter(
      ({ file, definition }) => file === info.file && definition?.line === info.definition?.line,
    );
    return { info, variant: { at: cases.indexOf(info), of: cases.length } };
  }

  async close(): Promise<void> {
    await Promise.all([this.end(0), this.end(1)]);
  }

  private async end(side: Side): Promise<void> {
    const session = this.sessions[side];
    this.sessions[side] = undefined;
    await (await session?.catch(() => undefined))?.close();
  }
}
