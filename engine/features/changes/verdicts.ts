import { describeWitness } from '../../experiments/checks/describe-witness';
import { endingOf, unchanged } from '../../experiments/checks/differences';
import type { Difference, FunctionVerdict, Verdict } from '../../reports/check';
import { clip } from '../../reports/clip';
import { placeOfDifference } from '../../reports/witness-wording';
import type { Evidence } from './compare-function';
import type { EditedFunction } from './find-edits';

export type Judgement = Omit<FunctionVerdict, 'name' | 'location'>;
type Runs = Extract<Evidence, { kind: 'ran' }>;

const longestPart = 80;

export const worstOf = (verdicts: Verdict[]): Verdict =>
  (['changed', 'inconclusive'] as const).find((each) => verdicts.includes(each)) ?? 'preserved';

export const withoutRuns = (verdict: Verdict, reason: string): Judgement => ({
  verdict,
  reason,
  runs: 0,
  changedLines: [],
  reachedLines: [],
});

export function verdictOn(edited: EditedFunction, evidence: Evidence): Judgement {
  if (evidence.kind === 'not-run') return withoutRuns('inconclusive', evidence.reason);
  const { runs, witness, setAside } = evidence;
  const counts = { runs, changedLines: evidence.lines[1], reachedLines: evidence.reachedLines[1] };
  if (witness) {
    const isOwn = (line: number) => edited.new.startLine <= line && line <= edited.new.endLine;
    const line = [...counts.reachedLines, ...counts.changedLines].find(isOwn) ?? edited.new.steps[0]?.line;
    const reason = sentenceOn(witness.difference);
    return { verdict: 'changed', reason, ...counts, witness: describeWitness(witness, evidence.parameters), line };
  }
  const doubt = doubtAbout(edited, evidence);
  if (doubt && evidence.compilesAlike) {
    return { verdict: 'preserved', reason: 'it compiles to the same code, apart from local names', ...counts };
  }
  if (doubt) return { verdict: 'inconclusive', reason: doubt, ...counts };
  const aside = setAside > 0 ? ` (${setAside} set aside, as unfit inputs or unconfirmed)` : '';
  return {
    verdict: 'preserved',
    reason: `likely preserved: no difference in ${counted(runs, 'run')}${aside}`,
    ...counts,
  };
}

function doubtAbout(edited: EditedFunction, evidence: Runs): string | undefined {
  const { lines, reachedLines, furthestUnfit, runs } = evidence;
  if (evidence.isUnstable) return 'it behaves differently from one run to the next, even with the same inputs';
  const stopped = furthestUnfit?.new.observation;
  const refusal = stopped?.exception?.type === 'Unconstructed' ? `: ${stopped.exception.message}` : '';
  const example =
    stopped?.line && !refusal ? `; the furthest got to line ${stopped.line}, where it ${endingOf(stopped)}` : refusal;
  if (!evidence.hasFitted && stopped?.outcome === 'completed') return `it ${endingOf(stopped)}`;
  if (!evidence.hasFitted && stopped?.outcome === 'crashed') return `no run got to its end, as ${stopped.detail}`;
  if (!evidence.hasFitted && evidence.unobserved) return evidence.unobserved;
  if (!evidence.hasFitted) return `none of ${counted(runs, 'run')} had inputs that it could work with${example}`;
  const late = evidence.wasCutShort ? ' before time ran out' : '';
  const missed = lines[1].filter((line) => !reachedLines[1].includes(line));
  if (missed.length > 0 && missed.every((line) => evidence.visitedLines.includes(line))) {
    return `every run that reached changed ${listed(missed)} then failed in both versions${example}`;
  }
  const wasBlocked = missed.some((line) => evidence.visitedLines.includes(line) || (stopped?.line ?? line) < line);
  if (missed.length > 0) return `no run reached changed ${listed(missed)}${late}${wasBlocked ? example : ''}`;
  const lost = lines[0].filter((line) => edited.deletedLines.includes(line) && !reachedLines[0].includes(line));
  if (lost.length > 0) return `no run reached the code that was removed, at ${listed(lost)} of the baseline${late}`;
  const [part] = evidence.undecided;
  if (part) {
    const place = `line ${part.line}${part.side === 0 ? ' of the baseline' : ''}`;
    return `in no run did \`${clip(part.text, longestPart)}\`, at ${place}, decide the branch by being ${part.value}`;
  }
  if (evidence.unobserved) return evidence.unobserved;
  if (evidence.foundRows === false) return 'in no run did its queries find a row';
  if (edited.isRedecorated && !evidence.seesDecorators) {
    const word = (edited.old.decorators || edited.new.decorators).startsWith('@') ? 'annotations' : 'decorators';
    return `its ${word} changed, and no call showed what they are for`;
  }
  return edited.doubt;
}

export const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;
const listed = (lines: number[]) =>
  `line${lines.length > 1 ? 's' : ''} ${lines.slice(0, 8).join(', ')}${lines.length > 8 ? ' and more' : ''}`;

export function sentenceOn({ aspect, path, ...sides }: Difference): string {
  const place = placeOfDifference(sides.old, sides.new);
  const isEnding = aspect === 'exception' || aspect === 'termination';
  const texts = isEnding
    ? [sides.old, sides.new]
    : [place.old, place.new].map((own) => place.before + own + place.after);
  const [old, now] = texts.map((text) => text.replace(/\s*\n\s*/g, ' '));
  if (now === unchanged) return `the old version sets ${path} to ${old}, and the new one leaves it alone`;
  if (old === unchanged) return `the old version leaves ${path} alone, and the new one sets it to ${now}`;
  return isEnding ? `the old version ${old}, and the new one ${now}` : `${path} was ${old}, and is now ${now}`;
}
