import { spell } from '../values/snapshots';
import { currentWorld } from '../values/world';
import { childrenOf, type Element, element, fragment, isElement } from './elements';

const same = <T>(value: T): T => value;

/** A setter or a dispatcher, whose calls are recorded. */
const recorder = (name: string, resolve: (given: unknown) => unknown) => (given: unknown) =>
  currentWorld().event('call', name, [resolve(given)]);

/** State is known by its first value, so that renaming it changes nothing. A plain one may have moved on since. */
function useState(first: unknown): unknown[] {
  const world = currentWorld();
  const initial = typeof first === 'function' ? first() : first;
  const key = world.numbered(`useState(${spell(initial)})`);
  const isAnyText = !/useState<(?!string>)/.test(world.program.source.text);
  const later =
    typeof initial === 'boolean' ? !initial : initial === 0 ? 1 : initial === '' && isAnyText ? 'text' : initial;
  const hasMoved = !Object.is(later, initial) && !world.ask(key, world.slots.get('useState()'), 'is as at first');
  const state = hasMoved ? world.note(key, later) : initial;
  return [state, recorder(`the setter of ${key}`, (given) => (typeof given === 'function' ? given(state) : given))];
}

function useEffect(effect: unknown, dependencies?: unknown[]): void {
  const world = currentWorld();
  const when = dependencies ? (dependencies.length > 0 ? 'on a change' : 'once') : 'on each render';
  world.afterwards(effect, world.numbered(`the effect that runs ${when}`));
}

function useContext(context: { displayName?: string } | undefined): unknown {
  const world = currentWorld();
  return world.supply(`useContext(${spell(context)})`, world.slots.get('useContext()'));
}

class Component {
  constructor(readonly props: unknown) {}

  setState(change: unknown): void {
    currentWorld().event('call', 'this.setState', [change]);
  }
}

const toArray = (children: unknown) => childrenOf(element('', null, children));

/** React's own hooks work only inside a renderer, so these take their place for one render. */
export const react = {
  ...{ createElement: element, Fragment: fragment, isValidElement: isElement, Component, PureComponent: Component },
  ...{ useState, useEffect, useLayoutEffect: useEffect, useContext, useCallback: same, useDeferredValue: same },
  ...{ memo: same, forwardRef: same, Suspense: 'Suspense', StrictMode: 'StrictMode' },
  useMemo: (work: () => unknown) => work(),
  useRef: (current: unknown) => ({ current }),
  createRef: () => ({ current: null }),
  useId: () => ':id:',
  useReducer: (_: unknown, given: unknown, start = same) => [start(given), recorder('dispatch', same)],
  useTransition: () => [false, (work: () => void) => work()],
  useSyncExternalStore: (_: unknown, read: () => unknown) => read(),
  createContext: (value: unknown) => ({ value, Provider: 'Provider', Consumer: 'Consumer' }),
  cloneElement: ({ type, key, props }: Element, more: object, ...children: unknown[]) =>
    element(type, { key: key ?? undefined, ...props, ...more }, ...children),
  Children: {
    toArray,
    count: (children: unknown) => toArray(children).length,
    map: (children: unknown, each: (child: unknown, at: number) => unknown) => toArray(children).map(each),
  },
};
