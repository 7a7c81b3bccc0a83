import type { LineEdit } from '../../../reports/common';
import type { Fix } from '../../../reports/explain';
import { isTooLong } from '../../../workspace/limits';
import { editBetween, type Hunk, undoHunks } from '../../../workspace/line-edits';
import type { Lab } from '../evidence/lab';
import type { Lead } from '../evidence/leads';

export interface Proposal {
  lead: Lead;
  source: Fix['source'];
  description: string;
  /** Made on demand, since most proposals are never reached. */
  edit(): LineEdit;
}

const leadsMutated = 5;
/** An edit that passes in a function this unlikely more often hides the fault than mends it. */
const leastProbability = 0.02;
/** Below 1, so that a runner-up's likely edits come before the leader's far-fetched ones. */
const rankingTrust = 0.3;
const maxUndos = 12;

/** The edits worth trying, the likeliest first: taking back uncommitted changes, then small mutations. */
export function planEdits(lab: Lab, leads: Lead[]): Proposal[] {
  const undos = leads.flatMap((lead) => undosOf(lab, lead)).slice(0, maxUndos);
  const likely = leads
    .slice(0, leadsMutated)
    .filter(({ probability }, place) => place < 2 || probability >= leastProbability);
  const mutations = likely.flatMap((lead) => mutationsOf(lab, lead)).sort((a, b) => b.priority - a.priority);
  return [...undos, ...mutations];
}

function undosOf(lab: Lab, lead: Lead): Proposal[] {
  const { path, location } = lead.unit;
  const text = lab.workspace.read(path) ?? '';
  const undo = (hunks: Hunk[], description: string): Proposal => ({
    lead,
    source: 'undo',
    description,
    edit: () => editBetween(location.file, text, undoHunks(text, hunks)),
  });
  const each = lead.hunks.map((hunk) =>
    undo([hunk], `Undo the uncommitted change at line ${Math.max(1, hunk.startLine)}`),
  );
  return each.length > 1
    ? [...each, undo(lead.hunks, `Undo all ${each.length} uncommitted changes to ${lead.unit.name}`)]
    : each;
}

function mutationsOf(lab: Lab, lead: Lead): (Proposal & { priority: number })[] {
  const { path, location } = lead.unit;
  const text = lab.workspace.read(path) ?? '';
  const firstOffset = text.split('\n', location.startLine - 1).reduce((sum, line) => sum + line.length + 1, 0);
  if (isTooLong(location) || (lead.lines.size === 0 && !lead.unit.topLevel)) return [];
  const firstLineRun = Math.min(...lead.lines.keys());
  return lab.syntax.mutations(text, location).flatMap(({ start, end, text: replacement, description, likelihood }) => {
    const line = location.startLine + text.slice(firstOffset, start).split('\n').length - 1;
    // Weakening a check makes any test pass.
    if (/\bassert/i.test(lab.functions.textAt(path, line))) return [];
    // A line that did not run cannot matter, but a default value above the body can.
    if (!lead.unit.topLevel && !lead.lines.has(line) && line >= firstLineRun) return [];
    const edit = () => editBetween(location.file, text, text.slice(0, start) + replacement + text.slice(end));
    return [
      {
        lead,
        source: 'mutation' as const,
        description,
        edit,
        priority: lead.probability ** rankingTrust * likelihood * lineSuspicion(lead, line),
      },
    ];
  });
}

/** From 0 to 1, within one function: high for lines that were changed, that raised, or that passing tests avoid. */
export function lineSuspicion({ lines, passed, hunks, reach, signals }: Lead, line: number): number {
  const avoided = 1 - (lines.get(line)?.passed ?? passed.length) / (passed.length + 1);
  const changed = hunks.some(({ startLine, endLine }) => startLine <= line && line <= endLine);
  const marks = [changed, signals.stack?.line === line, reach?.newLines.includes(line)].filter(Boolean).length;
  return (1 + 2 * avoided + marks) / 6;
}
