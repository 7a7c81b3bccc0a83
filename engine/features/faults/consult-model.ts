import type { FailedResult } from '../../experiments/checks/test-results';
import type { ChatModel } from '../../model/chat-model';
import { shelfOf } from '../../model/source-tools';
import type { Investigation } from '../../reports/investigation';
import { unifiedDiff } from '../../workspace/line-edits';
import type { Experiments } from './confirmation/experiments';
import type { Dossier } from './evidence/dossier';
import type { Lab } from './evidence/lab';
import type { Lead } from './evidence/leads';
import { recordValues } from './evidence/rerun';
import { asFailingTest, locateTest } from './evidence/trail';
import type { Findings, Inquiry } from './investigation/inquiry';
import { investigate } from './investigation/investigate';

export interface Consultation {
  lab: Lab;
  dossier: Dossier;
  failed: FailedResult;
  leads: Lead[];
  experiments: Experiments;
}

/** Lets a language model investigate. It sees no ignored file. */
export function consultModel(
  { lab, dossier, failed, leads, experiments }: Consultation,
  model: ChatModel,
  onUpdate: (investigation: Investigation) => void,
): Promise<Findings> {
  const byId = new Map(leads.map((lead) => [lead.candidate.id, lead]));
  const inquiry: Inquiry = {
    test: asFailingTest(lab, dossier, failed),
    failingLine: locateTest(lab, dossier, failed).line,
    candidates: leads.map(({ candidate }) => candidate),
    experiments: describeExperiments(experiments),
    sources: shelfOf(lab.workspace, model),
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
      return experiments.tryEdit({
        lead,
        source: 'model',
        description: `Apply the patch that ${model.name} wrote`,
        edit: () => edit,
      });
    },
  };
  const { modelRuns: runs, modelTokens: maxTokens } = lab.budgets;
  return investigate(inquiry, { model, runs, maxTokens, signal: lab.signal, onUpdate });
}

function describeExperiments({ tallies }: Experiments): string | undefined {
  const lines = [...tallies].map(([{ name }, { tried, fix }]) =>
    fix ? `${name}: this edit makes the test pass.\n${fix.diff}` : `${name}: none of ${tried} small edits is a fix.`,
  );
  return lines.length > 0 ? `Edits that were tried already:\n${lines.join('\n')}` : undefined;
}
