import { endingOf, showLive } from '../../experiments/checks/compare-calls';
import { doubtAboutPrivate } from '../../experiments/checks/inner-state';
import type { Finding } from '../../experiments/checks/version-pair';
import type { RecordedFinding, RecordedResult } from '../../experiments/recorded/search-recorded';
import type { Choice } from '../../languages/observations';
import type { LiveCall, Variation } from '../../languages/recording';
import type { Side, Witness } from '../../reports/check';
import { clip } from '../../reports/clip';
import type { Evidence } from './compare-function';
import type { EditedFunction } from './find-edits';
import { counted, type Judgement, sentenceOn } from './verdicts';

const longestShown = 400;

/** Whether a witness needed anything but plain values. If not, the tests have no more to add. */
export const restsOnStandIns = ({ old, new: now }: Finding): boolean =>
  [old, now].some(({ observation }) => observation.choices.some(({ value }) => value.kind === 'object'));

/** Real values come before invented ones: a recorded witness stands, and recorded runs can settle a doubt. */
export function withRecorded(
  edited: EditedFunction,
  invented: { judgement: Judgement; evidence: Evidence },
  { finding, runs, triedLines, vouches, instances, hiddenPlace, brokenTest }: RecordedResult,
  names: string[],
): Judgement {
  const { judgement, evidence } = invented;
  const changedLines = evidence.kind === 'ran' ? judgement.changedLines : edited.lines[1];
  const reachedLines = changedLines.filter(
    (line) => triedLines.includes(line) || judgement.reachedLines.includes(line),
  );
  const counts = { runs: judgement.runs + runs, changedLines, reachedLines };
  if (finding) {
    const witness = describe(finding, edited.new.name, names);
    const isOwn = (line: number) => edited.new.startLine <= line && line <= edited.new.endLine;
    const line = edited.lines[1].find(isOwn) ?? edited.new.steps[0]?.line;
    return { verdict: 'changed', reason: sentenceOn(witness.difference), ...counts, witness, line };
  }
  if (hiddenPlace && judgement.verdict === 'preserved')
    return { verdict: 'inconclusive', reason: doubtAboutPrivate(hiddenPlace), ...counts };
  if (brokenTest && judgement.verdict === 'preserved') {
    const reason = `${brokenTest} now fails, and runs both this and another edited function`;
    return { verdict: 'inconclusive', reason, ...counts };
  }
  const isSameAround = !edited.isRedecorated && edited.old.steps[0]?.form === edited.new.steps[0]?.form;
  // One input is varied at a time, and only one that is wrong in two ways shows which check comes first.
  if (
    !vouches ||
    !isSameAround ||
    edited.movesExit ||
    edited.doubt ||
    judgement.verdict === 'preserved' ||
    !canBeOverruled(evidence, instances)
  ) {
    if (judgement.verdict === 'changed') return judgement;
    // Why the invented inputs failed is beside the point once real ones have worked.
    const wasUnfit = evidence.kind === 'ran' && !evidence.hasFitted && !evidence.unobserved && !evidence.isUnstable;
    const isOnTestsAlone = wasUnfit && judgement.verdict === 'inconclusive' && !edited.doubt;
    const onTests = `only the project's tests could run it, and ${counted(runs, 'run')} of theirs left the edit in doubt`;
    return { ...judgement, ...counts, reason: isOnTestsAlone ? onTests : judgement.reason };
  }
  const reason = `likely preserved: no difference in ${counted(runs, 'run')} on the real values of the project's tests`;
  return { verdict: 'preserved', reason, ...counts, runs };
}

/** A difference that only shows with a stand-in for an argument says nothing of the real thing that tests pass. */
function canBeOverruled(evidence: Evidence, instances: string[]): boolean {
  if (evidence.kind !== 'ran') return true;
  const { witness, parameters, isUnstable } = evidence;
  if (!witness) return !isUnstable;
  const { old, difference } = witness;
  // Nor does one that shows with a mapping or a list in the place of such a thing.
  const isContainer = ({ key, value }: Choice) => instances.includes(key) && /^(dict|list|tuple|set)$/.test(value.kind);
  if (old.observation.choices.some(isContainer) && restsOnStandIns(witness)) return true;
  const standIns = old.observation.choices.filter(
    ({ key, value }) => value.kind === 'object' && parameters.includes(key),
  );
  return standIns.some(({ key }) =>
    [difference.path, difference.old, difference.new].some((text) => isMadeFrom(text, key)),
  );
}

/** It spells out a use of the stand-in, as `df.copy()['qty']` does, where a real value would have given an answer. */
const isMadeFrom = (text: string, key: string) =>
  text.split(/[^\p{L}\d_$.([]+/u).some((word) => new RegExp(`(^|[([])${key.replace(/\W/g, '.')}[.[]`).test(word));

function describe(finding: RecordedFinding, own: string, names: string[]): Witness {
  const call = finding.kind === 'call' ? finding.old : finding.call;
  const inputs = (call?.inputs ?? []).map(([name, value]) => ({ name, value: clip(showLive(value), longestShown) }));
  const called = names[call?.watch ?? -1];
  const origin = {
    source: 'recorded' as const,
    assumes: [],
    recorded: {
      test: finding.test,
      function: called === own ? undefined : called,
      variation: finding.variation && call && describeVariation(finding.variation, call),
    },
  };
  if (finding.kind === 'call') {
    const { isHidden: _, ...difference } = finding.disagreement;
    return { ...origin, inputs, old: sideOf(finding.old), new: sideOf(finding.new), difference };
  }
  const { type, message = '' } = finding.failed.failure ?? {};
  const [old, now] = ['passes the test', `fails it with ${type}: ${clip(message.split('\n')[0] ?? '', longestShown)}`];
  return {
    ...origin,
    inputs,
    old: { outcome: 'completed', summary: old, output: '', calls: [] },
    new: { outcome: 'raised', summary: now, output: '', calls: [] },
    difference: { aspect: 'exception', path: 'ending', old, new: now },
  };
}

const sideOf = (call: LiveCall): Side => ({
  outcome: call.ending === 'unfinished' ? 'timed-out' : call.ending,
  summary: clip(endingOf(call), longestShown),
  output: '',
  calls: [],
});

function describeVariation({ input, path, change }: Variation, { inputs }: LiveCall): string {
  const steps = path.map((label) => (/^[\p{L}_$]/u.test(label) ? `.${label}` : `[${label}]`));
  const place = (inputs[input]?.[0] ?? '') + steps.join('');
  if (change.kind === 'set') return `${place} set to ${JSON.stringify(change.value)}`;
  return `${place} ${{ drop: 'left out', empty: 'emptied', next: 'set to another member' }[change.kind]}`;
}
