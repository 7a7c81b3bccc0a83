import type { CloneAuditReport, RankedMeasure } from './clone-audit';
import type { AgreedRun, CloneBehaviour } from './clone-behaviour';
import type { CloneEdit } from './clone-edits';
import type { ClonesReport, CloneType, CloneUnit, PassedOver, SegmentValue } from './clones';

// The terminal, the source and the side view say these in the same words.

export const typeWords: Record<CloneType, string> = {
  exact: 'exact copies',
  renamed: 'renamed copies',
  'near-miss': 'near-miss copies',
  semantic: 'the same job in other code',
};

export const unitWords: Record<CloneUnit, string> = { function: 'functions', block: 'blocks', class: 'classes' };

export const segmentValues = [2, 1, -1, -2] as const;

export const valueWords: Record<SegmentValue, string> = {
  2: 'core similarity',
  1: 'non-core similarity',
  [-1]: 'non-core difference',
  [-2]: 'core difference',
};

export const passedOverWords: Record<keyof PassedOver, string> = {
  generated: 'generated file',
  minified: 'minified file',
  binary: 'binary file',
  huge: 'huge file',
  unparsable: 'unparsable file',
  unreadable: 'unreadable file',
  links: 'link',
  damaged: 'unparsable function',
  trivial: 'trivial function',
};

export const behaviourWords: Record<CloneBehaviour['outcome'], string> = {
  different: 'No.',
  alike: 'Likely.',
  inconclusive: 'Inconclusive.',
  'not-covered': 'Unknown.',
  'not-run': 'Not run.',
};

export const signed = (value: number, digits = 0): string =>
  (value < 0 && Number(value.toFixed(digits)) ? '-' : '+') + Math.abs(value).toFixed(digits);

export const figure = (value: number | null, digits = 3): string =>
  value?.toFixed(digits).replace(/^-(?=[0.]+$)/, '') ?? '-';

export const measureMeanings = {
  alignment: 'True positives that flip without the similarities that people marked.',
  confounding: 'Decisions that rest on other code than the marked; lower is better.',
  ace: 'The fall in confidence without the marked code.',
};

const measureNames: Record<RankedMeasure, string> = {
  mcc: 'MCC',
  alignment: 'alignment',
  confounding: 'confounding',
  consistency: 'consistency',
  ace: 'causal effect',
};

export const rankingNote = ({ detectors, rankedBy }: CloneAuditReport): string =>
  detectors.length > 1 ? `Ranked by mean place on ${rankedBy.map((name) => measureNames[name]).join(', ')}.` : '';

export const auditNotices = ({ detectors, notices }: CloneAuditReport): string[] => [
  ...detectors.flatMap(({ name, unanswered }) =>
    unanswered > 0 ? [`${name} had no answer for ${unanswered} of the pairs, which are left out.`] : [],
  ),
  ...notices,
];

/** What became of an edit, in a few words. */
export function editHeadline({ action, outcome, verdict }: CloneEdit): string {
  if (outcome !== 'offered') return outcome === 'refused' ? 'No edit is offered' : 'Not run';
  if (verdict === 'changed') return 'Offered: it changes behaviour, as shown';
  if (verdict === 'preserved')
    return action === 'merge' ? 'Offered: behaviour is likely preserved' : 'Offered: no run showed a difference';
  return 'Offered, but the runs were inconclusive: review it and run your tests';
}

/** Whether it is worth asking for a merge. */
export const isMergeable = ({ unit, type }: { unit: CloneUnit; type: CloneType }): boolean =>
  unit !== 'class' && (type === 'exact' || type === 'renamed');

export const agreedLine = ({ inputs, ending }: AgreedRun): string =>
  `${inputs.map(({ name, value }) => `${name} = ${value}`).join(', ')}: each ${ending}`;

export const ranLine = ({ candidates, pairs, undecided }: NonNullable<ClonesReport['ran']>): string =>
  `Ran ${pairs} of ${candidates} likely pairs${undecided > 0 ? `, of which ${undecided} could not be told` : ''}. Agreement is no proof.`;
