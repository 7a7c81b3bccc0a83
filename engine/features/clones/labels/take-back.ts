import type { LabelChange } from '../../../reports/clone-labels';
import { portablePath } from '../../../workspace/paths';
import { ProblemError } from '../../../workspace/problem-error';
import { ProjectStore, type StoreFormat } from '../../../workspace/project-store';
import type { WorkspaceRequest } from '../../../workspace/workspace-request';
import { openWorkspace } from '../open-workspace';
import { dismissClones } from './dismiss-clones';
import { dismissalFormat } from './dismissals';
import { reportChange } from './label-change';
import { labelPair } from './label-pair';
import type { DismissRequest, LabelRequest, Receipt, ReceiptedChange, TakeBackRequest } from './label-requests';
import { labelFormat } from './label-store';

export const labelWithReceipt = (request: LabelRequest): Promise<ReceiptedChange> =>
  withReceipt(request, request.a.file, 'labels', () => labelPair(request));

export const dismissWithReceipt = (request: DismissRequest): Promise<ReceiptedChange> =>
  withReceipt(request, request.members?.[0]?.file ?? request.paths?.[0], 'dismissed', () => dismissClones(request));

/** Puts back what a decision displaced. It needs no code, so edits since do not matter. Other entries stay. */
export function takeBack({ cwd, receipt }: TakeBackRequest): Promise<LabelChange> {
  const { root, list, added, removed } = receipt;
  return reportChange(async () => {
    const store = storeOf(cwd, root, list);
    await store.update((data) => {
      const present = spelled(data[list]);
      if (!added.every((each) => present.includes(each))) {
        const cause = `That decision has been changed since, in ${store.shownAs}.`;
        throw new ProblemError('decision-changed', cause, 'Label or dismiss the clones anew.');
      }
      const kept = present.filter((each) => !added.includes(each));
      return { [list]: [...kept, ...removed].map((each): unknown => JSON.parse(each)) };
    });
    return { changed: true, summary: 'The decision was taken back.', file: store.shownAs };
  });
}

let latest: Promise<unknown> = Promise.resolve();

/** Decisions take turns, so that no receipt holds another's entries. */
function withReceipt(
  request: WorkspaceRequest,
  file: string | undefined,
  list: Receipt['list'],
  decide: () => Promise<LabelChange>,
): Promise<ReceiptedChange> {
  const look = () => {
    try {
      const { root } = openWorkspace(request, file);
      return { root, entries: spelled(storeOf(request.cwd, root, list).read()[list]) };
    } catch (error) {
      // The decision meets the same fault, and reports it.
      if (error instanceof ProblemError) return undefined;
      throw error;
    }
  };
  const turn = latest.then(async () => {
    const [before, change, after] = [look(), await decide(), look()];
    if (!before || !after || change.outcome !== 'saved') return change;
    const added = after.entries.filter((each) => !before.entries.includes(each));
    const removed = before.entries.filter((each) => !after.entries.includes(each));
    return { ...change, receipt: { root: after.root, list, added, removed } };
  });
  latest = turn.catch(() => {});
  return turn;
}

function storeOf(cwd: string, root: string, list: Receipt['list']) {
  const format: StoreFormat<Record<string, unknown[]>> = list === 'labels' ? labelFormat : dismissalFormat;
  return new ProjectStore({ root, relative: (path) => portablePath(cwd, path) }, format);
}

const spelled = (entries: unknown[] = []): string[] => entries.map((each) => JSON.stringify(each));
