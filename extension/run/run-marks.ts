import type { FragmentRun, InjectedValue, RunReport } from '../../engine/reports/run';
import { failureOf } from '../../engine/reports/view-wording';
import { shorten } from '../view/shorten';
import type { GutterMark, InlineNote, Mark } from '../view/task';

const longestNote = 80;
const origins: Record<InjectedValue['origin'], { word: string; meaning: string }> = {
  recorded: { word: 'given', meaning: "Given by one of the project's tests:" },
  constructed: { word: 'constructed', meaning: 'Made by its own constructor, from invented values:' },
  predicted: { word: 'invented', meaning: 'Invented by Inquest, because the code lacked it:' },
  model: { word: 'model-invented', meaning: 'Invented by a language model, because the code lacked it:' },
  pinned: { word: 'pinned', meaning: 'Pinned by you:' },
};

/** The coverage of all runs, and the values of the selected one. */
export function runMarks(report: RunReport, selected: number): Mark[] {
  const { location, problem, problemLocation, coverage } = report;
  const { file } = location;
  if (problem && problemLocation) return stoppedAt(file, problemLocation.startLine, problem.cause);
  const run = report.runs[selected];
  if (!run) return [];
  const failure = failureOf(run);
  const stop = failure && run.line ? stoppedAt(file, run.line, failure) : [];
  const gutter = coverage.executable
    .filter((line) => line !== stop[0]?.line)
    .map((line): GutterMark => {
      const elsewhere = coverage.executed.includes(line) ? 'reached-elsewhere' : 'unreached';
      return { kind: run.executed.includes(line) ? 'reached' : elsewhere, file, line };
    });
  return [...gutter, ...stop, ...computedNotes(file, run), ...givenNotes(file, run)];
}

function stoppedAt(file: string, line: number, why: string): Mark[] {
  return [
    { kind: 'stopped', file, line },
    { kind: 'failure', file, line, text: shorten(why, longestNote), hover: why },
  ];
}

function givenNotes(file: string, { injected, source }: FragmentRun): InlineNote[] {
  return byLine(injected, ({ location }) => location.startLine).map(([line, values]) => {
    const groups = Object.entries(origins).flatMap(([origin, wording]) => {
      const own = values.filter((value) => value.origin === origin);
      const list = (cut: (text: string) => string) => [
        ...new Set(own.map((each) => `${each.key} = ${cut(each.value)}`)),
      ];
      if (own.length === 0) return [];
      return {
        text: shorten(`${wording.word}: ${list(shorten).join(', ')}`, longestNote),
        hover: [wording.meaning, ...list(String)].join('\n'),
      };
    });
    const text = groups.map((group) => group.text).join('; ');
    return {
      kind: source === 'recorded' ? 'observed' : 'invented',
      file,
      line,
      text,
      hover: groups.map((group) => group.hover).join('\n'),
    };
  });
}

function computedNotes(file: string, { computed }: FragmentRun): InlineNote[] {
  return byLine(computed, ({ line }) => line).map(([line, values]) => {
    const label = (name: string) => (name === 'return' || name === 'yield' ? `${name}ed ` : name && `${name} = `);
    const list = (cut: (text: string) => string) => values.map(({ name, value }) => label(name) + cut(value));
    const hover = ['Computed by the code in this run:', ...list(String)].join('\n');
    return { kind: 'observed', file, line, text: list(shorten).join(', '), hover };
  });
}

function byLine<Value>(values: Value[], lineOf: (value: Value) => number): [number, Value[]][] {
  return [...new Set(values.map(lineOf))].map((line) => [line, values.filter((value) => lineOf(value) === line)]);
}
