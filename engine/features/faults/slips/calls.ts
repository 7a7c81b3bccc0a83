import type { Call } from '../../../languages/flow/flow';
import { stemsOf } from '../../../syntax/words';
import { argumentFor, callOf } from '../chain/calls';
import type { Frame } from '../chain/replay';
import type { Slice } from '../chain/slice';
import type { TestProject } from '../evidence/test-project';
import type { FoundSlip, Trail } from '../evidence/trail-marks';
import type { Slip } from './slip';

/** What is amiss in the calls that a recorded run made of the project's own functions. */
export function slipsInCalls(
  project: TestProject,
  { run }: Slice,
  trailAt: (path: string, line: number) => Trail | undefined,
) {
  const seen = new Set<Call>();
  const found = [...run.frames.values()].flatMap((frame) => {
    const call = callOf(frame);
    const trail = call && frame.caller && trailAt(frame.caller.frame.path, call.line);
    if (!trail || seen.has(call)) return [];
    seen.add(call);
    const slip = swapped(frame, call) ?? unawaited(project, frame, call);
    return slip ? { callee: frame.routine, trail, slip } : [];
  });
  // What several callers do is the project's way.
  const isAlone = ({ callee, slip }: (typeof found)[number]) =>
    found.every((other) => other.slip === slip || other.callee !== callee);
  return found.filter(isAlone).map(({ trail, slip }): FoundSlip => [trail, slip]);
}

/** An argument that is named more like another parameter than like its own, and than that one's argument is. */
function swapped({ routine }: Frame, call: Call): Slip | undefined {
  const given = (routine?.parameters ?? []).flatMap((parameter) => {
    const item = argumentFor(parameter, call);
    const isPlain = typeof item !== 'string' && item.key === undefined && parameter.path?.length === 0;
    return isPlain ? { name: parameter.name, text: item.term.text, isLiteral: item.term.kind === 'literal' } : [];
  });
  const likeness = (argument: (typeof given)[number], name: string) => {
    const [own, wanted] = [stemsOf(argument.isLiteral ? '' : argument.text), [...stemsOf(name)]];
    return wanted.filter((word) => own.has(word)).length / (wanted.length || 1);
  };
  for (const [index, first] of given.entries()) {
    for (const second of given.slice(index + 1)) {
      const asWritten = likeness(first, first.name) + likeness(second, second.name);
      const crossed = likeness(first, second.name) + likeness(second, first.name);
      const start = call.text.indexOf(first.text, call.text.indexOf(`${call.name}(`) + call.name.length);
      const end = call.text.indexOf(second.text, start + first.text.length);
      if (crossed < asWritten + 0.5 || start < 0 || end < 0) continue;
      const between = call.text.slice(start + first.text.length, end);
      return {
        kind: 'swapped',
        line: call.line,
        text: `Line ${call.line} passes \`${first.text}\` as \`${first.name}\`, and \`${second.text}\` as \`${second.name}\`.`,
        share: 1,
        mend: { from: first.text + between + second.text, to: second.text + between + first.text },
      };
    }
  }
  return undefined;
}

/** Python starts no coroutine that is not awaited, and warns of it itself. */
function unawaited({ functions }: TestProject, { path, routine, caller }: Frame, call: Call): Slip | undefined {
  if (!routine || !caller?.site || !/\basync\b/.test(functions.textAt(path, routine.startLine))) return undefined;
  const { startLine, endLine } = caller.site;
  const statement = functions.textAt(caller.frame.path, startLine, endLine);
  const isHandedOn =
    caller.site.results.length > 0 || /\b(await|void|yield|async)\b|\.(then|catch|push)\(|=>/.test(statement);
  const own = caller.frame.routine;
  const isInAsync = own && /\basync\b/.test(functions.textAt(caller.frame.path, own.startLine));
  if (isHandedOn || !isInAsync || functions.textAt(caller.frame.path, startLine, own.endLine).includes('Promise.'))
    return undefined;
  return {
    kind: 'unawaited',
    line: call.line,
    text: `Line ${call.line} does not await \`${call.name}\`, which is async.`,
    share: 1,
    mend: { from: call.text, to: `await ${call.text}` },
  };
}
