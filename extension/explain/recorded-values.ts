import type { ExplainReport, RecordedCall } from '../../engine/reports/explain';
import { shorten } from '../view/shorten';
import type { InlineNote } from '../view/task';

/** For each hypothesis, the values of its call nearest to the failure, beside the lines that gave them. */
export function recordedValues({ hypotheses, suspects }: ExplainReport): InlineNote[] {
  return hypotheses.flatMap((hypothesis) => {
    const suspect = suspects[hypothesis.suspect];
    const call = suspect?.calls[0];
    if (!suspect || !call) return [];
    const values = labelled(call).filter(({ line }) => line > 0);
    return [...new Set(values.map(({ line }) => line))].map((line) => {
      const here = values.filter((value) => value.line === line);
      return {
        kind: 'observed' as const,
        file: suspect.location.file,
        line,
        text: here.map(({ label, value }) => `${label} ${shorten(value)}`).join(', '),
        hover: [
          `Observed by Inquest in ${suspect.name} during the failing test:`,
          ...here.map(({ label, value }) => `${label} ${value}`),
        ].join('\n'),
      };
    });
  });
}

function labelled({ arguments: given, locals, exit }: RecordedCall) {
  const values = [...given, ...locals].map(({ name, value, line }) => ({ label: `${name} =`, value, line }));
  return exit.kind === 'running' ? values : [...values, { label: exit.kind, value: exit.value, line: exit.line }];
}
