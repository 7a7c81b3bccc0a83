import { printTable } from '../common/table';
import type { Judge, Judgement } from './meaning';
import type { Row, Tag } from './rows';

export interface Scored {
  row: Row;
  tag: Tag;
  answer: string;
  judgement: Judgement;
}

/** Where a tag repeats, its answers may come in another order than its oracles. */
export function scoreRow(row: Row, answers: string[], judge: Judge): Scored[] {
  const placed = [...answers];
  for (const [index, tag] of row.tags.entries()) {
    const isCorrect = (at: number, under: Tag) => judge.judge(placed[at] ?? '', under, row) === 'correct';
    const other = row.tags.findIndex(
      (each, at) => each.kind === 'return' && tag.kind === 'return' && isCorrect(at, tag) && !isCorrect(at, each),
    );
    if (other >= 0 && !isCorrect(index, tag))
      [placed[index], placed[other]] = [placed[other] ?? '', placed[index] ?? ''];
  }
  return row.tags.map((tag, index) => {
    const answer = placed[index] ?? '';
    return { row, tag, answer, judgement: judge.judge(answer, tag, row) };
  });
}

const isNumeric = ({ expected }: Tag): boolean => /[<>]|\d\b|length|size\(/.test(expected?.replaceAll('->', '') ?? '');

export function printScores(scored: Scored[]): void {
  const percent = (part: number, whole: number) => (whole === 0 ? '-' : `${((100 * part) / whole).toFixed(1)}%`);
  const line = (title: string, belongs: (each: Scored) => boolean) => {
    const all = scored.filter(belongs);
    const labelled = all.filter(({ tag }) => tag.expected);
    const count = (wanted: Judgement) => labelled.filter(({ judgement }) => judgement === wanted).length;
    const given = all.filter(({ answer }) => answer !== '').length;
    const counts = [count('none'), count('wrong'), count('incomplete'), count('correct')];
    const unasked = given - labelled.length + count('none');
    return [
      title,
      ...[labelled.length, ...counts, unasked].map(String),
      percent(count('correct'), given),
      percent(count('correct'), labelled.length),
    ];
  };
  printTable(
    ['Tags', 'Oracles', 'None', 'Wrong', 'Incomplete', 'Correct', 'Not labelled', 'Precision', 'Recall'],
    [
      ...[...new Set(scored.map(({ row }) => row.project))].map((project) =>
        line(project, ({ row }) => row.project === project),
      ),
      ...['param', 'return', 'throws'].map((kind) => line(`@${kind}`, ({ tag }) => tag.kind === kind)),
      line('numeric', ({ tag, answer }) => isNumeric({ ...tag, expected: tag.expected || answer })),
      line('all', () => true),
    ],
  );
}
