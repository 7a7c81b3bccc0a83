import type { FailedResult } from '../../experiments/checks/test-results';
import { languageOf } from '../../languages/languages';
import type { ChatModel } from '../../model/chat-model';
import { isOnShelf, shelfOf } from '../../model/source-tools';
import type { Investigation } from '../../reports/investigation';
import { refusalOfModelCode } from '../../secrets/model-code';
import { unifiedDiff } from '../../workspace/line-edits';
import { canonicalPath } from '../../workspace/paths';
import { evaluateForModel } from './confirmation/evaluate-for-model';
import type { Experiments } from './confirmation/experiments';
import { tryModelPatch } from './confirmation/try-model-patch';
import type { GatheredEvidence } from './evidence/gathered-evidence';
import type { RankedSuspect } from './evidence/rank-suspects';
import { recordValues } from './evidence/rerun';
import type { TestProject } from './evidence/test-project';
import { asFailingTest, locateTest } from './evidence/trail';
import type { EditVerdict, Findings, Inquiry } from './investigation/inquiry';
import { investigate } from './investigation/investigate';

export interface Consultation {
  project: TestProject;
  evidence: GatheredEvidence;
  failed: FailedResult;
  suspects: RankedSuspect[];
  experiments: Experiments;
}

/** Lets a language model investigate. It sees no ignored file. */
export async function consultModel(
  consultation: Consultation,
  model: ChatModel,
  onUpdate: (investigation: Investigation) => void,
): Promise<Findings | undefined> {
  const { project, evidence, failed, experiments } = consultation;
  const { workspace } = project;
  const sources = shelfOf(workspace, model);
  const isShown = (path: string) => isOnShelf(sources, workspace, path);
  const suspects = consultation.suspects.filter(({ unit }) => isShown(unit.path));
  if (suspects.length === 0 || !isShown(evidence.fileOf(failed))) {
    evidence.notes.add(`${model.name} was not asked, as the test or the code that it runs is in an ignored file.`);
    return undefined;
  }
  const description = `Apply the patch that ${model.name} wrote`;
  const pathOf = (file: string) => canonicalPath(file, workspace.cwd);
  const holdsSecret = async (text: string) => (await sources.screen(text)) !== text;

  /** An edit can turn a secret into something that is no longer known for one, and have the test fail with that. */
  async function tryCode(code: string, replaced: string, run: () => Promise<EditVerdict>): Promise<EditVerdict> {
    const refusal = refusalOfModelCode(code, replaced);
    if (refusal) return { status: 'invalid', detail: refusal };
    const verdict = await run();
    if (verdict.status !== 'still-fails') return verdict;
    const seen = `${failed.failure.message}\n${JSON.stringify([...evidence.calls.values()])}`;
    return (await holdsSecret(seen)) ? { status: 'still-fails', detail: 'The test still fails.' } : verdict;
  }

  const byId = new Map(suspects.map((suspect) => [suspect.candidate.id, suspect]));
  const inquiry: Inquiry = {
    test: asFailingTest(project, evidence, failed),
    failingLine: locateTest(project, evidence, failed).line,
    candidates: suspects.map(({ candidate }) => candidate),
    experiments: describeExperiments(experiments, isShown),
    sources,
    linesReached: ({ id }) => [...(byId.get(id)?.lines.keys() ?? [])].sort((a, b) => a - b),
    async recordedCalls({ id }) {
      const unit = byId.get(id)?.unit;
      if (unit && !evidence.calls.has(unit)) await recordValues(project, evidence, failed, [unit]);
      return (unit && evidence.calls.get(unit)) ?? [];
    },
    async recentDiff() {
      const reached = new Set([evidence.fileOf(failed), ...suspects.map(({ unit }) => unit.path)]);
      return [...evidence.changes]
        .filter(([path]) => reached.has(path))
        .map(([path, { committed }]) =>
          unifiedDiff(project.workspace.relative(path), committed, project.workspace.read(path) ?? ''),
        )
        .join('');
    },
    async tryEdit({ id }, edit) {
      const suspect = byId.get(id);
      if (!suspect) return { status: 'invalid', detail: 'The test did not reach that function.' };
      return tryCode(edit.after, edit.before, () =>
        experiments.tryEdit({ suspect, source: 'model', description, likelihood: 1, edit: () => edit }),
      );
    },
    tryPatch(texts) {
      const overlay = new Map(Object.entries(texts).map(([file, text]) => [pathOf(file), text]));
      const replaced = [...overlay.keys()].map((path) => workspace.read(path));
      return tryCode(Object.values(texts).join('\n'), replaced.join('\n'), () =>
        experiments.inTurn(() => tryModelPatch(consultation, overlay, description)),
      );
    },
    async evaluate(file, line, expression) {
      const path = pathOf(file);
      if (languageOf(path) !== project.language)
        return { ok: false, text: `${file} is no ${project.language.name} code.` };
      if (!(await experiments.canJudge(failed)))
        return { ok: false, text: experiments.obstacle ?? 'The test does not fail alone.' };
      const question = {
        syntax: project.syntax,
        path,
        text: workspace.read(path) ?? '',
        line,
        expression,
        test: failed,
      };
      return experiments.inTurn(() => evaluateForModel(experiments.rig, question, holdsSecret));
    },
  };
  const { modelRuns: runs, modelTokens: maxTokens } = project.budgets;
  return investigate(inquiry, { model, runs, maxTokens, signal: project.signal, onUpdate });
}

function describeExperiments({ tallies }: Experiments, isShown: (path: string) => boolean): string | undefined {
  const lines = [...tallies]
    .filter(([{ path }]) => isShown(path))
    .map(([{ name }, { tried, fix }]) =>
      fix ? `${name}: this edit makes the test pass.\n${fix.diff}` : `${name}: none of ${tried} small edits is a fix.`,
    );
  return lines.length > 0 ? `Edits that were tried already:\n${lines.join('\n')}` : undefined;
}
