import { inspect } from 'node:util';
import { standInOf } from '../values/invented';

export interface Element {
  $$typeof: symbol;
  type: unknown;
  key: string | null;
  props: Record<string, unknown>;
}

const mark = Symbol.for('react.transitional.element');
const marks = [mark, Symbol.for('react.element')];
export const fragment = Symbol.for('react.fragment');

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

export const isElement = (value: unknown): value is Element =>
  typeof value === 'object' && value !== null && marks.includes((value as Element).$$typeof);

export function tagOf({ type }: Pick<Element, 'type'>): string {
  if (typeof type === 'string' || type === fragment) return typeof type === 'string' ? type : '';
  return (
    standInOf(type)?.key.split('.').at(-1) ??
    Object(type).displayName ??
    (typeof type === 'function' ? type.name : 'Component')
  );
}

/** As they would be shown: flat, with neighbouring texts joined, and without what shows nothing. */
export function childrenOf(parent: Element): unknown[] {
  const shown: unknown[] = [];
  const add = (child: unknown): void => {
    if (Array.isArray(child)) child.forEach(add);
    else if (isElement(child) && child.type === fragment && child.key === null) add(child.props.children);
    else if (typeof child === 'string' || typeof child === 'number') {
      const text = `${typeof shown.at(-1) === 'string' ? shown.pop() : ''}${child}`;
      if (text) shown.push(text);
    } else if (child !== undefined && child !== null && typeof child !== 'boolean') shown.push(child);
  };
  add(parent.props.children);
  return shown;
}
