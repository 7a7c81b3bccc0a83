import { type Trace, traceLines } from '../../experiments/checks/trace-lines';
import type { FragmentRun } from '../../reports/run';
import { ProblemError } from '../../workspace/problem-error';
import type { Fragment } from './fragment';
import type { RunOptions } from './run-request';

const mostNamed = 3;

/** What the selected `lines` did when the project's own tests ran them. Each run adds lines to those before it. */
export async function recordedRuns(
  { workspace, language, source, location }: Fragment,
  lines: number[],
  seed: number,
  { signal = new AbortController().signal, onProgress }: RunOptions,
): Promise<{ runs: FragmentRun[]; notices: string[] }> {
  const { selection, path, text } = source;
  // An expression has no statement of its own to record.
  const before = text.split('\n')[location.startLine - 1]?.slice(0, (selection?.startColumn ?? 1) - 1);
  if (!selection || before?.trim()) return { runs: [], notices: [] };
  try {
    const span = { startLine: selection.startLine, endLine: selection.endLine };
    const { traces, leftOut } = await traceLines({ workspace, language, path, lines: span, seed, signal, onProgress });
    const named = leftOut.slice(0, mostNamed).join(', ') + (leftOut.length > mostNamed ? ' and more' : '');
    const notices =
      leftOut.length > 0
        ? [`These tests gave no values, as they fail or run out of time when contained: ${named}.`]
        : [];
    return { runs: addingLines(traces.flatMap((trace) => visitsOf(trace, lines, location.file))), notices };
  } catch (error) {
    signal.throwIfAborted();
    if (!(error instanceof ProblemError)) throw error;
    return { runs: [], notices: [`The project's tests gave no values. ${error.message}`] };
  }
}

/** The one that completes the most lines, then whichever adds the most to the `covered` ones. */
export function addingLines(runs: FragmentRun[], covered: number[] = []): FragmentRun[] {
  const gainOf = ({ executed }: FragmentRun) => executed.filter((line) => !covered.includes(line)).length;
  const [best] = runs.filter(gainOf).sort((a, b) => gainOf(b) - gainOf(a));
  return best ? [best, ...addingLines(runs, [...covered, ...best.executed])] : [];
}

/** A loop around the lines comes to them several times in one call. */
function visitsOf({ test, call: { steps = [], error, ending } }: Trace, lines: number[], file: string): FragmentRun[] {
  const starts = steps.flatMap(({ kind, line, name }, at) =>
    kind === 'start' && line === steps[0]?.line && name === steps[0].name ? at : [],
  );
  return starts.map((start, visit): FragmentRun => {
    const own = steps.slice(start, starts[visit + 1]).filter(({ line }) => lines.includes(line));
    const done = own.filter(({ kind }) => kind === 'done' || kind === 'value');
    const last = own.findLast(({ kind }) => kind !== 'output');
    const isRaised =
      visit === starts.length - 1 &&
      ending === 'raised' &&
      (last?.name === 'raise' || !done.some((each) => each === last));
    const returned = last?.name === 'return' ? last : undefined;
    const values = own.flatMap(({ kind, line, name, value = '' }) => (kind === 'value' ? { line, name, value } : []));
    return {
      source: 'recorded',
      test,
      outcome: isRaised ? 'raised' : returned ? 'returned' : 'completed',
      detail: returned?.value,
      line: isRaised || returned ? last?.line : undefined,
      exception: isRaised && error ? { ...error, line: last?.line } : undefined,
      executed: [...new Set(done.map(({ line }) => line))].sort((a, b) => a - b),
      injected: own
        .filter(({ kind, name }, at) => kind === 'read' && own.findIndex((each) => each.name === name) === at)
        .map(({ line, name, value = '' }) => ({
          key: name,
          location: { file, startLine: line, endLine: line },
          value,
          origin: 'recorded',
        })),
      computed: [...new Map(values.map((each) => [`${each.line} ${each.name}`, each])).values()],
      effects: [],
      output: own.flatMap(({ kind, value = '' }) => (kind === 'output' ? value : [])).join(''),
    };
  });
}
