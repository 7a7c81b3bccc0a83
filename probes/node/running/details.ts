import type { Observation, Snapshot } from '../../../engine/languages/observations';
import { Callbacks } from './callbacks';
import type { Caller } from './calls';
import type { Driver, Result } from './driver';
import type { Names } from './scope';
import { assignments, carriedBy, leftBehind, stateOf } from './state';
import { standInOf } from './values/invented';
import { bodies } from './values/snapshots';
import { Exit, type World } from './values/world';

/** A run whose code has ended. */
interface Ended {
  world: World;
  names: Names;
  caller: Caller;
  driver: Driver;
  /** The last function that was called. */
  called?: number;
}

/** What a plan that is `detailed` asks for. It goes on to call the functions that the code handed on. */
export async function detailsOf(
  result: Result,
  { world, names, caller, driver, called }: Ended,
): Promise<Observation['details']> {
  const { hooks } = names;
  const { labels, target } = world.program;
  const common = {
    output: world.output,
    errorOutput: world.errorOutput,
    notices: names.notices,
    computed: [...hooks.computed]
      .sort(([a], [b]) => a - b)
      .map(([statement, value]) => ({ statement, name: labels.get(statement) ?? '', value })),
    injected: [],
  };
  if (!target) return { ...common, events: world.events };
  const events = [...world.events, ...assignments(world)];
  const { value: response } = result;
  if (!standInOf(response) && String(Object(response)[Symbol.toStringTag]) === 'Response')
    bodies.set(response as Response, (await driver.attempt(() => (response as Response).clone().text())).value);
  const given = result.failure ? carriedBy(result.failure.error) : result.value;
  const answer = world.ending instanceof Exit ? world.ending.code : given;
  const state = stateOf(world, names, caller.given, answer);
  const isCallable = called === world.program.outline.functionNumbers.get(target);
  const call =
    isCallable && caller.call
      ? { ...caller.call, ...(result.isAwaited && caller.call.form === 'plain' && { form: 'coroutine' as const }) }
      : null;
  const callbacks =
    result.failure || world.ending || world.loaded.react.isMounted || world.program.asserts
      ? {}
      : await tryCallbacks(result.value, { world, names, caller, driver });
  const hasRunMore = Object.keys(callbacks).length > 0 && !world.ending && !world.loaded.keepsOtherState;
  const afterCallbacks = hasRunMore ? { ...leftBehind(world, names), assigned: assignments(world) } : undefined;
  return {
    ...common,
    events,
    call,
    compared: hooks.compared,
    plain: [...world.plainKeys],
    state: { ...state, awaited: result.isAwaited === true, callbacks, afterCallbacks },
  };
}

async function tryCallbacks(
  value: unknown,
  { world, names, caller, driver }: Ended,
): Promise<Record<string, Snapshot>> {
  const callbacks = new Callbacks(world, names.hooks, driver);
  await callbacks.tryAll(value);
  for (const [occasion, call] of world.loaded.keepsOtherState ? caller.laterCalls() : [])
    await callbacks.tryCall(occasion, call);
  return callbacks.results;
}
