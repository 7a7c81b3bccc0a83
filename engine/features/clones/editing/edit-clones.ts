import { dirname } from 'node:path';
import { languageOf } from '../../../languages/languages';
import { type Original, type Project, type Rewrite, unsafeEdit } from '../../../languages/merging';
import type { CheckReport } from '../../../reports/check';
import { type CloneEdit, cloneEditSchema } from '../../../reports/clone-edits';
import type { ClonesReport } from '../../../reports/clones';
import { schemaVersion } from '../../../reports/common';
import { withoutSecrets } from '../../../secrets/without-secrets';
import { editBetween, unifiedDiff } from '../../../workspace/line-edits';
import { ProblemError } from '../../../workspace/problem-error';
import type { Workspace } from '../../../workspace/workspace';
import { CloneIndex } from '../clone-index';
import type { CloneEditRequest, CloneOptions } from '../clone-requests';
import { openWorkspace } from '../open-workspace';
import { type Chosen, copiesAt, driftAt, placesOfGroup } from './choose-copies';

export interface EditOptions extends CloneOptions {
  /** One that has followed the user's saves, and so knows of edits that git does not. */
  index?: CloneIndex;
  /** Judges new texts against those that they replace, both by absolute path. */
  compare(edited: Record<string, string>, replaced: Record<string, string>): Promise<CheckReport>;
}

/** Works out a merge, or a twin's edit for the others, and has it judged. It writes no file. */
export function editClones(request: CloneEditRequest, options: EditOptions): Promise<CloneEdit> {
  const subject = {
    request,
    paths: request.members?.map(({ file }) => file) ?? request.paths ?? [],
    schema: cloneEditSchema,
  };
  return withoutSecrets(subject, options, async (guarded) => {
    const report: CloneEdit = {
      schemaVersion,
      kind: 'clones-edit',
      action: request.action,
      outcome: 'not-run',
      members: [],
      notes: [],
    };
    try {
      const workspace = openWorkspace(request, request.members?.[0]?.file ?? request.paths?.[0]);
      return await judge(report, workspace, await rewrite(report, workspace, request, guarded), guarded);
    } catch (error) {
      if (!(error instanceof ProblemError)) throw error;
      return { ...report, outcome: error.problem.code === unsafeEdit ? 'refused' : 'not-run', problem: error.problem };
    }
  });
}

/** Fills in the report's members as soon as they are known, so that a refusal names them too. */
async function rewrite(
  report: CloneEdit,
  workspace: Workspace,
  request: CloneEditRequest,
  options: EditOptions,
): Promise<Rewrite> {
  const { index = new CloneIndex() } = options;
  const { members: places = [] } = request;
  const scan = async (): Promise<ClonesReport> => {
    const found = await index.scan(request, options);
    if (found.problem) throw new ProblemError(found.problem.code, found.problem.cause, found.problem.cure);
    return found;
  };
  if (request.action === 'follow') {
    const { drifts } = await scan();
    const [before, edited, ...twins] = driftAt(workspace, index.drifts, places[0]);
    if (!before || !edited) throw new Error('A drift has two versions.');
    const { edited: member, twins: others = [] } =
      drifts[
        index.drifts.findIndex((each) => each.edited.path === edited.path && each.edited.record.start === edited.start)
      ] ?? {};
    report.members = member ? [member, ...others] : [];
    const { merging, project } = await toolsFor(workspace, [edited, ...twins]);
    return merging.carry(before, edited, twins, project);
  }
  const chosen = await copiesAt(
    workspace,
    places.length > 1 ? places : placesOfGroup(workspace, await scan(), request),
  );
  report.members = chosen.map(({ member }) => member);
  try {
    return await merge(workspace, chosen, request.name);
  } catch (error) {
    if (!(error instanceof ProblemError) || places.length > 1) throw error;
    for (const some of partsOf(chosen)) {
      const merged = await merge(workspace, some, request.name).catch((refusal: unknown) => {
        if (refusal instanceof ProblemError) return undefined;
        throw refusal;
      });
      if (!merged) continue;
      report.members = some.map(({ member }) => member);
      return {
        ...merged,
        notes: [
          `${chosen.length - some.length} of the ${chosen.length} copies are left as they are. ${error.problem.cause}`,
          ...merged.notes,
        ],
      };
    }
    throw error;
  }
}

const mostParts = 12;

/** The parts of a group that are likelier to merge than the whole, the largest first. */
function partsOf(all: Chosen[]): Chosen[][] {
  const keys: ((each: Chosen) => string)[] = [
    ({ member }) => member.shape,
    ({ original }) => original.path,
    ({ original }) => `${original.path} ${original.name.replace(/[^.]*$/, '')}`,
    ({ member, original }) => `${original.path} ${member.shape}`,
    ({ member }) => member.fingerprint,
  ];
  const parts = keys.flatMap((keyOf) =>
    [...new Set(all.map(keyOf))].map((key) => all.filter((each) => keyOf(each) === key)),
  );
  const distinct = new Map(parts.map((part) => [part.map((each) => all.indexOf(each)).join(), part]));
  return [...distinct.values()]
    .filter(({ length }) => length > 1 && length < all.length)
    .sort((a, b) => b.length - a.length)
    .slice(0, mostParts);
}

async function merge(workspace: Workspace, chosen: Chosen[], name: string | undefined): Promise<Rewrite> {
  const originals = chosen.map(({ original }) => original);
  const { merging, project } = await toolsFor(workspace, originals);
  const projects = originals.map(({ path }) => languageOf(path)?.projectOf(dirname(path)));
  if (new Set(projects).size > 1) {
    throw new ProblemError(
      unsafeEdit,
      'The copies are in different projects, so a merge would make one depend on another.',
      'Give the members of one project, each as FILE:LINE.',
    );
  }
  return merging.merge(originals, project, name);
}

async function toolsFor(workspace: Workspace, originals: Original[]) {
  const [language, other] = new Set(originals.map(({ path }) => languageOf(path)));
  if (!language?.merging || other)
    throw new ProblemError(unsafeEdit, 'The copies are in different languages.', 'Give copies in one language.');
  const { linking, moduleName } = await language.loadSyntax();
  const files = { root: workspace.root, overlay: workspace.unsaved, read: (path: string) => workspace.read(path) };
  return { merging: language.merging, project: { files, linking, moduleName } satisfies Project };
}

async function judge(
  report: CloneEdit,
  workspace: Workspace,
  { texts, summary, notes }: Rewrite,
  options: EditOptions,
): Promise<CloneEdit> {
  const files = [...texts].map(([path, text]) => ({
    path,
    text,
    old: workspace.read(path) ?? '',
    file: workspace.relative(path),
  }));
  options.onProgress?.('Comparing the edited code with the code as it is');
  const comparison = await options.compare(
    Object.fromEntries(texts),
    Object.fromEntries(files.map(({ path, old }) => [path, old])),
  );
  const judged = { ...report, summary, notes, comparison, verdict: comparison.verdict };
  const failed = comparison.files.find(({ problem }) => problem);
  const problem = failed?.problem ?? comparison.problem;
  if (problem && failed?.state !== 'rejected') return { ...judged, verdict: undefined, problem };
  const differing =
    report.action === 'merge' ? comparison.functions.find(({ verdict }) => verdict === 'changed') : undefined;
  if (problem || differing) {
    const cause = differing
      ? `After the merge, ${differing.name} would behave differently: ${differing.reason}.`
      : `The edited code would not compile. ${problem?.cause}`;
    return {
      ...judged,
      outcome: 'refused',
      problem: { code: unsafeEdit, cause, cure: 'Leave the copies as they are, or edit them by hand.' },
    };
  }
  return {
    ...judged,
    outcome: 'offered',
    diff: files.map(({ file, old, text }) => unifiedDiff(file, old, text)).join(''),
    edits: files.map(({ file, old, text }) => editBetween(file, old, text)),
  };
}
