import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import type { Overlay } from '../../../experiments/checks/test-rig';
import { committedTexts } from '../../../workspace/committed-texts';
import { type Hunk, hunksBetween, undoHunks } from '../../../workspace/line-edits';
import type { Unit } from '../evidence/function-index';
import type { GatheredEvidence } from '../evidence/gathered-evidence';
import type { TestProject } from '../evidence/test-project';

/** One difference between an earlier version and the present one, placed in the present text. */
export interface Change {
  path: string;
  hunk: Hunk;
  /** What it lies in. None for a file that has since been deleted. */
  units: Unit[];
}

/** Whether tests can be run with another text of a file. Those of the environment are read before any overlay. */
export const canGoBack = (project: TestProject, path: string): boolean =>
  project.workspace.owns(path) && project.testing.canOverlay(path) && !basename(path).startsWith('.env');

/** What has changed since a commit, in any file. The tests themselves stay as they are now, so theirs are left out. */
export async function changesSince(
  project: TestProject,
  evidence: GatheredEvidence,
  commit: string,
): Promise<Change[]> {
  const { workspace, functions } = project;
  const wanted = (path: string) => canGoBack(project, path);
  const { texts } = await committedTexts(workspace, wanted, project.signal, { ref: commit, withDeleted: true });
  const tests = [...evidence.tests.values()].flatMap(({ definition }) => definition ?? []);
  const testFiles = new Set(evidence.all.map((result) => evidence.fileOf(result)));
  return [...texts].flatMap(([path, earlier]): Change[] => {
    const text = workspace.read(path);
    if (earlier.includes('\0') || functions.refusalOf(path)) return [];
    if (text === undefined)
      return [{ path, units: [], hunk: { startLine: 1, endLine: 1, length: 1, earlierLines: earlier.split('\n') } }];
    if (project.holdsTests(path) && !testFiles.has(path)) return [];
    const own = new Set(tests.flatMap(({ file, line }) => (file === path && functions.functionAt(file, line)) || []));
    const isInTest = ({ startLine, endLine }: Hunk) =>
      [...own].some(({ location }) => startLine <= location.endLine && endLine >= location.startLine);
    return hunksBetween(earlier, text)
      .flatMap(lineByLine)
      .filter((hunk) => !isInTest(hunk))
      .map((hunk) => ({ path, hunk, units: unitsOf(project, path, hunk) }));
  });
}

/** Neighbouring lines that were each rewritten, as in a table or a list of constants, are separate changes. */
function lineByLine(hunk: Hunk): Hunk[] {
  if (hunk.length !== hunk.earlierLines.length) return [hunk];
  return hunk.earlierLines.map((line, at) => ({
    startLine: hunk.startLine + at,
    endLine: hunk.startLine + at,
    length: 1,
    earlierLines: [line],
  }));
}

const longestPlaced = 200;

function unitsOf({ functions }: TestProject, path: string, { startLine, length }: Hunk): Unit[] {
  const holdsCode = (line: number) => !/^\s*($|#|\/\/|\/?\*)/.test(functions.textAt(path, line));
  // What was deleted after a gap, such as a decorator, belonged to what follows.
  const first = Math.max(1, startLine);
  const lines = Array.from({ length: Math.min(length || 3, longestPlaced) }, (_, at) => first + at).filter(holdsCode);
  const placed = length === 0 || !functions.isCode(path) ? lines.slice(0, 1) : lines;
  return [...new Set((placed.length > 0 ? placed : [first]).map((line) => functions.unitAt(path, line)))];
}

/** The project with these changes taken back. */
export function undone({ workspace }: TestProject, changes: Change[]): Overlay {
  const paths = new Set(changes.map(({ path }) => path));
  const hunksIn = (path: string) => changes.flatMap((change) => (change.path === path ? change.hunk : []));
  return new Map([...paths].map((path) => [path, undoHunks(workspace.read(path) ?? '', hunksIn(path))]));
}

/** The changes that a newer test is likely to need: its fixtures, and definitions that were added whole. */
export function isNeededByNewerTest(project: TestProject, { path, hunk, units }: Change): boolean {
  if (project.supportsTests(path) || project.holdsTests(path)) return true;
  const isWhole = ({ location }: Unit) => hunk.startLine <= location.startLine && location.endLine <= hunk.endLine;
  return existsSync(path) && hunk.earlierLines.length === 0 && project.functions.isCode(path) && units.every(isWhole);
}

/** The same for a change in the differences from any two commits. */
export const keyOf = ({ path, hunk }: Change): string => JSON.stringify([path, hunk]);
