import { ancestorsOf, dottedName, holds, isCall, isClass, isFunction, type Node, walk } from '../../source/ast';
import { ownName } from '../../source/names';
import type { Program } from '../../source/program';

/** What the versions of some code do with React. */
export interface ReactUsage {
  isInstalled: boolean;
  callsHooks: boolean;
  /** The target is a component, a hook or a member of a class component, and React is there to mount it. */
  isMounted: boolean;
  isProvider: boolean;
  /** Where React is missing: whether a difference in what its stand-in is asked would mean anything. */
  asksAlike: boolean;
  importsReact: boolean;
}

export const isHookName = (name: string | undefined): boolean => /^use([A-Z]|$)/.test(name ?? '');

export function usageOf(programs: Program[], isInstalled: boolean): ReactUsage {
  const hooks = programs.map(({ target, fragment, needed }) => hooksIn(target ? [target] : [...fragment, ...needed]));
  const callsHooks = hooks.some((each) => each.length > 0);
  const isMountable = ({ target }: Program) => {
    if (!target || ancestorsOf(target).some(isFunction)) return false;
    const name = ownName(target) ?? '';
    if (componentClassOf(target)) return true;
    if (ancestorsOf(target).some(isClass)) return false;
    const hasElements = holds(target.body, ({ type }) => type.startsWith('JSX'), true);
    return isHookName(name)
      ? callsHooks
      : /^([A-Z]|default$)/.test(name) && !target.async && (callsHooks || hasElements);
  };
  return {
    isInstalled,
    callsHooks,
    isMounted: isInstalled && programs.some(isMountable),
    isProvider: programs.some(({ target }) => target && /Provider$/.test(ownName(target) ?? '')),
    asksAlike: hooks.every((each) => each.join() === hooks[0]?.join() && !/use(State|Reducer|Ref)/.test(each.join())),
    importsReact: programs.some(({ source }) => /['"]react['"]/.test(source.text)),
  };
}

/** The name of the class component that has this as a member of its instances. */
export function componentClassOf(target: Node): string | undefined {
  const owner = ancestorsOf(target).slice(0, 3).find(isClass);
  const isStatic = 'static' in target && target.static;
  const base = owner?.superClass && !isStatic ? dottedName(owner.superClass) : undefined;
  return owner && /^(React\.)?(Pure)?Component$/.test(base ?? '') ? ownName(owner) : undefined;
}

function hooksIn(roots: Node[]): string[] {
  const names: string[] = [];
  const note = (node: Node) => {
    const name = isCall(node) ? dottedName(node.callee)?.replace(/^React\./, '') : undefined;
    if (name && isHookName(name)) names.push(name);
  };
  for (const root of roots) walk(root, note);
  return names;
}
