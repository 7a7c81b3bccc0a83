import { type InventedWitness, type TestSubject, Unwritable } from '../../test-writer';
import { WitnessValues } from '../../witness-values';
import type { Modules } from '../contract-checks/module-names';
import { spyOn } from './assertions';
import type { TestImport } from './imports';
import { Inputs, type TypedStyle } from './inputs';
import { mentioning, replaceOutside } from './invented-scene';
import { braced, importOf, isName, type Scene } from './scene';

const library = '@testing-library/react';
const longWait = 120_000;
const subscribing = ['addEventListener', 'removeEventListener'];

export const wasMounted = ({ old }: InventedWitness): boolean =>
  Object.keys(old.details?.state?.views ?? {}).some((occasion) => occasion.startsWith('once mounted'));

/** Takes a component or a hook through the witness's steps with Testing Library, as far as the one that shows the difference. */
export function mountedScene(
  subject: TestSubject,
  witness: InventedWitness,
  style: TypedStyle,
  modules: Modules,
): Scene {
  const mocker = style.framework === 'Vitest' ? 'vi' : style.framework === 'Jest' ? 'jest' : undefined;
  if (!mocker) throw new Unwritable('a component is mounted only under Vitest or Jest');
  const [name = ''] = subject.function.split('.');
  const imports: TestImport[] = [importOf(subject, name)];
  const values = new WitnessValues(witness);
  const inputs = new Inputs(values, { ...style, isTimed: true }, mentioning(subject, modules, imports));
  const isHook = /^use[A-Z]/.test(name);
  const { parameters } = witness;
  const given = parameters.map((key) => [key, inputs.argument(key, false, false).replace(/ as never$/, '')] as const);
  const props = isHook ? braced(given.map(([key, source]) => `${key}: ${source}`).join(', ')) : (given[0]?.[1] ?? '{}');
  const cleanup = [
    ...replaceOutside(values.outsideCalls(parameters), subject, inputs, style, imports),
    `${mocker}.useRealTimers();`,
  ];
  const { path } = witness.difference;
  for (const method of /, listeners/.test(path) ? subscribing : []) {
    const owner = /document: /.test(witness.difference.old + witness.difference.new) ? 'document' : 'window';
    const [spy, restore] = spyOn(style, owner, method);
    cleanup.push(`${inputs.declare(method, spy)}.${restore};`);
  }
  const element = isHook ? 'props' : `createElement(${imports[0]?.name}, props)`;
  const call = `${name}(${parameters.map((key) => `given.${key}`).join(', ')})`;
  const waiting = (time: number | string) => `await act(() => ${mocker}.advanceTimersByTimeAsync(${time}));`;
  const linesFor = (step: string, action: string): string[] => {
    const [, changed] = /^(.+) changes$/.exec(action) ?? [];
    const [, time] = /^(\d+) ms pass$/.exec(action) ?? [];
    if (time) return [waiting(time)];
    if (action === 'it renders again') return [`view.rerender(${element});`];
    if (!changed?.split('.').every(isName)) return acting(step, action, values);
    const source = inputs.argument(`${changed}<at ${step}>`, false, false);
    const [first, second] = changed.split('.');
    return [
      `props = { ...props, ${first}: ${second ? `{ ...props.${first}, ${second}: ${source} }` : source} };`,
      `view.rerender(${element});`,
    ];
  };
  const last = path.startsWith('once mounted')
    ? 0
    : Number(/^after step (\d+)/.exec(path)?.[1] ?? Number.POSITIVE_INFINITY);
  const steps = values.told().filter(([key]) => /^step \d+$/.test(key) && Number(key.slice('step '.length)) <= last);
  const staysToSettle = values.answer('the component', 'stays until all has settled');
  const settles = last === Number.POSITIVE_INFINITY && staysToSettle?.kind === 'bool' && staysToSettle.value;
  const after = [
    `let props = ${style.isTyped ? `Object(${props})` : props};`,
    `const view = ${isHook ? `renderHook((given) => ${call}, { initialProps: props })` : `render(${element})`};`,
    ...steps.flatMap(([step, action]) => linesFor(step, action)),
    ...(settles ? [waiting(longWait)] : []),
    ...(/unmount/.test(path.split(',')[0] ?? '') ? ['view.unmount();'] : []),
    ...(path.startsWith('some time after') ? [waiting(longWait)] : []),
  ];
  const used = (each: string) => after.some((line) => new RegExp(`\\b${each}[(.]`).test(line));
  imports.push(
    ...['act', 'fireEvent', 'render', 'renderHook'].filter(used).map((each) => ({ from: library, name: each })),
  );
  if (!isHook) imports.push({ from: 'react', name: 'createElement' });
  const seen = isHook ? 'view.result.current' : 'view.container';
  const subjects = [seen, ...inputs.variables(), `${mocker}.getTimerCount()`];
  return { imports, setup: [`${mocker}.useFakeTimers();`, ...inputs.setup], after, subjects, cleanup };
}

/** What a user does to an element, or a caller with what a hook gave. */
function acting(step: string, action: string, values: WitnessValues): string[] {
  const [, called, twice] = /^result((?:\.\w+|\[\d+\])*) is called( twice)?$/.exec(action) ?? [];
  if (called !== undefined)
    return [`await act(async () => {${` Object(view.result.current)${called}();`.repeat(twice ? 2 : 1)} });`];
  const [, owner, fired] = /^(window|document): (\w+) fires$/.exec(action) ?? [];
  if (owner) return [`fireEvent(${owner}, new Event("${fired}"));`];
  const [, event = '', tag, label = '', count = 1] = /^on(\w+) of <(\w+)> ?(.*?)(?: \((\d+)\))?$/s.exec(action) ?? [];
  if (!tag) throw new Unwritable(`a test cannot bring it about that ${action}`);
  const told = new Map(values.told());
  const [value, key] = ['value', 'key'].map((each) => told.get(`${step}: event's ${each}`));
  const details = value ? `, { target: { value: ${value} } }` : key ? `, { key: ${key} }` : '';
  const all = `Array.from(view.container.querySelectorAll("${tag}"))`;
  const element = `${all}.filter((each) => (each.outerHTML + each.textContent).includes(${JSON.stringify(label)}))[${Number(count) - 1}]`;
  return [`fireEvent.${event[0]?.toLowerCase()}${event.slice(1)}(${element}${details});`];
}
