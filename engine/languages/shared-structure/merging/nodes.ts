import { ProblemError } from '../../../workspace/problem-error';
import { unsafeEdit } from '../../merging';
import type { Span } from '../../structure';
import type { PlainNode } from '../plain-tree';

export function refuse(cause: string, cure = 'Leave the copies as they are, or merge them by hand.'): never {
  throw new ProblemError(unsafeEdit, cause, cure);
}

/** The nearest first. */
export function ancestors(node: PlainNode): PlainNode[] {
  const found: PlainNode[] = [];
  for (let outer = node.parent; outer; outer = outer.parent) found.push(outer);
  return found;
}

export const closest = (node: PlainNode, type: RegExp): PlainNode | undefined =>
  ancestors(node).find((each) => type.test(each.type));

/** The node itself comes first. Nothing within a node that `stops` is given. */
export function descendants(
  node: PlainNode,
  stops?: (node: PlainNode) => boolean,
  found: PlainNode[] = [],
): PlainNode[] {
  found.push(node);
  if (!stops?.(node)) for (const child of node.children) descendants(child, stops, found);
  return found;
}

export const namedIn = (node: PlainNode | undefined): PlainNode[] => node?.children.filter(({ named }) => named) ?? [];
export const holds = (outer: Span, inner: Span): boolean => outer.start <= inner.start && inner.end <= outer.end;
export const hasWord = (node: PlainNode | undefined, word: string): boolean =>
  node?.children.some(({ type }) => type === word) ?? false;
export const allSame = <Item>(items: readonly Item[]): boolean => items.every((item) => item === items[0]);
