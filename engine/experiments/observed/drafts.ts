import type { TestCase } from '../../languages/observing';
import { isRecorded } from '../../languages/observing-kit';
import type { RecordedWitness, TestDraft, TestSubject } from '../../languages/test-writer';
import { hunksBetween } from '../../workspace/line-edits';
import type { Draft } from '../checks/run-draft';

/** Test files that gain one test after another. */
export class Drafts {
  /** By file: the latest draft, whose text takes in those before it. */
  readonly latest: Map<string, Draft>;

  constructor(earlier?: Drafts) {
    this.latest = new Map(earlier?.latest);
  }

  /** `write` sees the files as they have become, and finds a recorded test where it has moved to. */
  async add(
    subject: TestSubject,
    write: (subject: TestSubject, moved: <Call extends TestCase['call']>(call: Call) => Call) => Promise<TestDraft>,
  ): Promise<TestDraft> {
    const drafts = new Map([...this.latest].map(([file, { text }]) => [file, text]));
    const workspace = [...drafts].reduce((each, [file, text]) => each.withUnsaved(file, text), subject.workspace);
    const follow = (witness: RecordedWitness): RecordedWitness => {
      const { test } = witness;
      const [place, now] = [test.definition, drafts.get(test.definition?.file ?? '')];
      if (!place || now === undefined) return witness;
      const line = hunksBetween(subject.workspace.read(place.file) ?? '', now).reduce(
        (at, hunk) => (hunk.startLine <= at ? at + hunk.length - hunk.earlierLines.length : at),
        place.line,
      );
      return { ...witness, test: { ...test, definition: { ...place, line } } };
    };
    const draft = await write({ ...subject, workspace, drafts }, (call) =>
      isRecorded(call) ? { ...call, ...follow(call) } : call,
    );
    if (draft.outcome === 'drafted') this.latest.set(draft.file, draft);
    return draft;
  }
}
