import type { SyntaxNode } from '../../../syntax/grammar';
import type { Observation } from '../../observations';
import { field, isRead, nameOf } from '../syntax/pieces';
import { spanOf } from './clues';
import type { Program } from './programs';

type Details = NonNullable<Observation['details']>;
export type Placing = (details: Details) => Details['injected'];

/** Puts each value of a selection at the place that first asks for it, and leaves out those that nothing does. */
export function placingIn(root: SyntaxNode, { marked, source }: Program): Placing {
  const isRun = ({ startPosition: { row } }: SyntaxNode) =>
    marked.statements.some(({ line, endLine, isHeader }) => !isHeader && line <= row + 1 && row + 1 <= endLine);
  const places = root
    .descendantsOfType(['identifier', 'method_invocation', 'field_access'])
    .filter(
      (each) =>
        isRun(each) &&
        (each.type !== 'identifier' ||
          isRead(each) ||
          field(each.parent, 'left') ||
          each.parent?.type === 'update_expression'),
    )
    .map((each) => ({
      key: each.text.replace(/\s*\n\s*/g, ''),
      call: each.type === 'method_invocation' && `${nameOf(each)}()`,
      span: spanOf(each),
    }));
  const firstSelected = marked.statements.find(({ selected }) => selected)?.line ?? 1;
  const receivers = marked.functions.map(({ receiver }) => receiver);
  return ({ injected, constructed = {} }) =>
    injected.flatMap((each) => {
      const { key, origin, span } = each;
      if (origin !== 'pinned' && Object.hasOwn(source.pins ?? {}, key)) return [];
      const asking = places.filter((place) => place.key === key || place.call === key);
      const place = asking.find((other) => other.call && other.span.startLine >= span.startLine) ?? asking[0];
      if (place) return { ...each, key: place.key, span: place.span };
      const isInstance = receivers.includes(key) && !/^new \w+\(\)$/.test(constructed[key]?.join('; ') ?? '');
      return isInstance || origin === 'pinned'
        ? { ...each, key: isInstance ? 'this' : key, span: { startLine: firstSelected, endLine: firstSelected } }
        : [];
    });
}
