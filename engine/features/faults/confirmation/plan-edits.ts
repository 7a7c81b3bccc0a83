import type { Mutation } from '../../../languages/language';
import { brief, telltale } from '../../../languages/mutation-kit';
import type { LineEdit } from '../../../reports/common';
import type { Fix } from '../../../reports/explain';
import { isTooLong } from '../../../workspace/limits';
import { editBetween } from '../../../workspace/line-edits';
import { Flows } from '../chain/flows';
import type { GatheredEvidence } from '../evidence/gathered-evidence';
import { offsetOfLine, onLinesRun, type PlacedMutation } from '../evidence/lines-run';
import { ProjectWords } from '../evidence/project-words';
import type { RankedSuspect } from '../evidence/rank-suspects';
import type { TestProject } from '../evidence/test-project';
import { asFailingTest } from '../evidence/trail';
import { borrowedEdits } from './borrowed-edits';
import { Siblings } from './sibling-edits';
import { valueEdits } from './value-edits';
import { RecordedRun } from './weigh-by-record';

export interface Proposal {
  suspect: RankedSuspect;
  source: Fix['source'];
  description: string;
  /** Made on demand, since most proposals are never reached. */
  edit(): LineEdit;
  /** How often an edit of its kind is the true fix. */
  likelihood: number;
  /** It adds or renames something, which could often be done in another function just as well. */
  onlyMends?: boolean;
  /** It gives a constant another number, and some number fits almost any one test. */
  isFitted?: boolean;
}

export interface PlannedEdit extends Proposal {
  line: number;
  priority: number;
  /** The same for edits that give the same text. */
  key: string;
  /** It is tried for as long as the whole budget lasts, however unlikely it is. */
  isOwed?: boolean;
  /** For an edit that gives a constant or a setting another number. */
  number?: { from: number; to: number; editWith(value: number): PlannedEdit };
}

/** What the failing test and its run tell of the edits that might mend it. */
interface Clues {
  /** The literals of the test. */
  known: string[];
  message: string;
  siblings: Siblings;
  run: RecordedRun;
  flows: Flows;
}

const suspectsMutated = 20;
/** An edit that passes in a function this unlikely more often hides the fault than mends it. */
const leastProbability = 0.005;
/** Below 1, so that a runner-up's likely edits come before the leader's far-fetched ones. */
const rankingTrust = 0.4;
/** A function has one chance of being at fault, however many edits it has, so each counts for less than the one before. */
const crowding = 0.15;
const rareShare = 0.25;
const editsOfValue = 6;
/** One edit of a number shows what it should be, so each of the likeliest values gets one. */
const valuesOwed = 3;
/** One variable on both sides, as in `a - a` or `between(a, a)`, only blunts the code. */
const twice = /(?<![\w.])([a-z_][\w.]*) *(?:,|-|[<>]=?|[=!]==?) *\1(?![\w.([])/i;

/** The small edits worth trying, the likeliest first. */
export function planEdits(project: TestProject, evidence: GatheredEvidence, suspects: RankedSuspect[]): PlannedEdit[] {
  const [primary] = evidence.failing;
  if (!primary) return [];
  const test = asFailingTest(project, evidence, primary);
  const known = project.syntax.literals(test.source.replace(/^[ \t]+/gm, ''));
  const isValue = ({ unit, lines }: RankedSuspect) => unit.topLevel && lines.size === 0;
  const likely = suspects
    .filter((suspect) => !isValue(suspect))
    .slice(0, suspectsMutated)
    .filter(({ probability }, place) => place < 2 || probability >= leastProbability);
  const words = new ProjectWords(
    project,
    likely.map(({ unit }) => unit.path),
  );
  const siblings = new Siblings(project, words, [...evidence.slices.values()], `${test.name} ${test.source}`);
  const { message } = primary.failure;
  const run = new RecordedRun(evidence.slices.get(primary), known, message);
  const clues = { known, message, siblings, run, flows: new Flows(project) };
  const byPriority = (a: PlannedEdit, b: PlannedEdit) => b.priority - a.priority;
  const mending = (suspect: RankedSuspect) =>
    editsOf(project, suspect, clues)
      .filter(({ likelihood }) => likelihood > 0)
      .sort(byPriority)
      .map((edit, place) => ({ ...edit, priority: edit.priority / (1 + crowding * place) }));
  const planned = [
    ...likely.flatMap(mending),
    ...suspects.filter(isValue).flatMap((suspect, place) =>
      mending(suspect)
        .slice(0, editsOfValue)
        .map((edit, index) => ({
          ...edit,
          isOwed: index === 0 && ((place < valuesOwed && suspect.isFollowed) || edit.likelihood > 1),
        })),
    ),
  ].sort(byPriority);
  // Two rules, or a function and one inside it, may come to the same edit.
  const seen = new Set<string>();
  return planned.filter(({ key }) => !seen.has(key) && seen.add(key));
}

export function editsOf(project: TestProject, suspect: RankedSuspect, clues?: Clues): PlannedEdit[] {
  const { unit, readBy } = suspect;
  const { path, location } = unit;
  const text = project.workspace.read(path) ?? '';
  const firstOffset = offsetOfLine(text, location.startLine);
  if (isTooLong(location) || (suspect.lines.size === 0 && !unit.topLevel)) return [];
  // An edit quotes its whole line, and a line of several settings, or an address, may hold a password.
  if (!project.functions.isCode(path) && unit.source.split(/[=:]/).length > 2) return [];
  const isValue = unit.topLevel && suspect.lines.size === 0;
  const ofCode = project.functions.isCode(path) ? project.syntax.mutations(text, location) : [];
  const mutations = isValue
    ? [
        ...valueEdits(unit, firstOffset, clues?.known ?? [], clues?.message ?? ''),
        ...ofCode.filter(({ isSubtle }) => isSubtle),
      ]
    : [
        ...mendsOf(suspect, text),
        ...ofCode.map((edit) => withUnread(suspect, edit)),
        ...(clues ? [...clues.siblings.editsOf(unit, firstOffset), ...borrowedEdits(clues.flows, unit, text)] : []),
      ];
  // A value is about as suspect as the function that reads it.
  const chance = Math.sqrt(suspect.probability * (readBy?.reader.probability ?? suspect.probability)) || 1;
  const plan = (mutation: PlacedMutation): PlannedEdit[] => {
    const { start, end, text: replacement, description, likelihood, line, onlyMends } = mutation;
    // That passing tests run a line says nothing against a slip that is plain to see there.
    const isSubtle = mutation.isSubtle || isValue || likelihood >= telltale;
    // Weakening a check makes any test pass.
    if (/\bassert/i.test(project.functions.textAt(path, line))) return [];
    const lineStart = text.lastIndexOf('\n', start) + 1;
    const around = (middle: string) => text.slice(lineStart, start) + middle + text.slice(end, end + 80).split('\n')[0];
    if (twice.test(around(replacement)) && !twice.test(around(text.slice(start, end)))) return [];
    const edit = () => editBetween(location.file, text, text.slice(0, start) + replacement + text.slice(end));
    const suspicion = readBy ? lineSuspicion(readBy.reader, readBy.line) : lineSuspicion(suspect, line);
    const fit = (mutation.isRare ? rareShare : 1) * (clues?.run.weightOf(path, mutation) ?? 1);
    const unnoticed = isSubtle ? 1 : chanceUnnoticed(suspect, line);
    const priority = chance ** rankingTrust * likelihood * Math.sqrt(suspicion) * unnoticed * fit;
    const written = text.slice(start, end);
    const [from = Number.NaN, to = Number.NaN] = [written, replacement].map((each) =>
      Number(each.replaceAll('_', '') || 'x'),
    );
    const editWith = (value: number) => {
      const spelt = written.includes('.') && Number.isInteger(value) ? value.toFixed(1) : String(value);
      const solved = { ...mutation, text: spelt, description: `Change \`${written}\` to \`${spelt}\``, likelihood: 1 };
      return { ...(plan(solved)[0] as PlannedEdit), number: undefined, isOwed: true };
    };
    // In a function, a number that is made to fit would hide any other fault there.
    const number = unit.topLevel && Number.isFinite(from + to) ? { from, to, editWith } : undefined;
    const key = `${path} ${start} ${end} ${replacement}`;
    return [
      {
        suspect,
        source: 'mutation',
        description,
        edit,
        likelihood,
        onlyMends,
        isFitted: number !== undefined,
        line,
        priority,
        number,
        key,
      },
    ];
  };
  return onLinesRun(project, suspect, mutations).flatMap(plan);
}

/** Roughly the chance that the slip which an edit mends would have got past the passing tests that run its line. */
function chanceUnnoticed({ lines, passed, failed }: RankedSuspect, line: number): number {
  const counts = lines.get(line) ?? { passed: passed.length, failed: failed.length };
  return (1 + counts.passed / Math.max(1, counts.failed)) ** -0.5;
}

/** A variable that is never read was most likely meant to stand where another does. */
function withUnread({ slips = [] }: RankedSuspect, edit: Mutation): Mutation {
  const isUnread = slips.some(({ kind, text }) => kind === 'unread' && text.includes(`\`${edit.text}\``));
  return isUnread ? { ...edit, likelihood: Math.max(1, edit.likelihood) } : edit;
}

function mendsOf({ slips = [] }: RankedSuspect, text: string): Mutation[] {
  return slips.flatMap(({ kind, line, mend }) => {
    const lineStart = offsetOfLine(text, line);
    // A key may also be the name of the variable that gets its value.
    const row = text.slice(lineStart).split('\n', 1)[0] ?? '';
    const asKey = ['"', "'", '.'].map((mark) => row.indexOf(mark + mend?.from)).find((index) => index >= 0);
    const start = !mend
      ? -1
      : kind === 'misspelt' && asKey !== undefined
        ? lineStart + asKey + 1
        : text.indexOf(mend.from, lineStart);
    if (!mend || start < 0) return [];
    const description = `Change ${brief(mend.from)} to ${brief(mend.to)}`;
    return { start, end: start + mend.from.length, text: mend.to, likelihood: telltale, description };
  });
}

/** From 0 to 1, within one function: high for lines that were changed, that raised, that the failure depends on, or that passing tests avoid. */
export function lineSuspicion({ lines, passed, hunks, reach, signals, inSlice }: RankedSuspect, line: number): number {
  const avoided = 1 - (lines.get(line)?.passed ?? passed.length) / (passed.length + 1);
  const changed = hunks.some(({ startLine, endLine }) => startLine <= line && line <= endLine);
  const marks = [
    changed,
    signals.stack?.line === line,
    reach?.newLines.includes(line),
    inSlice?.lines.has(line),
  ].filter(Boolean).length;
  return (1 + 2 * avoided + marks) / 7;
}
