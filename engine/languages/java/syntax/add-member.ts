import type { Grammar } from '../../../syntax/grammar';
import { field, typeDeclarations } from './pieces';

/** A file in two parts, between which a member of its first class may stand. */
export const aroundNewMember = (grammar: Grammar, text: string): [before: string, after: string] =>
  grammar.read(text, (root) => {
    const body = field(
      root.namedChildren.find(({ type }) => typeDeclarations.includes(type)),
      'body',
    );
    const end = (body?.endIndex ?? 1) - 1;
    return [text.slice(0, end) + (body?.type === 'enum_body' ? ';' : ''), text.slice(end)];
  });

/** In a static method of the first class, where they may use its private names. */
export function aroundStatements(grammar: Grammar, text: string): [before: string, after: string] {
  const [before, after] = aroundNewMember(grammar, text);
  // The last statement may lack its semicolon, and end in a comment.
  return [`${before} static void given$() throws Throwable {\n`, `\n; }${after}`];
}
