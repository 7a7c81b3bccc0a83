import type { CloneGroup, CloneMember, ClonesReport } from '../../../reports/clones';
import { linesOf } from '../../../workspace/line-edits';
import { ProblemError } from '../../../workspace/problem-error';
import type { CloneOptions, ClonesRequest } from '../clone-requests';
import { FunctionFinder } from '../labels/function-finder';
import { openWorkspace } from '../open-workspace';
import type { CodeFunction, Detector, FunctionPair, Judgement } from './detector';

const batchSize = 50;

/**
 * Lets another detector decide on what a scan found, since no model can be asked about every two functions. It is
 * asked about each member against its group's first, and what it rejects leaves the group.
 */
export async function rejudgeGroups(
  request: ClonesRequest,
  report: ClonesReport,
  detector: Detector,
  { signal, onProgress }: CloneOptions = {},
): Promise<ClonesReport> {
  if (report.problem) return report;
  const workspace = openWorkspace(request, request.paths?.[0]);
  const finder = new FunctionFinder(workspace);
  const functionOf = async (
    { unit, parts }: CloneGroup,
    { name, location }: CloneMember,
  ): Promise<CodeFunction | undefined> => {
    const { file, startLine, endLine } = location;
    const path = workspace.pathOf(location);
    if (unit === 'block') return { path, source: linesOf(workspace.read(path) ?? '', startLine, endLine) };
    if (unit === 'function') {
      return (await finder.functionsIn(path)).find((each) => each.name === name && each.startLine === startLine);
    }
    // Detectors know functions, so a class is judged by its first part.
    const [part] = parts ?? [];
    const own = part?.members.find((each) => each.location.file === file && each.name.startsWith(`${name}.`));
    return part && own && functionOf(part, own);
  };
  // A thousand exact copies are one question.
  const keyOf = ({ members: [first] }: CloneGroup, member: CloneMember) =>
    `${first?.fingerprint} ${member.fingerprint}`;
  const questions = new Map<string, FunctionPair>();
  for (const group of report.groups) {
    const [first, ...others] = group.members;
    for (const member of others.filter((each) => !questions.has(keyOf(group, each)))) {
      const [a, b] = [first && (await functionOf(group, first)), await functionOf(group, member)];
      if (a && b) questions.set(keyOf(group, member), { a, b });
    }
  }
  const answers = new Map<string, Judgement | undefined>();
  const named = { ...report, detector: { name: detector.name, origin: detector.origin } };
  try {
    for (const waiting = [...questions]; waiting.length > 0; ) {
      onProgress?.(`Asking ${detector.name} about the groups (${answers.size} of ${questions.size} pairs done)`);
      const batch = waiting.splice(0, batchSize);
      const judgements = await detector.judge(
        batch.map(([, pair]) => pair),
        signal,
      );
      for (const [at, [key]] of batch.entries()) answers.set(key, judgements[at]);
    }
  } catch (error) {
    if (!(error instanceof ProblemError)) throw error;
    return { ...named, outcome: 'not-run', problem: error.problem, groups: [], drifts: [] };
  }
  let unanswered = 0;
  const groups = report.groups.flatMap((group) => {
    const members = group.members.filter(
      (member, at) => at === 0 || answers.get(keyOf(group, member))?.clone !== false,
    );
    const scores = members.slice(1).flatMap((member) => answers.get(keyOf(group, member))?.score ?? []);
    unanswered += members.length - 1 - scores.length;
    const isWanted = members.length > 1 && (report.base === undefined || members.some(({ isNew }) => isNew));
    return isWanted ? [{ ...group, members, score: scores.length > 0 ? Math.min(...scores) : group.score }] : [];
  });
  const cause = `${detector.name} had no answer for ${unanswered} of the members, which stay in their groups.`;
  const warnings =
    unanswered > 0 ? [{ code: 'no-answers', cause, cure: 'Try them with `inquest clones explain`.' }] : [];
  return { ...named, groups, warnings: [...report.warnings, ...warnings] };
}
