import type { Recording, Variation } from '../../languages/recording';
import type { RunOptions, TestResult, TestRunner, TestSession } from '../../languages/testing';
import type { Containment } from '../../process/containment';
import { type Ran, runOrLayer, withLayer } from '../checks/project-layer';
import { patience } from '../thresholds';

export type Side = 0 | 1;

/** One version of a project: the files that read otherwise than on disk, and what to record of one of them. */
export interface Version {
  overlay: ReadonlyMap<string, string>;
  recording: Recording;
}

interface PairOptions extends Pick<RunOptions, 'budgetSeconds' | 'onlyCalls'> {
  variations?: Record<string, Variation>;
  /** It has to run, even if its result is remembered. */
  isFresh?: boolean;
}

/** The same tests, contained, in a process for each of two versions. It can go on to other texts of the recorded file. */
export class TestPair {
  private readonly sessions: (Promise<TestSession> | undefined)[] = [];
  private readonly loadedFiles: [string[], string[]] = [[], []];
  private readonly isStale = [false, false];
  /** What the old version did, by test and variation. */
  private readonly remembered = new Map<string, TestResult[]>();

  constructor(
    private readonly runner: TestRunner,
    private files: string[],
    private versions: [Version, Version],
    private held: Containment,
    private readonly root: string,
    /** Each run loads its file anew, so none depends on those before it. */
    private readonly runsAfresh = false,
  ) {}

  /** From now on, it acts as a new pair would. The versions may differ from the earlier ones in the recorded file alone. */
  restart(files: string[], versions = this.versions): void {
    const keyOf = ([{ overlay, recording }]: [Version, Version]) =>
      JSON.stringify([overlay.get(recording.file), recording]);
    if (keyOf(versions) !== keyOf(this.versions)) this.remembered.clear();
    [this.files, this.versions] = [files, versions];
    this.isStale.fill(true);
  }

  get containment(): Containment {
    return this.held;
  }

  /** Only the old version may call for a layer, or a write that the edit adds would go unseen. Both then stay on it. */
  firstLook<Look extends Ran>(atOldVersion: () => Promise<Look>): Promise<Look> {
    return runOrLayer(this.root, this.held, (containment) => this.holdTo(containment).then(atOldVersion));
  }

  async moveToLayer(): Promise<void> {
    await this.holdTo((await withLayer(this.root, this.held)) ?? this.held);
  }

  session(side: Side): Promise<TestSession> {
    const kept = this.sessions[side];
    const session = kept && !this.isStale[side] ? kept : this.renewed(side, kept);
    [this.sessions[side], this.isStale[side]] = [session, false];
    return session;
  }

  /** By id. A test with subtests has a result for each. One that the version lacks has none. */
  async run(side: Side, ids: string[], { isFresh, ...options }: PairOptions = {}): Promise<Map<string, TestResult>> {
    const session = await this.session(side);
    const listed = new Set(session.tests.map(({ id }) => id));
    const keyOf = (id: string) => JSON.stringify([id, options.variations?.[id]]);
    const known = side === 0 && this.runsAfresh && !isFresh ? this.remembered : new Map<string, TestResult[]>();
    const wanted = ids.filter((id) => listed.has(id) && !known.has(keyOf(id)));
    const results =
      wanted.length > 0
        ? await session.run(wanted, { record: 'boundaries', testSeconds: patience.testSeconds, ...options })
        : [];
    // A process in which a test hung or crashed is of no more use.
    if (results.some(({ failure }) => failure?.kind === 'timeout' || failure?.kind === 'crash')) await this.end(side);
    if (!session.loaded.has(this.versions[side].recording.file)) return new Map();
    for (const { testId } of results)
      known.set(
        keyOf(testId),
        results.filter((each) => each.testId === testId),
      );
    return new Map(ids.flatMap((id) => known.get(keyOf(id)) ?? []).map((result) => [result.id, result]));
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
    await this.runner.close?.();
  }

  private async holdTo(containment: Containment): Promise<void> {
    if (containment === this.held) return;
    this.held = containment;
    this.remembered.clear();
    await Promise.all([this.end(0), this.end(1)]);
  }

  private async renewed(side: Side, kept: Promise<TestSession> | undefined): Promise<TestSession> {
    const { files, containment } = this;
    const { overlay, recording } = this.versions[side];
    const earlier = await kept?.catch(() => undefined);
    const loaded = this.loadedFiles[side];
    const hasFiles =
      files.every((file) => loaded.includes(file)) && (this.runsAfresh || loaded.length === files.length);
    const isWhole = earlier?.loadResults.length === 0 || side === 0;
    // A layer keeps what earlier runs wrote, and the two versions have to start alike.
    const mayRenew = hasFiles && isWhole && !containment.sandbox?.layered;
    if (mayRenew && (await earlier?.renew?.(overlay, recording))) return earlier as TestSession;
    await earlier?.close();
    this.loadedFiles[side] = files;
    const session = await this.runner.open({ files, seed: recording.seed, overlay, recording, containment });
    // That keeps it as it was loaded, for the next text.
    await session.renew?.(overlay, recording);
    return session;
  }

  private async end(side: Side): Promise<void> {
    const session = this.sessions[side];
    this.sessions[side] = undefined;
    await (await session?.catch(() => undefined))?.close();
  }
}
