import type { CheckReport } from '../../engine/reports/check';
import type { Problem } from '../../engine/reports/common';
import { placedName } from '../../engine/reports/witness-wording';

/** Where the check of one file stands. */
export type Standing =
  | { kind: 'unchecked' | 'checking' | 'needs-consent' }
  | { kind: 'stopped'; problem: Problem }
  | { kind: 'done'; report: CheckReport; hasAccepted?: boolean };

export interface Status {
  icon: string;
  text: string;
  detail: string;
  warns?: boolean;
}

const mostListed = 5;

/** What the status item says. Undefined for a file that is passed over. */
export function statusOf(standing: Standing, refactoring: boolean): Status | undefined {
  const status = plainStatus(standing);
  if (!status || !refactoring) return status;
  const warns = standing.kind === 'done' && standing.report.verdict === 'changed';
  return { ...status, text: `Refactoring: ${status.text.replace(/^./, (first) => first.toLowerCase())}`, warns };
}

function plainStatus(standing: Standing): Status | undefined {
  switch (standing.kind) {
    case 'unchecked':
      return {
        icon: 'circle-large-outline',
        text: 'Not checked',
        detail: 'Click to see whether behaviour has changed.',
      };
    case 'checking':
      return { icon: 'sync~spin', text: 'Checking', detail: 'The old and the new code are running side by side.' };
    case 'needs-consent':
      return { icon: 'shield', text: 'Allow checks?', detail: 'There is no OS sandbox here. Click to decide.' };
    case 'stopped':
      return notRun(standing.problem);
    case 'done':
      return reportStatus(standing.report, standing.hasAccepted);
  }
}

function reportStatus(
  { files: [file], functions, verdict, baseline, problem }: CheckReport,
  hasAccepted = false,
): Status | undefined {
  if (file?.state === 'test-file' || problem?.code === 'unsupported-language') return undefined;
  if (file?.state === 'rejected') return { icon: 'ellipsis', text: 'Waiting', detail: problem?.cause ?? '' };
  if (problem) return notRun(problem);
  const worst = functions.filter((each) => each.verdict === verdict);
  const detail = [
    ...worst.slice(0, mostListed).map((each) => `${placedName(each, file?.file)}: ${each.reason}`),
    worst.length > mostListed && `and ${worst.length - mostListed} more`,
    file?.reason,
    `Compared with ${baseline}.`,
  ]
    .filter(Boolean)
    .join('\n');
  if (file?.state === 'new') return { icon: 'new-file', text: 'Nothing to compare', detail };
  if (file?.state === 'unchanged')
    return { icon: 'check', text: hasAccepted ? 'Change accepted' : 'Unchanged', detail };
  return {
    changed: { icon: 'diff', text: 'Behaviour changed', detail },
    preserved: { icon: 'pass', text: 'Likely preserved', detail },
    inconclusive: { icon: 'question', text: 'Inconclusive', detail },
  }[verdict];
}

const notRun = ({ cause, cure }: Problem): Status => ({
  icon: 'circle-slash',
  text: 'Could not check',
  detail: `${cause}\n${cure}`,
});
