import { clipToTokens, estimateTokens } from '../../../model/token-count';
import type { RecordedCall, RecordedValue } from '../../../reports/explain';
import type { Candidate } from '../case-file';
import { signatureOf } from './prompts';

/** Numbered source from `fromLine` on, with the lines that ran marked. It says where to go on if it must stop. */
export function showSource(candidate: Candidate, reached: number[], room: number, fromLine = 0): string {
  const { file, startLine, endLine } = candidate.location;
  const shown = [`${signatureOf(candidate)} in ${file}${reached.length > 0 ? ' (* marks the lines that ran)' : ''}:`];
  let free = room - estimateTokens(shown.join()) - 30;
  for (const [index, text] of candidate.source.split(/\r?\n/).entries()) {
    const line = startLine + index;
    if (line < fromLine && fromLine <= endLine) continue;
    const numbered = `${line}${reached.includes(line) ? '*' : ' '} ${clipToTokens(text, 150)}`;
    free -= estimateTokens(numbered) + 1;
    if (free < 0 && shown.length > 1) return `${shown.join('\n')}\n[Goes on to line ${endLine}: from_line ${line}.]`;
    shown.push(numbered);
  }
  return shown.join('\n');
}

export function showCalls(candidate: Candidate, calls: RecordedCall[]): string {
  if (calls.length === 0) return `No call of ${candidate.name} was recorded.`;
  const pair = ({ name, value }: RecordedValue) => `${name} = ${clipToTokens(value, 80)}`;
  const described = calls.flatMap(({ arguments: given, locals, exit }) => [
    `${candidate.name}(${given.map(pair).join(', ')})`,
    ...locals.map((local) => `  line ${local.line}: ${pair(local)}`),
    `  line ${exit.line}: ${exit.kind === 'running' ? 'still running' : `${exit.kind} ${clipToTokens(exit.value, 120)}`}`,
  ]);
  return ['Recorded calls, the nearest to the failure first:', ...described].join('\n');
}

export function showDiff(diff: string): string {
  return diff.trim() ? `Uncommitted changes:\n${diff}` : 'There are no uncommitted changes in the code that ran.';
}

/** As many whole items as fit. The order of the evidence decides which, but is not shown. */
export function showList(title: string, items: string[], room: number): string {
  let free = room - estimateTokens(title) - 20;
  const shown = items.filter((item) => {
    free -= estimateTokens(item) + 1;
    return free >= 0;
  });
  const more = shown.length < items.length ? [`[and ${items.length - shown.length} more]`] : [];
  return [title, ...shown.sort(), ...more].join('\n');
}
