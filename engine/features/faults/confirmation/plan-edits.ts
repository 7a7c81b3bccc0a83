import type { Mutation } from '../../../languages/language';
import type { LineEdit } from '../../../reports/common';
import type { Fix } from '../../../reports/explain';
import { isTooLong } from '../../../workspace/limits';
import { editBetween } from '../../../workspace/line-edits';
import type { Lab } from '../evidence/lab';
import type { Lead } from '../evidence/leads';
import { valueEdits } from './value-edits';

export interface Proposal {
  lead: Lead;
  source: Fix['source'];
  description: string;
  /** Made on demand, since most proposals are never reached. */
  edit(): LineEdit;
  /** How often an edit of its kind is the true fix. */
  likelihood: number;
}

export interface PlannedEdit extends Proposal {
  line: number;
  priority: number;
}

const leadsMutated = 5;
/** An edit that passes in a function this unlikely more often hides the fault than mends it. */
const leastProbability = 0.02;
/** Below 1, so that a runner-up's likely edits come before the leader's far-fetched ones. */
const rankingTrust = 0.3;
const editsOfValue = 6;

/** The small edits worth trying, the likeliest first. `known` are the literals of the failing test. */
export function planEdits(lab: Lab, leads: Lead[], values: Lead[], known: string[]): PlannedEdit[] {
  const likely = leads
    .slice(0, leadsMutated)
    .filter(({ probability }, place) => place < 2 || probability >= leastProbability);
  const byPriority = (a: PlannedEdit, b: PlannedEdit) => b.priority - a.priority;
  const mending = (lead: Lead) => editsOf(lab, lead, known).filter(({ likelihood }) => likelihood > 0);
  return [
    ...likely.flatMap(mending),
    ...values.flatMap((lead) => mending(lead).sort(byPriority).slice(0, editsOfValue)),
  ].sort(byPriority);
}

export function editsOf(lab: Lab, lead: Lead, known: string[]): PlannedEdit[] {
  const { unit, readBy } = lead;
  const { path, location } = unit;
  const text = lab.workspace.read(path) ?? '';
  const firstOffset = text.split('\n', location.startLine - 1).reduce((sum, line) => sum + line.length + 1, 0);
  if (isTooLong(location) || (lead.lines.size === 0 && !unit.topLevel)) return [];
  const firstLineRun = Math.min(...lead.lines.keys());
  const mutations: Mutation[] =
    unit.topLevel && lead.lines.size === 0
      ? valueEdits(unit, firstOffset, known)
      : lab.syntax.mutations(text, location);
  // A value is as suspect as the line that reads it.
  const chance = (readBy?.reader.probability ?? lead.probability) || 1;
  return mutations.flatMap(({ start, end, text: replacement, description, likelihood }) => {
    const line = location.startLine + text.slice(firstOffset, start).split('\n').length - 1;
    // Weakening a check makes any test pass.
    if (/\bassert/i.test(lab.functions.textAt(path, line))) return [];
    // A line that did not run cannot matter, but a default value above the body can.
    if (!unit.topLevel && !lead.lines.has(line) && line >= firstLineRun) return [];
    const edit = () => editBetween(location.file, text, text.slice(0, start) + replacement + text.slice(end));
    const suspicion = readBy ? lineSuspicion(readBy.reader, readBy.line) : lineSuspicion(lead, line);
    const priority = chance ** rankingTrust * likelihood * suspicion;
    return { lead, source: 'mutation', description, edit, likelihood, line, priority };
  });
}

/** From 0 to 1, within one function: high for lines that were changed, that raised, or that passing tests avoid. */
export function lineSuspicion({ lines, passed, hunks, reach, signals }: Lead, line: number): number {
  const avoided = 1 - (lines.get(line)?.passed ?? passed.length) / (passed.length + 1);
  const changed = hunks.some(({ startLine, endLine }) => startLine <= line && line <= endLine);
  const marks = [changed, signals.stack?.line === line, reach?.newLines.includes(line)].filter(Boolean).length;
  return (1 + 2 * avoided + marks) / 6;
}
