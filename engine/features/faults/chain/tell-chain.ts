import type { FailedResult } from '../../../experiments/checks/test-results';
import { rootOf } from '../../../languages/flow/flow';
import type { Seen } from '../../../languages/step-record';
import type { Chain, ChainStep, RunWarning } from '../../../reports/chain';
import { clip } from '../../../reports/clip';
import type { GatheredEvidence } from '../evidence/gathered-evidence';
import type { TestProject } from '../evidence/test-project';
import { type Cause, pathText } from './cause';
import { chooseChain, type Hop } from './choose-chain';
import { turnOf } from './control';
import type { Destination } from './destination';
import { differingRows } from './differing-rows';
import type { Slice } from './slice';

const mostInputs = 4;
const mostStatements = 3;
const mostWarnings = 5;

export function tellChain(
  project: TestProject,
  { slices }: GatheredEvidence,
  failed: FailedResult,
  goal?: Destination,
): Chain | undefined {
  const slice = slices.get(failed);
  if (!slice) return undefined;
  const hops = chooseChain(slice, ({ path, line, span }) => {
    if (path !== goal?.path || line < goal.startLine || line > goal.endLine) return 0;
    return 1 + Math.max(goal.weightOf(line), goal.weightOf(span.startLine));
  });
  const steps = hops.map((hop) => tellStep(project, slice, hop));
  return { test: failed.id, steps, turn: tellTurn(project, slice), differences: differingRows(slice) };
}

function tellStep({ workspace, functions }: TestProject, { run }: Slice, { cause, how, skipped }: Hop): ChainStep {
  const { kind, path, line, step, tick, whole } = cause;
  // Where the part was not seen, as in what a library keeps to itself, the whole is told.
  const told = cause.value === undefined && whole !== undefined ? { ...cause, focus: [], value: whole } : cause;
  const value = told.value === undefined ? undefined : run.heap.show(told.value, tick);
  // What a call gave is known only once the statement has ended.
  const shown = (seen: Seen) =>
    run.heap.show(seen, (run.heap.at(seen, step?.start ?? tick) ? step?.start : step?.end) ?? tick);
  const inputs = cause.inputs.flatMap(({ text, value: seen, lacking }) => {
    if (lacking) return { name: lacking.owner, value: shown(lacking.value) };
    const isTelling = seen !== undefined && seen !== cause.value && !/^<[^<>]*>$/.test(shown(seen));
    return isTelling ? { name: clip(text, 60), value: shown(seen) } : [];
  });
  if (whole !== undefined && whole !== told.value && (kind === 'result' || run.heap.at(whole, tick)?.object.text)) {
    inputs.unshift({ name: kind === 'result' ? 'the result' : cause.subject, value: run.heap.show(whole, tick) });
  }
  const lacking = cause.inputs.find((each) => each.lacking)?.lacking;
  const lack = lacking ? ` \`${lacking.owner}\` has no \`${lacking.key}\`.` : '';
  const sql = step?.sql.slice(-mostStatements);
  return {
    kind,
    link: how,
    skipped,
    text: `${sentenceOf(told, value)}.${lack}`,
    value,
    location: workspace.locate(path, line),
    function: functions.functionAt(path, line)?.name,
    code: clip(functions.textAt(path, line).trim(), 200),
    inputs: [...new Map(inputs.map((each) => [each.name, each])).values()].slice(0, mostInputs),
    sql: sql?.length ? sql : undefined,
  };
}

function sentenceOf({ kind, subject, focus, held, step }: Cause, value: string | undefined): string {
  const code = (text: string) => `\`${text.replaceAll('`', "'")}\``;
  const name = code(clip(pathText(subject, focus), 80));
  const is = value === undefined ? 'gets its value' : `is ${code(value)}`;
  const actor = subject ? code(subject) : 'A callback';
  switch (kind) {
    case 'failure':
      return 'The failure arises here';
    case 'result': {
      const verb = step?.frame.exits[0]?.how === 'yielded' ? 'yields' : 'returns';
      const part = focus.length > 0 ? `a value whose ${code(pathText('', focus).replace(/^\./, ''))} ` : '';
      if (value === undefined) return `${actor} ${verb}`;
      return `${actor} ${verb} ${part ? part + is : code(value)}`;
    }
    case 'argument':
      return `The argument ${name} ${is}`;
    case 'decision':
      return held === undefined ? `${name} decides what runs` : `${name} is ${held}`;
    case 'call':
      return 'This statement leads to that call';
    case 'raise':
      return `${actor} raises an error`;
    case 'default':
      return `${name} is not given, and its default ${is}`;
    case 'constant':
    case 'field':
      return `${name} ${value === undefined ? 'is declared' : `is ${code(value)}, as declared`} here`;
    case 'value':
      return `${name} ${is}`;
  }
}

/** The innermost loop of the test's own file that the failure arose in, be it a statement or a callback's turn. */
function tellTurn(project: TestProject, { root, run, isFromStart }: Slice): Chain['turn'] {
  for (let step = root.step; step; step = step.frame.caller) {
    const { frame } = step;
    if (!project.holdsTests(frame.path)) continue;
    const turn = turnOf(step);
    const describe = (count: number, line: number, names: string[], seen: Map<string, Seen>, tick: number) => ({
      count: isFromStart ? count : undefined,
      location: project.workspace.locate(frame.path, line),
      values: [...new Set(names)].flatMap((name) => {
        const value = seen.get(name);
        return value === undefined ? [] : { name, value: run.heap.show(value, tick) };
      }),
    });
    if (turn) {
      const { line, site, after, end } = turn.header;
      const names = site?.assignments.flatMap(({ target }) => rootOf(target) ?? []) ?? [];
      return describe(turn.count, line, names, after, end);
    }
    const { caller, routine, given, start } = frame;
    const isLoop = caller?.site?.terms.some((term) => term.kind === 'call' && term.name === 'forEach');
    if (caller && routine && isLoop) {
      const count = caller.callees.filter((each) => each.routine === routine).indexOf(frame) + 1;
      const names = routine.parameters.map(({ name }) => name);
      return describe(count, caller.line, names, given, start);
    }
  }
  return undefined;
}

/** What the run warned of. A warning from inside a library is shown without its place. */
export function tellWarnings(
  { workspace }: TestProject,
  { warnings }: GatheredEvidence,
  failed: FailedResult,
): RunWarning[] | undefined {
  const told = (warnings.get(failed) ?? []).map(({ text, file, line }) => ({
    text,
    location: file && line && workspace.owns(file) ? workspace.locate(file, line) : undefined,
  }));
  const ownFirst = told.sort((a, b) => Number(!a.location) - Number(!b.location));
  return told.length > 0 ? ownFirst.slice(0, mostWarnings) : undefined;
}
