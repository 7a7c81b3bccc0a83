import { spell } from '../values/snapshots';
import { currentWorld } from '../values/world';
import { childrenOf, type Element, element, fragment, isElement } from './elements';
import { Renders } from './renders';

const same = <T>(value: T): T => value;

/** A setter or a dispatcher, whose calls are recorded. */
const recorder = (name: string, resolve: (given: unknown) => unknown) => (given: unknown) =>
  currentWorld().event('call', name, [resolve(given)]);

const kept = <T>(make: () => T, dependencies: unknown): T => Renders.of().kept(make, dependencies);

/** State is known by its first value, so that renaming it changes nothing. A plain one may have moved on since. */
function useState(first: unknown): unknown[] {
  const [world, renders] = [currentWorld(), Renders.of()];
  const { key, held, set } = kept(() => {
    const initial = typeof first === 'function' ? first() : first;
    const key = world.numbered(`useState(${spell(initial)})`);
    const isAnyText = !/useState<(?!string>)/.test(world.program.source.text);
    const later =
      typeof initial === 'boolean' ? !initial : initial === 0 ? 1 : initial === '' && isAnyText ? 'text' : initial;
    const hasMoved = !Object.is(later, initial) && !world.ask(key, world.slots.get('useState()'), 'is as at first');
    if (!Object.is(later, initial)) renders.laterStates.set(key, hasMoved ? initial : later);
    const held = hasMoved ? world.note(key, later) : initial;
    const set = recorder(`the setter of ${key}`, (given) =>
      typeof given === 'function' ? given(now(key, held)) : given,
    );
    return { key, held, set };
  }, []);
  function now(name: string, value: unknown): unknown {
    return renders.moved === name ? renders.laterStates.get(name) : value;
  }
  return [now(key, held), set];
}

function useEffect(effect: unknown, dependencies?: unknown[]): void {
  const world = currentWorld();
  kept(() => world.afterwards(effect, world.numbered('the effect')), dependencies);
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

/** React's own hooks work only inside a renderer, so these take their place. */
export const react = {
  ...{ createElement: element, Fragment: fragment, isValidElement: isElement, Component, PureComponent: Component },
  ...{ useState, useEffect, useLayoutEffect: useEffect, useContext, useDeferredValue: same },
  ...{ memo: same, forwardRef: same, Suspense: 'Suspense', StrictMode: 'StrictMode' },
  useMemo: kept,
  useCallback: (callback: unknown, dependencies: unknown) => kept(() => callback, dependencies),
  useRef: (current: unknown) => kept(() => ({ current }), []),
  createRef: () => ({ current: null }),
  useId: () => ':id:',
  useReducer: (_: unknown, given: unknown, start = same) => kept(() => [start(given), recorder('dispatch', same)], []),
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
