import type { SyntaxNode } from '../syntax/grammar';
import type { Member, TypeOutline } from './contracts';
import type { ValueType } from './oracle-tree';

export const childrenOfType = (node: SyntaxNode | null | undefined, ...types: string[]): SyntaxNode[] =>
  node?.namedChildren.filter((child) => types.includes(child.type)) ?? [];

export const fieldText = (node: SyntaxNode, field: string): string => node.childForFieldName(field)?.text ?? '';

/** Splits a written type at a separator that stands outside all brackets. */
export function splitOutside(text: string, separator: string): string[] {
  const pieces = [''];
  let depth = 0;
  for (const character of text.replaceAll('=>', '⇒')) {
    if ('<[({'.includes(character)) depth++;
    if ('>])}'.includes(character)) depth--;
    if (character === separator && depth === 0) pieces.push('');
    else pieces[pieces.length - 1] += character === '⇒' ? '=>' : character;
  }
  return pieces.map((piece) => piece.trim()).filter((piece) => piece !== '');
}

const question = /^_?(is|has|can|contains|includes|supports|exists|equals|matches|starts|ends|are|was)(?![a-z])/;
const reading = /^(get(?![a-z])|(size|length|count|capacity|remaining|peek|width|height|rank|degree|signum)$)/;
const acting = /^get_?(and|or_?create|next)/i;
const change = /(?<![=!<>])=(?![=>])|\+\+|--|\b(del|delete|yield|await)\b/;
const changingCall = /\.(add|put|set|remove|push|pop|shift|append|clear|next|read|write|close|update|insert|poll)\w*\(/;

/**
 * Whether a method only reads. Its name must ask a question or its body be one `return`, and the body may hold no
 * assignment to a field and no call that changes things.
 */
export function looksPure(name: string, body: string): boolean {
  if (acting.test(name) || changingCall.test(body)) return false;
  if (/\b(this|self)\.[\w#]+\s*([-+*/|&]?=(?!=)|\+\+|--)/.test(body)) return false;
  const isOneRead = /^\{?\s*return\b[^;(\n]*;?\s*\}?$/.test(body) && !change.test(body);
  return isOneRead || question.test(name) || reading.test(name);
}

/**
 * Standard types from a table. Each key is `Name` or `Name: Supertype Supertype`, and each member is
 * `type name(parameter types) what it tells`, without the brackets for a field.
 */
export function standardTypes(
  table: Record<string, string[]>,
  parseType: (text: string) => ValueType,
): Map<string, TypeOutline> {
  const member = (line: string): Member => {
    const [, type = '', name = '', list, doc = ''] = /^(\S+) (\w+)(?:\((.*?)\))? ?(.*)$/.exec(line) ?? [];
    const parameters = list === undefined ? undefined : splitOutside(list, ',').map((each) => parseType(each));
    return { name, type: parseType(type), parameters, isStatic: /^[A-Z_]+$/.test(name), isPure: true, doc };
  };
  return new Map(
    Object.entries(table).map(([heading, members]) => {
      const [name = '', ...supertypes] = heading.split(/:? /);
      const outline = { name, type: parseType(name), supertypes: supertypes.map((each) => parseType(each)) };
      return [name, { ...outline, members: members.map(member) }];
    }),
  );
}
