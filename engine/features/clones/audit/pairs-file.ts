import { normaliseText } from '../../../workspace/decode';
import { describeIssues, parseJson, type Refuse } from '../../../workspace/json-file';
import { type LabelledPair, labelledPair, pairRowSchema } from '../labelled-pairs';
import { mergeLabels } from '../labels/merge-labels';

/** JSON Lines, or one JSON array of the same rows. */
export function parsePairs(text: string, refuse: Refuse): LabelledPair[] {
  return rowsOf(text, refuse).map(({ value, place }) => {
    const parsed = pairRowSchema.safeParse(value);
    if (!parsed.success) return refuse(`has a mistake ${place}. ${describeIssues(parsed.error)}`);
    const pair = labelledPair({ ...parsed.data, source: normaliseText(parsed.data.source) });
    const empty = (['a', 'b'] as const).find((side) => pair[side].source === '');
    if (empty)
      refuse(`gives lines for "${empty}" that hold no code, ${place}.`, 'Count lines from 0, within "source".');
    return pair.segments.length > 0 ? pair : { ...pair, segments: mergeLabels(pair, pair.people.flat()) };
  });
}

function rowsOf(text: string, refuse: Refuse): { value: unknown; place: string }[] {
  // A row that is spread over several lines starts with a bare brace, and ends at the margin.
  if (/^\s*(\[|\{[ \t]*\n)/.test(text)) {
    const whole = parseJson(
      text.trimStart().startsWith('[') ? text : `[${text.replace(/^\}(?=\s*^\{)/gm, '},')}]`,
      refuse,
    );
    return [whole].flat().map((value, at) => ({ value, place: `in row ${at + 1}` }));
  }
  return text.split('\n').flatMap((line, at) => {
    const value = parseJson(line.replace(/,\s*$/, ''), refuse, { firstLine: at + 1 });
    return value === undefined ? [] : [{ value, place: `on line ${at + 1}` }];
  });
}
