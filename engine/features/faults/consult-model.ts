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
import type { Dossier } from './evidence/dossier';
import type { Lab } from './evidence/lab';
import type { Lead } from './evidence/leads';
import { recordValues } from './evidence/rerun';
import { asFailingTest, locateTest } from './evidence/trail';
import type { EditVerdict, Findings, Inquiry } from './investigation/inquiry';
import { investigate } from './investigation/investigate';

export interface Consultation {
  lab: Lab;
  dossier: Dossier;
  failed: FailedResult;
  leads: Lead[];
  experiments: Experiments;
}

/** Lets a language model investigate. It sees no ignored file. */
export async function consultModel(
  consultation: Consultation,
  model: ChatModel,
  onUpdate: (investigation: Investigation) => void,
): Promise<Findings | undefined> {
  const { lab, dossier, failed, experiments } = consultation;
  const { workspace } = lab;
  const sources = shelfOf(workspace, model);
  const isShown = (path: string) => isOnShelf(sources, workspace, path);
  const leads = consultation.leads.filter(({ unit }) => isShown(unit.path));
  if (leads.length === 0 || !isShown(dossier.fileOf(failed))) {
    dossier.notes.add(`${model.name} was not asked, as the test or the code that it runs is in an ignored file.`);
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
    const seen = `${failed.failure.message}\n${JSON.stringify([...dossier.calls.values()])}`;
    return (await holdsSecret(seen)) ? { status: 'still-fails', detail: 'The test still fails.' } : verdict;
  }

  const byId = new Map(leads.map((lead) => [lead.candidate.id, lead]));
  const inquiry: Inquiry = {
    test: asFailingTest(lab, dossier, failed),
    failingLine: locateTest(lab, dossier, failed).line,
    candidates: leads.map(({ candidate }) => candidate),
    experiments: describeExperiments(experiments, isShown),
    sources,
    linesReached: ({ id }) => [...(byId.get(id)?.lines.keys() ?? [])].sort((a, b) => a - b),
    async recordedCalls({ id }) {
      const unit = byId.get(id)?.unit;
      if (unit && !dossier.calls.has(unit)) await recordValues(lab, dossier, failed, [unit]);
      return (unit && dossier.calls.get(unit)) ?? [];
    },
    async recentDiff() {
      const reached = new Set([dossier.fileOf(failed), ...leads.map(({ unit }) => unit.path)]);
      return [...dossier.changes]
        .filter(([path]) => reached.has(path))
        .map(([path, { committed }]) =>
          unifiedDiff(lab.workspace.relative(path), committed, lab.workspace.read(path) ?? ''),
        )
        .join('');
    },
    async tryEdit({ id }, edit) {
      const lead = byId.get(id);
      if (!lead) return { status: 'invalid', detail: 'The test did not reach that function.' };
      return tryCode(edit.after, edit.before, () =>
        experiments.tryEdit({ lead, source: 'model', description, likelihood: 1, edit: () => edit }),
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
      if (languageOf(path) !== lab.language) return { ok: false, text: `${file} is no ${lab.language.name} code.` };
      if (!(await experiments.canJudge(failed)))
        return { ok: false, text: experiments.obstacle ?? 'The test does not fail alone.' };
      const question = { syntax: lab.syntax, path, text: workspace.read(path) ?? '', line, expression, test: failed };
      return experiments.inTurn(() => evaluateForModel(experiments.rig, question, holdsSecret));
    },
  };
  const { modelRuns: runs, modelTokens: maxTokens } = lab.budgets;
  return investigate(inquiry, { model, runs, maxTokens, signal: lab.signal, onUpdate });
}

function describeExperiments({ tallies }: Experiments, isShown: (path: string) => boolean): string | undefined {
  const lines = [...tallies]
    .filter(([{ path }]) => isShown(path))
    .map(([{ name }, { tried, fix }]) =>
      fix ? `${name}: this edit makes the test pass.\n${fix.diff}` : `${name}: none of ${tried} small edits is a fix.`,
    );
  return lines.length > 0 ? `Edits that were tried already:\n${lines.join('\n')}` : undefined;
}
