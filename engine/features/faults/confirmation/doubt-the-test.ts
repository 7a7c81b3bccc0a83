import { type FailedResult, nowPasses, secondsFor } from '../../../experiments/checks/test-results';
import { undoHunks } from '../../../workspace/line-edits';
import type { Dossier } from '../evidence/dossier';
import type { Lab } from '../evidence/lab';
import type { Lead } from '../evidence/leads';
import { locateTest } from '../evidence/trail';
import type { Experiments } from './experiments';

/** The reason to think that the test is at fault rather than the code, if there is one. */
export async function doubtTheTest(
  lab: Lab,
  dossier: Dossier,
  leads: Lead[],
  experiments: Experiments,
): Promise<string | undefined> {
  const [failed] = dossier.failing;
  if (!failed || dossier.flaky || leads.some(({ unit }) => experiments.tallies.get(unit)?.fix?.source === 'undo'))
    return undefined;
  return (
    ownMistake(lab, dossier, failed) ??
    (await changedTest(lab, dossier, failed, experiments)) ??
    contradiction(lab, dossier, failed) ??
    outvoted(dossier, failed, leads, experiments)
  );
}

function ownMistake(lab: Lab, dossier: Dossier, failed: FailedResult): string | undefined {
  const { unit, line } = locateTest(lab, dossier, failed);
  const { stack, type, message, testFault } = failed.failure;
  const raisedThere = unit && stack.at(-1)?.file === unit.path && stack.at(-1)?.line === line;
  const unknownName = /^(NameError|UnboundLocalError|ReferenceError)$/.test(type);
  return raisedThere && unknownName ? `Its own line ${line} raises ${type}: ${message}.` : testFault;
}

async function changedTest(
  lab: Lab,
  dossier: Dossier,
  failed: FailedResult,
  experiments: Experiments,
): Promise<string | undefined> {
  const { unit } = locateTest(lab, dossier, failed);
  if (!unit) return undefined;
  const { startLine, endLine } = unit.location;
  // Lines that were only added state a new expectation, and taking them out shows nothing.
  const hunks = dossier.changes
    .get(unit.path)
    ?.hunks.filter((hunk) => hunk.startLine >= startLine && hunk.endLine <= endLine && hunk.earlierLines.length > 0);
  if (!hunks?.[0] || !(await experiments.canJudge(failed))) return undefined;
  const overlay = new Map([[unit.path, undoHunks(lab.workspace.read(unit.path) ?? '', hunks)]]);
  const { results, unloaded } = await experiments.rig.runInFull(
    overlay,
    [failed],
    secondsFor(failed, lab.budgets.testSeconds),
  );
  if (unloaded.length > 0 || !nowPasses(failed, results)) return undefined;
  return `It passes when its own uncommitted change at line ${hunks[0].startLine} is undone. Either that change is wrong, or the code has yet to follow it.`;
}

/** A passing test that makes the same check of the same call, with another expected value. */
function contradiction(lab: Lab, dossier: Dossier, failed: FailedResult): string | undefined {
  const { unit, statement } = locateTest(lab, dossier, failed);
  if (!unit || !statement || failed.failure.kind !== 'assertion') return undefined;
  const check = lab.functions.textAt(unit.path, statement.startLine, statement.endLine).trim();
  const calls = lab.syntax.constantCalls(check);
  const squeezed = (code: string) => code.replace(/\s+/g, '').replaceAll('"', "'");
  const shapeOf = (code: string) => squeezed(code).replace(/'[^']*'|-?\b\d[\d.]*|\b(true|false)\b/gi, '_');
  const isRival = (line: string) =>
    shapeOf(line) === shapeOf(check) &&
    squeezed(line) !== squeezed(check) &&
    calls.every((call) => squeezed(line).includes(call));
  if (calls.length === 0) return undefined;
  for (const { id, testId } of dossier.all.filter(({ status }) => status === 'passed')) {
    const { definition } = dossier.tests.get(testId) ?? {};
    const other = definition && lab.functions.functionAt(definition.file, definition.line);
    const rival = other === unit ? undefined : other?.source.split('\n').find(isRival);
    if (rival) return `It expects \`${check}\`, but ${id} passes with \`${rival.trim()}\`.`;
  }
  return undefined;
}

const leastWitnesses = 2;

/** Every way of pleasing the test upsets others, which take the same path through unchanged code and pass. */
function outvoted(dossier: Dossier, failed: FailedResult, leads: Lead[], experiments: Experiments): string | undefined {
  const tallies = [...experiments.tallies.values()];
  const [tradeOff] = tallies.flatMap(({ tradeOffs }) => tradeOffs);
  const alone = dossier.all.filter(({ status }) => status === 'failed').length === 1;
  if (
    !tradeOff ||
    !alone ||
    failed.failure.kind !== 'assertion' ||
    tallies.some(({ fix }) => fix) ||
    leads.some(({ hunks }) => hunks.length > 0)
  )
    return undefined;
  const pathOf = ({ reached }: { reached?: { file: string; lines: number[] }[] }) =>
    (reached ?? [])
      .flatMap(({ file, lines }) => lines.map((line) => `${file}:${line}`))
      .sort()
      .join();
  const path = pathOf(failed);
  const witnesses = leads[0]?.passed.filter((passed) => pathOf(passed) === path) ?? [];
  if (witnesses.length < leastWitnesses || !witnesses.some(({ id }) => id === tradeOff.broke)) return undefined;
  return (
    `${witnesses.length} passing tests run exactly the same lines, ` +
    `and each edit that made this one pass broke another, such as ${tradeOff.broke}. Check its expected value.`
  );
}
