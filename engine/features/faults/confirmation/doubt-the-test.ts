import { type FailedResult, nowPasses, secondsFor } from '../../../experiments/checks/test-results';
import { undoHunks } from '../../../workspace/line-edits';
import { ownName, type Unit } from '../evidence/function-index';
import type { GatheredEvidence } from '../evidence/gathered-evidence';
import type { TestProject } from '../evidence/test-project';
import { locateTest } from '../evidence/trail';
import type { Experiments } from './experiments';

/** Direct evidence that the test is at fault rather than the code, if there is any. */
export async function doubtTheTest(
  project: TestProject,
  evidence: GatheredEvidence,
  experiments: Experiments,
): Promise<string | undefined> {
  const [failed] = evidence.failing;
  if (!failed || evidence.flaky || [...experiments.tallies.values()].some(({ regression }) => regression))
    return undefined;
  return (
    ownMistake(project, evidence, failed) ??
    (await changedTest(project, evidence, failed, experiments)) ??
    contradiction(project, evidence, failed)
  );
}

function ownMistake(project: TestProject, evidence: GatheredEvidence, failed: FailedResult): string | undefined {
  const { unit, line } = locateTest(project, evidence, failed);
  const { stack, type, message, testFault } = failed.failure;
  const raisedThere = unit && stack.at(-1)?.file === unit.path && stack.at(-1)?.line === line;
  const unknownName = /^(NameError|UnboundLocalError|ReferenceError)$/.test(type);
  return raisedThere && unknownName ? `Its own line ${line} raises ${type}: ${message}.` : testFault;
}

async function changedTest(
  project: TestProject,
  evidence: GatheredEvidence,
  failed: FailedResult,
  experiments: Experiments,
): Promise<string | undefined> {
  const { unit } = locateTest(project, evidence, failed);
  if (!unit) return undefined;
  const { startLine, endLine } = unit.location;
  // Lines that were only added state a new expectation, and taking them out shows nothing.
  const hunks = evidence.changes
    .get(unit.path)
    ?.hunks.filter((hunk) => hunk.startLine >= startLine && hunk.endLine <= endLine && hunk.earlierLines.length > 0);
  if (!hunks?.[0] || !(await experiments.canJudge(failed))) return undefined;
  const overlay = new Map([[unit.path, undoHunks(project.workspace.read(unit.path) ?? '', hunks)]]);
  const { results, unloaded } = await experiments.rig.runInFull(
    overlay,
    [failed],
    secondsFor(failed, project.budgets.testSeconds),
  );
  if (unloaded.length > 0 || !nowPasses(failed, results)) return undefined;
  return `It passes when its own uncommitted change at line ${hunks[0].startLine} is undone. Either that change is wrong, or the code has yet to follow it.`;
}

/** A passing test that makes the same check of the same call after the same steps, with another expected value. */
function contradiction(project: TestProject, evidence: GatheredEvidence, failed: FailedResult): string | undefined {
  const { unit, statement } = locateTest(project, evidence, failed);
  if (!unit || !statement || failed.failure.kind !== 'assertion') return undefined;
  const check = project.functions.textAt(unit.path, statement.startLine, statement.endLine).trim();
  const calls = project.syntax.constantCalls(check);
  const squeezed = (code: string) => code.replace(/\s+/g, '').replaceAll('"', "'");
  const shapeOf = (code: string) => squeezed(code).replace(/'[^']*'|-?\b\d[\d.]*|\b(true|false)\b/gi, '_');
  const isRival = (line: string) =>
    shapeOf(line) === shapeOf(check) &&
    squeezed(line) !== squeezed(check) &&
    calls.every((call) => squeezed(line).includes(call));
  // Another suite, fixture or earlier step may be why the same call gives something else.
  const leadUpTo = ({ name, signature, source }: Unit, row: number) =>
    [name.slice(0, -ownName(name).length), signature.replace(/^[^(]*/, ''), ...source.split('\n').slice(1, row)]
      .map(squeezed)
      .join();
  if (calls.length === 0) return undefined;
  for (const { id, testId } of evidence.all.filter(({ status }) => status === 'passed')) {
    const { definition } = evidence.tests.get(testId) ?? {};
    const other = definition && project.functions.functionAt(definition.file, definition.line);
    const lines = !other || other === unit ? [] : other.source.split('\n');
    const at = lines.findIndex(isRival);
    if (other && at >= 0 && leadUpTo(other, at) === leadUpTo(unit, statement.startLine - unit.location.startLine))
      return `It expects \`${check}\`, but ${id} passes with \`${lines[at]?.trim()}\`.`;
  }
  return undefined;
}
