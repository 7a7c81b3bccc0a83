import { existsSync, readFileSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import type { Observation } from '../../../engine/languages/observations';
import { typesWith } from '../../../engine/languages/typescript/uses/known-members';
import type { ValuePlan } from '../../../engine/languages/value-plans';
import { clip } from '../../../engine/reports/clip';
import type { Hooks } from './hooks';
import { standInOf } from './values/invented';
import { Exit, Unreal, type World } from './values/world';

export type Ending = Pick<
  Observation,
  'outcome' | 'detail' | 'line' | 'outOfSteps' | 'outOfTime' | 'exception' | 'advice'
>;

export interface Failure {
  error: unknown;
  line: number;
  /** No code was there to catch it: it is a promise's, or a timer's. */
  isUnhandled?: boolean;
}

const plainKinds = ['none', 'literal', 'bool', 'int', 'float', 'str', 'list', 'set', 'dict'];
const unreal = new RegExp(
  'on proxy|incompatible receiver|not a (Date|typed array)|could not be cloned|' +
    'Received (function|an instance of Object)|Illegal invocation|private member',
);
const longestMessage = 500;

export function limitEnding(world: World): Ending | undefined {
  const { ending } = world;
  const line = world.line();
  if (ending instanceof Exit) return { outcome: 'exited', detail: world.show(ending.code), line };
  if (!ending) return undefined;
  const { reason: detail, limit } = ending;
  if (limit === 'memory') return { outcome: 'out-of-memory', detail, line };
  return { outcome: 'timed-out', detail, line, outOfSteps: limit === 'steps', outOfTime: limit === 'time' };
}

export function failureEnding({ error, line, isUnhandled }: Failure, world: World, hooks: Hooks): Ending {
  const thrownAt = hooks.deliberate.get(error);
  const deliberate = thrownAt !== undefined;
  const { type, message } = world.muted(() => describe(error, world));
  const place = { line: world.program.outline.statements[thrownAt ?? -1]?.line ?? line };
  if (!deliberate && error instanceof RangeError && /call stack|Invalid string length|allocation failed/.test(message))
    return { outcome: /call stack/.test(message) ? 'recursion' : 'out-of-memory', ...place };
  const isMisfit = error instanceof TypeError && !deliberate;
  const isIntended =
    world.intended.has(error) || type === 'AssertionError' || (!deliberate && wasThrownByModule(error));
  const isUnreal = error instanceof Unreal || (!isIntended && !deliberate && unreal.test(message));
  const origin = isUnreal ? 'stand-in' : isIntended ? 'intended' : isMisfit ? 'misfit' : null;
  const blamed = /\bundefined\b/.test(message) ? ['none'] : /\bnull\b/.test(message) ? ['literal'] : plainKinds;
  const exception = isUnhandled ? { type: 'UnhandledRejection', message: `${type}: ${message}` } : { type, message };
  return {
    outcome: 'raised',
    ...place,
    exception: { ...exception, deliberate, origin },
    advice: { blamed, wanted: wantedBy(message) },
  };
}

const throwingPlaces = new Map<string, boolean>();

/** Imported modules are not instrumented, so the line that made the error has to say whether it was meant. */
export function wasThrownByModule(error: unknown): boolean {
  if (!(error instanceof Error) || standInOf(error)) return false;
  if (!/^(Type|Range|Syntax|Reference|URI)Error$|^DOMException$/.test(error.constructor.name))
    return !('code' in error);
  const [place, path, line] = /\n\s+at (?:.* \()?(.+?):(\d+):\d+\)?(?=\n|$)/.exec(String(error.stack)) ?? [];
  if (!place || !path || !isAbsolute(path)) return false;
  if (!throwingPlaces.has(place)) {
    const text = existsSync(path) ? readFileSync(path, 'utf8').split('\n')[Number(line) - 1] : undefined;
    throwingPlaces.set(place, path !== process.argv[1] && /\bnew \w*Error\(/.test(text ?? ''));
  }
  return throwingPlaces.get(place) === true;
}

/** The values that would have had what a message says is lacking. */
function wantedBy(message: string): ValuePlan[] {
  const method = /\.(\w+) is not a function/.exec(message)?.[1];
  const types = method ? (typesWith(method) ?? []) : /is not iterable/.test(message) ? ['list'] : [];
  const examples: Record<string, ValuePlan> = { str: { kind: 'str', value: '1' }, list: { kind: 'list', length: 1 } };
  return types.flatMap((type) => examples[type] ?? []);
}

function describe(error: unknown, world: World): { type: string; message: string } {
  const standIn = standInOf(error);
  if (standIn) return { type: standIn.nature.maker?.split('.').at(-1) ?? 'Error', message: standIn.key };
  if (error instanceof Unreal) return { type: 'Error', message: error.message };
  if (!(error instanceof Error)) return { type: typeof error, message: world.show(error) };
  const message = String(error.message)
    .replace(/\(0 , ([\w$]+)\)/g, '$1')
    .replace(/^.*\$iq\.start.* is not /s, 'the function is not ')
    .replace(/\$iq\.hidden\(\.\.\.\)/g, '#…');
  return { type: String(error.constructor.name || error.name), message: clip(message, longestMessage) };
}
