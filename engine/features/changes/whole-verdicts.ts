import type { CheckedFile, FunctionVerdict } from '../../reports/check';
import type { FileCheck } from './check-file';
import { rootName } from './definition-keys';
import { type Entry, namesOf } from './list-verdicts';
import { keyOf } from './project/project-change';
import { withoutRuns, worstOf } from './verdicts';

/** Gives each file, and each function that was not run itself, the verdict of the code that shows its effect. */
export function asWhole(checks: FileCheck[]): { files: CheckedFile[]; functions: FunctionVerdict[] } {
  const all = checks.flatMap(({ path, listing }) => (listing?.entries ?? []).map((entry) => ({ path, entry })));
  const run = all.filter(({ entry }) => !entry.through);
  const settle = ({ verdict, through }: Entry): FunctionVerdict[] => {
    const key = through && keyOf(through.origin);
    const callers = run
      .filter(({ entry }) => entry.restsOn.some((each) => keyOf(each) === key))
      .map(({ entry }) => entry.verdict);
    if (!through || callers.length === 0) return [verdict];
    const worst = worstOf(callers.map((each) => each.verdict));
    const which = namesOf(callers.filter((each) => each.verdict === worst));
    // The callers' own verdicts hold the witness.
    if (worst === 'changed') return [];
    const what = verdict.signature ? 'its signature changed with its callers' : 'it was removed along with its calls';
    if (worst === 'inconclusive' || through.doubt)
      return [{ ...verdict, ...withoutRuns('inconclusive', through.doubt ?? `${what}, and ${which} left a doubt`) }];
    return [
      { ...verdict, ...withoutRuns('preserved', `likely preserved: ${what}, and no difference showed in ${which}`) },
    ];
  };
  const functions: FunctionVerdict[] = [];
  const files = checks.map(({ path, file, listing }): CheckedFile => {
    if (!listing) return file;
    const own = listing.entries.flatMap(settle);
    functions.push(...own);
    const users = run.filter((each) => each.path !== path && each.entry.restsOn.some((origin) => origin.path === path));
    const { borrowed } = listing;
    const lenders = run.filter((each) =>
      borrowed.some(
        (origin) => origin.path === each.path && [origin.name, rootName(origin)].includes(each.entry.verdict.name),
      ),
    );
    const isLent = (origin: (typeof borrowed)[number]) =>
      lenders.some((each) => each.path === origin.path) ||
      run.some(({ entry }) => entry.restsOn.some((each) => keyOf(each) === keyOf(origin)));
    const isDoubt = listing.isDoubt || !borrowed.every(isLent);
    const verdicts = [...own, ...[...users, ...lenders].map(({ entry }) => entry.verdict)].map(
      ({ verdict }) => verdict,
    );
    const stayed = users.filter(({ entry }) => !entry.verdict.oldFile).map(({ entry }) => entry.verdict);
    const sentences = [
      ...listing.sentences,
      ...(stayed.length > 0 ? [`Its edits are judged in other files too: ${namesOf(stayed)}.`] : []),
      ...(borrowed.length > 0 ? [`It imports what rests on edits in other files: ${namesOf(borrowed)}.`] : []),
    ];
    const reason = sentences.join(' ') || (own.length === 0 ? 'No function has changed.' : undefined);
    return { ...file, verdict: worstOf(isDoubt ? [...verdicts, 'inconclusive'] : verdicts), reason };
  });
  return { files, functions };
}
