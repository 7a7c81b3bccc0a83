import { orStandIn } from './library';
import { isHookName } from './usage';

const components = new WeakSet<object>();
const facades = new WeakMap<object, object>();

export const isOfPackage = (type: unknown): boolean => components.has(type as object);

/** What the project gets of a package: the same, but that its components are known and its hooks need no provider. */
export function packageExports(exports: unknown): unknown {
  if (!(exports instanceof Object)) return exports;
  const known = facades.get(exports);
  if (known) return known;
  const names = Object.keys(exports);
  const hooks = typeof exports === 'function' ? [] : names.filter((name) => name !== 'use' && isHookName(name));
  const facade = hooks.length > 0 ? Object.create(exports) : exports;
  facades.set(exports, facade);
  components.add(exports);
  for (const name of hooks.length > 0 ? names : []) {
    const hook = hooks.includes(name) && Reflect.get(exports, name);
    const wrapped = typeof hook === 'function' && Object.assign(orStandIn(hook, name), hook);
    Object.defineProperty(facade, name, { enumerable: true, get: () => wrapped || Reflect.get(exports, name) });
  }
  for (const name of names.filter((each) => /^([A-Z][a-z]|default$)/.test(each))) {
    try {
      components.add(Reflect.get(exports, name));
    } catch {
      // It is no object, or its getter fails, as those do that say what was removed.
    }
  }
  return facade;
}
