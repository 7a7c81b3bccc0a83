import { editAndCompare } from '../../engine/agent/edit-and-compare';
import type { RunnerPool } from '../../engine/experiments/runner-pool';
import { auditClones } from '../../engine/features/clones/audit/audit-clones';
import { compareBehaviour } from '../../engine/features/clones/behaviour/compare-behaviour';
import { addSameJobs } from '../../engine/features/clones/behaviour/same-jobs';
import { CloneIndex } from '../../engine/features/clones/clone-index';
import { withDetector } from '../../engine/features/clones/detectors/choose-detector';
import { rejudgeGroups } from '../../engine/features/clones/detectors/rejudge-groups';
import { explainClones } from '../../engine/features/clones/explain-clones';
import { importLabels } from '../../engine/features/clones/labels/import-labels';
import { listLabels } from '../../engine/features/clones/labels/list-labels';
import { dismissWithReceipt, labelWithReceipt, takeBack } from '../../engine/features/clones/labels/take-back';
import { openWorkspace } from '../../engine/features/clones/open-workspace';
import { isSourceFile, readerFor } from '../../engine/features/clones/readers';
import type { cloneJobs } from '../clones/jobs';
import type { JobReport, JobRequest } from './protocol';
import type { Handlers } from './serve';

export function cloneHandlers(pool: RunnerPool): Pick<Handlers, keyof typeof cloneJobs> {
  const indices = new Map<string, CloneIndex>();
  const indexFor = ({ cwd, paths }: { cwd: string; paths?: string[] }) => {
    const key = JSON.stringify([cwd, paths]);
    const index = indices.get(key) ?? new CloneIndex();
    indices.set(key, index);
    return index;
  };
  return {
    editClones: (request, context) => editAndCompare(request, { ...context, pool, index: indexFor(request) }),
    async clones({ changed, behaviour, detector: choice, endpoint, ...request }, context) {
      const index = indexFor(request);
      const report = await (changed ? index.update(request, changed, context) : index.scan(request, context));
      const judged =
        !choice || choice.kind === 'built-in'
          ? report
          : await withDetector(choice, request, { ...context, endpoint }, (detector) =>
              rejudgeGroups(request, report, detector, context),
            );
      return behaviour ? addSameJobs(request, judged, { ...context, pool }) : judged;
    },
    explainClones: ({ detector: choice = { kind: 'built-in' }, endpoint, ...request }, context) =>
      withDetector(
        choice,
        { ...request, paths: [request.a.file, request.b.file] },
        { ...context, endpoint },
        (detector) => explainClones(request, { ...context, detector }),
      ),
    listFunctions,
    cloneBehaviour: (request, context) => compareBehaviour(request, { ...context, pool }),
    auditClones: ({ endpoint, ...request }, context) => auditClones(request, { ...context, endpoint }),
    labelClones: labelWithReceipt,
    importCloneLabels: importLabels,
    dismissClones: dismissWithReceipt,
    takeBackOnClones: takeBack,
    listCloneLabels: listLabels,
  };
}

async function listFunctions(request: JobRequest<'listFunctions'>): Promise<JobReport<'listFunctions'>> {
  const workspace = openWorkspace(request);
  const listed: JobReport<'listFunctions'> = [];
  for (const path of request.files.filter(isSourceFile)) {
    for (const { name, startLine, endLine } of (await readerFor(path)).functions(workspace.read(path) ?? '')
      .functions) {
      listed.push({ name, location: workspace.locate(path, startLine, endLine) });
    }
  }
  return listed;
}
