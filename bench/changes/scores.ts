import type { Verdict } from '../../engine/reports/check';
import { median } from '../common/statistics';
import { printTable } from '../common/table';
import { type Case, halves } from './cases';

export interface Answer {
  row: Case;
  verdict: Verdict;
  milliseconds: number;
}

export const share = (count: number, total: number): string =>
  total === 0 ? '-' : `${((100 * count) / total).toFixed(1)}% (${count}/${total})`;
export const medianSeconds = (times: number[]): string =>
  times.length > 0 ? `${(median(times) / 1000).toFixed(2)} s` : '-';

const peerVerdicts: Record<string, Verdict> = { changing: 'changed', preserving: 'preserved' };

/** An inconclusive verdict on a changing commit is a miss. */
export function printCommits(answers: Answer[]): void {
  const labelled = answers.filter(({ row }) => row.kind === 'commit' && row.label);
  if (labelled.length === 0) return;
  const undisputed = labelled.filter(({ row }) => !row.disputed);
  const cells = (name: string, some: Answer[], isTimed = true) => {
    const flagged = some.filter(({ verdict }) => verdict === 'changed');
    const isChanging = ({ row }: Answer) => row.label === 'changing';
    const found = flagged.filter(isChanging).length;
    return [
      name,
      share(found, flagged.length),
      share(found, some.filter(isChanging).length),
      share(
        some.filter((each) => each.verdict === 'preserved' && !isChanging(each)).length,
        some.filter((each) => !isChanging(each)).length,
      ),
      share(some.filter(({ verdict }) => verdict === 'inconclusive').length, some.length),
      medianSeconds(isTimed ? some.map(({ milliseconds }) => milliseconds) : []),
    ];
  };
  const asPeer = (some: Answer[]) =>
    some.flatMap((each) =>
      each.row.changeguard ? [{ ...each, verdict: peerVerdicts[each.row.changeguard] ?? 'inconclusive' }] : [],
    );
  printTable(
    ['Commits', 'Precision', 'Recall', 'Others preserved', 'Inconclusive', 'Median time'],
    [
      cells('Inquest', undisputed),
      ...halves.map((half) =>
        cells(
          `Inquest, ${half} half`,
          undisputed.filter(({ row }) => row.half === half),
        ),
      ),
      cells('ChangeGuard', asPeer(undisputed), false),
      cells('Inquest, with the disputed rows', labelled),
      cells('ChangeGuard, with the disputed rows', asPeer(labelled), false),
    ],
  );
}

export function printBugs(answers: Answer[], peer: Answer[], language: string): void {
  const bugs = answers.filter(({ row }) => row.kind === 'bug' && row.language === language);
  if (bugs.length === 0) return;
  const cells = (name: string, some: Answer[]) => [
    name,
    share(some.filter(({ verdict }) => verdict === 'changed').length, some.length),
    medianSeconds(some.map(({ milliseconds }) => milliseconds)),
  ];
  const sample = bugs.filter(({ row }) => peer.some((each) => each.row === row));
  printTable(
    [`Bug pairs, ${language}`, 'Caught', 'Median time'],
    [
      cells('Inquest', bugs),
      ...halves.map((half) =>
        cells(
          `Inquest, ${half} half`,
          bugs.filter(({ row }) => row.half === half),
        ),
      ),
      ...(sample.length > 0 ? [cells("Inquest, on CrossHair's sample", sample), cells('CrossHair', peer)] : []),
    ],
  );
}
