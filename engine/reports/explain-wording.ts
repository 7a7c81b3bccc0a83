import type { Cause, ExplainReport, Parting } from './explain';
import { plural } from './view-wording';

// The terminal, the agents' tools and the side view say these in the same words.

export function suiteHeadline({ tests, causes = [] }: Pick<ExplainReport, 'tests' | 'causes'>): string {
  const count = (wanted: string) => tests.filter(({ status }) => status === wanted).length;
  if (causes.length === 0)
    return `All ${plural(count('passed'), 'test')} that ran ${count('passed') === 1 ? 'passes' : 'pass'}`;
  return `${plural(count('failed'), 'failure')}, ${causes.length === 1 ? 'one cause' : `${causes.length} causes`}`;
}

/** The test that a report is about, or the several that were picked. Undefined for a whole file. */
export function askedName({ tests, picked }: Pick<ExplainReport, 'tests' | 'picked'>): string | undefined {
  // The file or the package would leave no room for the test's own name.
  const own = (id: string) => id.replace(/^.*?::|^([a-z_]\w*\.)+(?=[A-Z][\w$.]*#)/, '');
  const one = tests.find(({ status }) => status === 'failed') ?? (tests.length === 1 ? tests[0] : undefined);
  if (one || !picked || tests.length === 0) return one && own(one.id);
  const [stem, other] = new Set(picked.ids.map((id) => own(id).replace(/\[.*\]$/s, '')));
  return other ? `${stem} and ${plural(picked.ids.length - 1, 'other')}` : `${stem}, ${plural(tests.length, 'case')}`;
}

/** What a cause is called in a list. */
export function causeName({ suspects, problem, failure, testLooksWrong, outcome }: Cause): string {
  if (outcome === 'flaky') return 'a flaky test';
  if (testLooksWrong) return 'the test itself';
  return suspects[0]?.name ?? problem?.code.replaceAll('-', ' ') ?? failure?.type ?? 'unknown';
}

export function whatBrokeIt({ introducedBy, history }: Pick<Cause, 'introducedBy' | 'history'>): string | undefined {
  if (!history) return undefined;
  if (introducedBy) return `Introduced by ${introducedBy.slice(0, 7)}: ${history.subject ?? ''}`;
  return history.passedAt === 'HEAD'
    ? 'Introduced by an uncommitted change'
    : `Introduced after ${history.passedAt.slice(0, 7)}`;
}

export const partingLine = ({ function: name, location, now, before }: Parting): string =>
  `The runs first part in ${name}, at ${location.file}:${location.startLine}. Now: ${now}. When it passed: ${before}.`;

/** A suite's report as it reads for one of its causes. Any other report stays as it is. */
export function shownCause(report: ExplainReport, index: number): ExplainReport {
  const { schemaVersion, kind, stage, environment, notes, seed, causes } = report;
  const cause = causes?.[index];
  return cause ? { ...cause, schemaVersion, kind, stage, environment, notes, seed } : report;
}
