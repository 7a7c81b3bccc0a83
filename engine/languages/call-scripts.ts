import { type Application, type Import, type Input, inputsIn, type Place } from './call-inputs';
import type { Call, Callee } from './callees';
import type { Bindings } from './contracts';

export type PlainInput = Exclude<Input, { kind: 'made' | 'same' }>;

/** How a language writes the parts of a call. */
export interface Spelling {
  plain(input: PlainInput, spell: (part: Input) => string): string;
  declare(place: Place, name: string, source: string, input: Input): string;
  /** What ends a statement. */
  terminator: string;
  /** What stands before a constructor's name. */
  construct: string;
  spread: string;
  /** Writes an argument by name. A language without it has `missing`. */
  keyword?(name: string, source: string): string;
  /** What stands for an argument that is left out before another. */
  missing?: string;
  /** Drops from source what only a compiler needs, such as the packages of types. */
  brief?(source: string): string;
}

/** A call as source. The check and the test that is written from it run the very same statements. */
export interface Script {
  imports: Import[];
  /** Gives each input a variable. */
  setup: string[];
  /** An expression, not yet awaited. */
  call: string;
  bindings: Required<Bindings>;
}

export const hasReceiver = ({ form }: Callee): boolean => form === 'method' || form === 'property';

/** The variable for each place, and for the result. None hides a name that the call needs. */
export function bindingsOf(callee: Callee): Required<Bindings> {
  const parameters = callee.places.slice(hasReceiver(callee) ? 1 : 0).map(({ name }) => name);
  const taken = new Set([...(hasReceiver(callee) ? [] : [callee.target.split('.')[0]]), ...usualNames]);
  const claim = (wanted: string): string => {
    if (taken.has(wanted)) return claim(`${wanted}_`);
    taken.add(wanted);
    return wanted;
  };
  const named = Object.fromEntries(parameters.map((name) => [name, claim(name)]));
  return { parameters: named, receiver: claim('instance'), result: claim('result') };
}

/** What conditions, inputs and test frameworks may need. */
const usualNames = [
  ...['self', 'len', 'any', 'all', 'str', 'int', 'float', 'bool', 'list', 'dict', 'set', 'tuple', 'bytes', 'iter'],
  ...['isinstance', 'pytest', 'expect', 'assert', 'test', 'it', 'java'],
];

export function scriptOf(spelling: Spelling, callee: Callee, call: Call): Script {
  const bindings = bindingsOf(callee);
  const names = variablesOf(callee, bindings);
  const setup = callee.places.flatMap((place, at) => {
    const [input, name = ''] = [call[at], names[at]];
    if (!input) return [];
    const steps = input.kind === 'made' ? input.steps : [];
    return [
      spelling.declare(place, name, sourceOf(spelling, input, names), input),
      ...steps.map((step) => name + applied(spelling, step, names) + spelling.terminator),
    ];
  });
  const made = call.flatMap(inputsIn).flatMap((input) => (input.kind === 'made' ? [input, ...input.steps] : []));
  const imports = [...callee.imports, ...made.flatMap(({ maker }) => maker.imports)];
  const given = call.map((input, at) => (input ? (names[at] ?? null) : null));
  return { imports, setup, call: invocation(spelling, callee, given), bindings };
}

/** A call on one line, for people. Only an input that takes several statements, or is shared, gets a variable. */
export function callText(spelling: Spelling, callee: Callee, call: Call): string {
  const names = variablesOf(callee, bindingsOf(callee));
  const isNamed = call.map(
    (input, at) =>
      (input?.kind === 'made' && input.steps.length > 0) ||
      call.some((other) => other?.kind === 'same' && other.place === at),
  );
  const { setup } = scriptOf(
    spelling,
    callee,
    call.map((input, at) => (isNamed[at] ? input : null)),
  );
  const given = call.map((input, at) => input && (isNamed[at] ? (names[at] ?? '') : sourceOf(spelling, input, names)));
  const text = [...setup.map((each) => each.replace(/;$/, '')), invocation(spelling, callee, given)].join('; ');
  return spelling.brief?.(text) ?? text;
}

export function variablesOf(callee: Callee, { receiver, parameters }: Required<Bindings>): string[] {
  return callee.places.map(({ name }, at) => (at === 0 && hasReceiver(callee) ? receiver : (parameters[name] ?? name)));
}

function invocation(spelling: Spelling, callee: Callee, given: (string | null)[]): string {
  const { form, target, places } = callee;
  if (form === 'property') return `${given[0]}.${target}`;
  if (form === 'method') return `${given[0]}.${target}(${listed(spelling, places.slice(1), given.slice(1))})`;
  return `${form === 'constructor' ? spelling.construct : ''}${target}(${listed(spelling, places, given)})`;
}

function sourceOf(spelling: Spelling, input: Input, names: string[]): string {
  if (input.kind === 'same') return names[input.place] ?? '';
  if (input.kind === 'made') return applied(spelling, input, names);
  return spelling.plain(input, (part) => sourceOf(spelling, part, names));
}

function applied(spelling: Spelling, { maker, arguments: inputs }: Application, names: string[]): string {
  const given = inputs.map((input) => input && sourceOf(spelling, input, names));
  const fields = maker.parameters.flatMap(({ name }, at) => (given[at] ? [`${name}: ${given[at]}`] : []));
  const inside = maker.record ? fields.join(', ') : listed(spelling, maker.parameters, given);
  return inside === '' ? maker.open.trimEnd() + maker.close.trimStart() : maker.open + inside + maker.close;
}

function listed(spelling: Spelling, places: Place[], given: (string | null)[]): string {
  const last = given.findLastIndex((source) => source !== null);
  const gap = given.indexOf(null);
  return places
    .slice(0, last + 1)
    .flatMap(({ name, passing }, at) => {
      const source = given[at];
      if (!source) return spelling.missing ? [spelling.missing] : [];
      if (passing === 'rest') return [spelling.spread + source];
      const isByName = passing === 'keyword' || (passing === 'named' && gap >= 0 && gap < at);
      return [isByName && spelling.keyword ? spelling.keyword(name, source) : source];
    })
    .join(', ');
}
