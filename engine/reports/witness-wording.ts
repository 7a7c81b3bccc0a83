import type { Announcement, CheckedFile, CheckReport, FunctionVerdict, TriedInput, Witness } from './check';

/** Completes "From", for a witness whose inputs are real. */
export function originOf({ recorded, isGiven, model }: Witness): string {
  if (model) return `an input that the model ${model} wrote`;
  if (isGiven) return 'an input that was given';
  if (!recorded) return "the classes' own constructors and public methods";
  const call = recorded.function ? `a call of ${recorded.function} in ` : '';
  return `${call}${recorded.test}${recorded.variation ? `, with ${recorded.variation}` : ''}`;
}

export function inputLine({ call, outcome, old, new: now, reason }: TriedInput): string {
  if (outcome === 'same') return `${call}: no difference, as each version ${now}`;
  if (outcome === 'differs') return `${call}: differs, as ${reason}`;
  const ending = outcome === 'not-reached' && old ? ` (the old code ${old}, and the new ${now})` : '';
  return `${call}: shows nothing, as ${reason}${ending}`;
}

const mostUses = 3;

/** Completes "Uses", for a function that rests on edits in other files. */
export function usesOf({ uses = [] }: FunctionVerdict): string {
  const listed = uses.slice(0, mostUses).map(({ name, file }) => `${name}, edited in ${file}`);
  return [...listed, ...(uses.length > mostUses ? [`${uses.length - mostUses} more`] : [])].join('; ');
}

/** With its file, if that is not the one that was asked about. */
export const placedName = ({ name, location }: FunctionVerdict, asked: string | undefined): string =>
  location.file === asked ? name : `${name} in ${location.file}`;

const longestWhole = 60;
const context = 24;

/** Two texts around the place where they differ. What they share is cut short, if they are long. */
export function placeOfDifference(
  old: string,
  now: string,
): { before: string; old: string; new: string; after: string } {
  const shortest = Math.min(old.length, now.length);
  let [start, end] = [0, 0];
  while (start < shortest && old[start] === now[start]) start++;
  while (end < shortest - start && old.at(-1 - end) === now.at(-1 - end)) end++;
  // A part of a word or a number would mislead.
  while (start > 0 && /\w/.test(old[start - 1] ?? '')) start--;
  while (end > 0 && /\w/.test(old.at(-end) ?? '')) end--;
  const [before, after] = [old.slice(0, start), old.slice(old.length - end)];
  const isLong = Math.max(old.length, now.length) > longestWhole;
  return {
    before: isLong && start > context ? `…${before.slice(-context)}` : before,
    old: old.slice(start, old.length - end),
    new: now.slice(start, now.length - end),
    after: isLong && end > context ? `${after.slice(0, context)}…` : after,
  };
}

export function announcementLine({ status, model, quote, commit = '' }: Announcement): string {
  return status === 'announced'
    ? `Announced, says the model ${model}: "${quote}" in ${commit.slice(0, 7)}.`
    : `Not announced in any commit message, says the model ${model}.`;
}

/** The calls that a language model wrote for a function, but for its witness. */
export const modelInputsOf = ({ inputs = [], witness }: FunctionVerdict): TriedInput[] =>
  inputs.filter(({ model, call }) => model && call !== witness?.call);

/** The files that leave a doubt which none of the listed functions stands for. */
export function filesInDoubt({ files, functions }: Pick<CheckReport, 'files' | 'functions'>): CheckedFile[] {
  const hasOpenFunction = functions.some(({ verdict }) => verdict !== 'preserved');
  return files.filter(({ problem, verdict }) => problem || (verdict === 'inconclusive' && !hasOpenFunction));
}

export const leftToDecide = (report: Pick<CheckReport, 'files' | 'functions'>): number =>
  report.functions.filter(({ verdict }) => verdict !== 'preserved').length + filesInDoubt(report).length;
