import { fragment } from '../../../elements';
import { element, shownAsWritten, tagOf } from '../../outside/elements';
import { standInOf } from '../../values/invented';
import { World } from '../../values/world';
import type { Props } from './host';
import { libraryOf } from './library';
import { isOfPackage } from './packages';

/** Holds the place of a component that is shown by its name and its props. */
export const placeholder = 'inquest-placeholder';

export class Unrendered {
  constructor(
    readonly tag: string,
    readonly props: Props,
  ) {}
}

/** React would move these into the head of the page. */
const hoisted = /^(title|meta|link|script|style|html|head|body)$/;

/** What JSX builds: an element of the project's React, or plain data of the same form where it has none. */
export function jsx(type: unknown, given: Props | null, ...children: unknown[]): object {
  const world = World.current;
  const React = world && libraryOf(world)?.React;
  if (!world || !React) return element(type, given, ...children);
  if (!world.loaded.react.isMounted) return shownAsWritten(React.createElement(type, given, ...children));
  const { key, ref, children: inProps, ...props } = { ...given };
  const inside = (children.length > 0 ? children : inProps === undefined ? [] : [inProps]).map(asText);
  const standingFor = (tag: string) => {
    const content = inside.filter((each) => typeof each !== 'function');
    const shown = new Unrendered(tag, { ...props, children: inside.find((each) => typeof each === 'function') });
    return React.createElement(placeholder, { ...(key !== undefined && { key }), ref, shown }, ...content);
  };
  // A package's component may need a provider or a whole page around it, and hides what it was given.
  const isForeign = typeof type === 'string' ? hoisted.test(type) : standInOf(type) || isOfPackage(type);
  if (isForeign) return standingFor(tagOf({ type }));
  // What a provider hands down is all that it is for.
  if (world.loaded.react.isProvider && typeof type === 'object' && 'value' in props && !Object(type).render)
    return React.createElement(type, given, standingFor('Provider'));
  const isHost = typeof type === 'string' || type === fragment;
  return shownAsWritten(React.createElement(type, given, ...(isHost ? inside : children)));
}

/** React shows nothing for a function, which a stand-in is. */
export function asText(child: unknown): unknown {
  const standIn = standInOf(child);
  return standIn && !standIn.isFunction ? `<${standIn.key}>` : Array.isArray(child) ? child.map(asText) : child;
}
