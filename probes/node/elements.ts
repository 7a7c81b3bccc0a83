// React's elements, as both probes read them.
export interface Element {
  $$typeof: symbol;
  type: unknown;
  key: string | null;
  props: Record<string, unknown>;
}

export const mark = Symbol.for('react.transitional.element');
const marks = [mark, Symbol.for('react.element')];
export const fragment = Symbol.for('react.fragment');

export const isElement = (value: unknown): value is Element =>
  typeof value === 'object' && value !== null && marks.includes((value as Element).$$typeof);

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
