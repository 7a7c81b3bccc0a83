// The project's own React, and the few places where Inquest stands around it.
import { standInOf } from '../../values/invented';
import { currentWorld, World } from '../../values/world';

export interface Root {
  render(tree: unknown): void;
  unmount(): void;
}

type Setter = (next: unknown) => void;

interface React {
  createElement(type: unknown, props?: object | null, ...children: unknown[]): object;
  createContext(first: unknown): Context;
  useContext(context: Context): unknown;
  useState(first: unknown): [unknown, Setter];
  useId(): string;
  Component: new (props: object) => { props: { children?: unknown }; state: object; setState(state: object): void };
}

export interface Context {
  Provider: unknown;
}

export interface Library {
  React: React;
  /** Its value changes when the providers above the component do. */
  above: Context;
  createRoot(container: object): Root;
}

/** Answers for a context that no component in the tree provides. */
export type Provide = (context: Context, first: unknown) => unknown;

/** What React means to do next. It lasts from run to run, since its scheduler would wait for ever for a lost task. */
export const tasks: (() => void)[] = [];
const later = (task: () => void) => tasks.push(task);
const nothing = () => {};
const aboves = new WeakMap<React, Context>();

/** The production build says the same in every run, whereas the other warns only once and renders again to say where. */
const globals = {
  process: { env: { NODE_ENV: 'production' } },
  window: { HTMLIFrameElement: class {} },
  document: undefined,
  navigator: undefined,
  console: { error: nothing, warn: nothing },
  reportError: nothing,
  performance: { now: () => 0 },
  setImmediate: later,
  queueMicrotask: later,
  setTimeout: later,
  clearTimeout: nothing,
};

export const reactAdapter = {
  files: /[\\/]node_modules[\\/](react|react-dom|scheduler)[\\/](?!.*(server|static))/,
  globals,
  adapt(path: string, exports: unknown): void {
    if (/[\\/]react[\\/]index\.js$/.test(path)) surround(exports as React);
    // A portal's content shows wherever it is put, and the page that it would go to is a stand-in.
    if (/[\\/]react-dom[\\/]index\.js$/.test(path))
      Reflect.set(Object(exports), 'createPortal', (children: unknown) => children);
  },
};

class NoProvider extends Error {}
/** The calls of packages' hooks that are under way. */
let openHooks = 0;

/** A package's hook that needs a provider above the component, such as a router, speaks for the outside. */
export const orStandIn =
  (hook: (...given: unknown[]) => unknown, name: string) =>
  (...given: unknown[]): unknown => {
    openHooks++;
    try {
      return hook(...given);
    } catch (error) {
      if (!(error instanceof NoProvider)) throw error;
    } finally {
      openHooks--;
    }
    const world = currentWorld();
    return Reflect.apply(world.make.standIn(name, world.slots.get(`.${name}`)) as typeof hook, undefined, given);
  };

function surround(React: React): void {
  const { createContext, useContext, useState } = React;
  const above = createContext(undefined);
  const firsts = new WeakMap<Context, unknown>();
  aboves.set(React, above);
  React.createContext = (first) => {
    const context = createContext(first);
    firsts.set(context, first);
    return context;
  };
  React.useContext = (context) => {
    const value = standInOf(context) ? undefined : useContext(context);
    const provided = useContext(above) as { provide: Provide } | undefined;
    if (!provided || !Object.is(value, firsts.get(context))) return value;
    if (openHooks === 0) return provided.provide(context, value);
    if (value === null || value === undefined) throw new NoProvider();
    return value;
  };
  // React counts on from one run to the next.
  React.useId = () => String(useState(() => World.current?.numbered(':id:'))[0]);
  // Any stand-in can be called, so React would take it for a function that gives the state.
  const asState = (value: unknown) => (standInOf(value)?.isFunction === false ? () => value : value);
  const setters = new WeakMap<Setter, Setter>();
  React.useState = (first) => {
    const [value, set] = useState(asState(first));
    const setter = setters.get(set) ?? ((next: unknown) => set(asState(next)));
    setters.set(set, setter);
    return [value, setter];
  };
}

/** Undefined where the project lacks React or its renderer for the DOM. */
export function libraryOf({ make: { modules } }: World): Library | undefined {
  const React = modules.find('react') as React | undefined;
  const above = React && aboves.get(React);
  if (!React || !above) return undefined;
  const client = modules.find('react-dom/client') as Pick<Library, 'createRoot'> | undefined;
  if (client) return { React, above, createRoot: client.createRoot };
  const legacy = modules.find('react-dom') as { render(tree: unknown, container: object): void } | undefined;
  const createRoot = (container: object): Root => ({
    render: (tree) => legacy?.render(tree, container),
    unmount: () => legacy?.render(null, container),
  });
  return legacy && { React, above, createRoot };
}

const wordings: Record<string, string> = {
  185: 'Maximum update depth exceeded',
  300: 'Rendered fewer hooks than during the previous render',
  301: 'Too many re-renders',
  310: 'Rendered more hooks than during the previous render',
};

/** The production build only numbers its errors. Those of the others come of an invented value that is no element. */
export function reworded(error: unknown): unknown {
  const number = error instanceof Error && /^Minified React error #(\d+)/.exec(error.message)?.[1];
  if (!number) return error;
  const wording = wordings[number];
  if (!wording) return new TypeError(`React cannot render this (error ${number})`);
  const made = new Error(wording);
  World.current?.intended.add(made);
  return made;
}
