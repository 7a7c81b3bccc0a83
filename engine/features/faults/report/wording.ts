import { clip } from '../../../reports/clip';
import type { Fix, RecordedCall } from '../../../reports/explain';
import type { Tally } from '../confirmation/experiments';
import type { Regression } from '../history/regression';
import type { LooseEnd } from '../ranking/live-case';

export const count = (number: number, noun: string): string => `${number} ${noun}${number === 1 ? '' : 's'}`;

/** A test's name without its file. */
export const shortId = (id: string): string => id.replace(/^.*?::/s, '');

export function describeCall(name: string, { arguments: given, exit }: RecordedCall): string {
  const shown = given
    .filter((each) => !/^(self|cls|this)$/.test(each.name))
    .map((each) => `${each.name}=${clip(each.value, 40)}`);
  const ending = exit.kind === 'running' ? 'was still running' : `${exit.kind} \`${clip(exit.value, 100)}\``;
  return `\`${name}(${clip(shown.join(', '), 140)})\` ${ending} at line ${exit.line}.`;
}

export function describeLooseEnd({ kind, name }: LooseEnd): string {
  const code = `\`${clip(name.replace(/\s+/g, ' '), 60)}\``;
  return {
    unused: `Nothing uses ${code}, which its file declares, and this function may be meant to.`,
    dropped: `A call by its name passes ${code}, for which it has no parameter.`,
    unset: `The failing line needs the field ${code}, which nothing set. It sets that object's other fields.`,
  }[kind];
}

/** `named` says which test passes, for when several fail. */
function describeFix(
  { description, edit, testsFixed, neighboursPassed, neighboursUnchecked }: Fix,
  named: boolean,
): string {
  const one = named ? `${shortId(testsFixed[0] ?? '')} passes` : 'the test passes';
  const mended = testsFixed.length > 1 ? `${testsFixed.length} failing tests pass` : one;
  const others =
    neighboursPassed === 0
      ? ''
      : ` The ${neighboursPassed === 1 ? 'passing test that runs this code still passes' : `${neighboursPassed} passing tests that run this code still pass`}.`;
  const unchecked = neighboursUnchecked ? ` ${neighboursUnchecked} more could not run in containment.` : '';
  const place = /\bline \d/.test(description) ? '' : ` on line ${edit.location.startLine}`;
  return `${description}${place}, and ${mended}.${others}${unchecked}`;
}

export function describeRegression({ commit, isCommitted, passedAt }: Regression): string {
  if (commit) return `Commit ${commit.id.slice(0, 7)} ("${clip(commit.subject, 72)}") broke the test.`;
  return isCommitted
    ? `The test passes with the code of ${passedAt.slice(0, 7)}.`
    : 'An uncommitted change broke the test.';
}

/** What the experiments on a suspect showed. Undefined if there were none. */
export function describeTally(tally: Tally | undefined, named: boolean): string | undefined {
  if (!tally) return undefined;
  const { fix, doubt, regression } = tally;
  if (fix) return [describeFix(fix, named), doubt && `That does not confirm it. ${doubt}`].filter(Boolean).join(' ');
  if (regression) {
    const broke = regression.broke ? `, but ${shortId(regression.broke)} needs that change` : '';
    return `The test passes with ${count(regression.changes.length, 'hunk')} taken back${broke}.`;
  }
  if (tally.uncheckable) {
    return `${tally.uncheckable}, and the test passes. That confirms nothing, as the passing tests that run this code cannot run in containment.`;
  }
  const [tradeOff] = tally.tradeOffs;
  const tried = `${count(tally.tried, 'edit')} ${tally.tried === 1 ? 'was' : 'were'} tried`;
  if (tally.heldBack) return `${tried}, with no clear result. ${tally.heldBack}`;
  if (!tradeOff) return `${tried}, and none made the test pass.`;
  return `${tried}. ${tally.tradeOffs.length} made the test pass, but broke a passing one, such as ${shortId(tradeOff.broke)}.`;
}
