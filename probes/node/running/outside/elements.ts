import { inspect } from 'node:util';
import { childrenOf, type Element, fragment, isElement, mark } from '../../elements';
import { standInOf } from '../values/invented';

/** An element as plain data. Its components are not rendered. */
export function element(type: unknown, given: object | null, ...children: unknown[]): Element {
  const { key, ...props } = { ...given } as Record<string, unknown>;
  if (children.length > 0) props.children = children.length === 1 ? children[0] : children;
  return shownAsWritten({ $$typeof: mark, type, key: key === undefined ? null : String(key), props });
}

export const shownAsWritten = <T extends object>(made: T): T =>
  Object.defineProperty(made, inspect.custom, { value: () => written(made as Element) });

function written(made: Element): string {
  const braced = (value: unknown) => `{${inspect(value, { breakLength: Number.POSITIVE_INFINITY })}}`;
  const attributes = Object.entries(made.props)
    .filter(([name, value]) => name !== 'children' && value !== undefined)
    .map(([name, value]) => ` ${name}=${typeof value === 'string' ? JSON.stringify(value) : braced(value)}`);
  const inside = childrenOf(made).map((each) =>
    typeof each === 'string' ? each : isElement(each) ? written(each) : braced(each),
  );
  return `<${tagOf(made)}${attributes.join('')}${inside.length > 0 ? `>${inside.join('')}</${tagOf(made)}>` : ' />'}`;
}

export function tagOf({ type }: Pick<Element, 'type'>): string {
  if (typeof type === 'string' || type === fragment) return typeof type === 'string' ? type : '';
  return (
    standInOf(type)?.key.split('.').at(-1) ??
    Object(type).displayName ??
    (typeof type === 'function' ? type.name : 'Component')
  );
}
