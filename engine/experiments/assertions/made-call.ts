import type { Asserted, Choice, Observation, RunEvent } from '../../languages/observations';
import { finished } from '../checks/differences';
import { ValueTree } from '../inputs/value-tree';
import type { Trial } from '../plans';
import { receiverPlace } from './condition-clues';

/** One run of a function whose assertions were evaluated around it. */
export interface MadeCall extends Trial {
  /** `unbuilt`: making an input failed. `lost`: it hung, or ended the process. */
  ending: 'returned' | 'raised' | 'unbuilt' | 'lost';
  /** The result, or the exception as `Type: message`. */
  shown: string;
  asserted: Asserted;
  /** By place: the choices that its input was made of, its own first. */
  inputs: Map<string, Choice[]>;
  /** Something that was made up had a say in it. */
  isInvented: boolean;
  /** All that was made up is what the objects that it was given answered, and no library or file. */
  inventsOnlyCollaborators: boolean;
  /** What was recorded and not performed, with its arguments. */
  effects: string[];
}

const longestText = 160;
const nothingAsserted: Asserted = { inputs: 0, before: [], after: [], untouched: [], lineage: [] };

/** `keys` are those of the parameters' arguments. */
export function madeCall(trial: Trial, keys: Map<string, string>): MadeCall {
  const { observation } = trial;
  const { asserted = nothingAsserted, choices, details, refused = [] } = observation;
  const tree = new ValueTree(choices.slice(0, asserted.inputs));
  const receiver = details?.call?.receiver;
  const places = [...(receiver ? [[receiverPlace, receiver] as const] : []), ...keys];
  const events = details?.events.filter(({ kind }) => kind !== 'log' && kind !== 'yield') ?? [];
  // A real value is whole before the call. A stand-in is asked as it is used, also by a constructor.
  const isAsked = (choice: Choice, at: number) =>
    at >= asserted.inputs ||
    (tree.ownerOf(choice)?.value.kind === 'object' && !details?.constructed?.[choice.path?.owner ?? '']);
  const isOfInput = (key: string) => places.some(([, own]) => key.split(/[^\w$]/).includes(own));
  return {
    ...trial,
    ending: endingOf(observation),
    shown:
      observation.outcome === 'returned' && !observation.asserted
        ? 'it is not called as a plain function'
        : shownEnding(observation),
    asserted,
    inputs: new Map(places.map(([place, key]) => [place, tree.within(key)])),
    isInvented:
      Boolean(asserted.isUnsure || refused.length > 0 || details?.notices?.length) ||
      choices.some((each, at) => isAsked(each, at) && isInvention(each, choices, events)) ||
      !events.every(givesNoAnswer),
    inventsOnlyCollaborators:
      !(asserted.isUnsure || refused.length > 0 || details?.notices?.length) &&
      choices.slice(asserted.inputs).every(({ key }) => isOfInput(key)) &&
      events.every(({ target }) => isOfInput(target)),
    effects: events.map(({ text }) => text),
  };
}

function endingOf(observation: Observation): MadeCall['ending'] {
  const { outcome, asserted, exception } = observation;
  if (!finished(observation) || outcome === 'exited') return 'lost';
  if (!asserted || exception?.origin === 'stand-in') return 'unbuilt';
  return exception ? 'raised' : 'returned';
}

export function shownEnding({ outcome, exception, detail }: Observation): string {
  if (outcome === 'exited') return 'it ends the process';
  const thrown = exception && [exception.type, exception.message.split('\n')[0]].filter(Boolean).join(': ');
  const text = thrown ?? detail ?? (outcome === 'returned' ? 'normally' : outcome);
  return text.length > longestText ? `${text.slice(0, longestText - 1)}…` : text;
}

/**
 * The usual answer to a question about the surroundings is no invention: a variable has its first value, a file is
 * missing, a setting is not set. Nor is the handle of a write.
 */
function isInvention({ key, value, path, options }: Choice, choices: Choice[], events: RunEvent[]): boolean {
  if (path?.step.kind === 'question')
    return JSON.stringify(value) !== JSON.stringify(options?.[0]) || choices.some((each) => each.key === path.owner);
  return value.kind !== 'object' || !(key.endsWith(')') && events.some(givesNoAnswer));
}

const givesNoAnswer = ({ kind, target }: RunEvent) => /^(write|delete|sleep)$/.test(kind) || target === 'clearTimeout';

/** Equal for two calls that had the same inputs in these places. */
export const spelt = ({ inputs }: MadeCall, places = [...inputs.keys()]): string =>
  JSON.stringify(places.map((place) => inputs.get(place)?.map(({ key, value }) => [key, value])));

export const hasEnded = ({ ending }: MadeCall): boolean => ending === 'returned' || ending === 'raised';
