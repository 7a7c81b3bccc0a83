import type { SyntaxNode } from '../../../syntax/grammar';
import { blockTypes, field, type Member, methodTypes, nameOf } from './pieces';

export interface Variable {
  name: string;
  /** As it would stand before the name. `var` where the code leaves it open. */
  type: string;
  /** The node that declares it. */
  node: SyntaxNode;
  value?: SyntaxNode;
}

export const declaringTypes = [
  'variable_declarator',
  'formal_parameter',
  'catch_formal_parameter',
  'enhanced_for_statement',
  'resource',
  'instanceof_expression',
];

/** None for a node of those types that declares nothing. */
export function variableOf(node: SyntaxNode): Variable[] {
  const holder = node.type === 'variable_declarator' ? node.parent : node;
  const written = holder?.namedChildren.find(({ type }) => type !== 'modifiers');
  const type = field(holder, node.type === 'instanceof_expression' ? 'right' : 'type') ?? written;
  const name = nameOf(node);
  if (!name || !type) return [];
  const brackets = holder?.type === 'spread_parameter' ? '[]' : (field(node, 'dimensions')?.text ?? '');
  return [
    { name, type: type.text.replace(/\|.*/s, '').replace(/\s+/g, ' ') + brackets, node, value: field(node, 'value') },
  ];
}

/** A record's compact constructor has those of the record. */
export function parametersOf({ node, owners }: Member): Variable[] {
  const list = field(node.type === 'compact_constructor_declaration' ? owners.at(-1) : node, 'parameters');
  return (list?.namedChildren ?? []).flatMap((each) => {
    const declarator =
      each.type === 'spread_parameter' ? each.lastNamedChild : each.type === 'formal_parameter' && each;
    return declarator ? variableOf(declarator) : [];
  });
}

/** The local variables that are declared before a statement and may be in its scope, in the order of the text. */
export function localsAt(statement: SyntaxNode): Variable[] {
  const found: Variable[] = [];
  for (let at = statement, holder = at.parent; holder && !methodTypes.includes(holder.type); holder = at.parent) {
    const earlier = holder.namedChildren.filter(({ endIndex }) => endIndex <= at.startIndex);
    const declarations = earlier.flatMap((each) => {
      if (each.type === 'local_variable_declaration') return each.childrenForFieldName('declarator');
      if (each.type === 'switch_block_statement_group') return [];
      const isHeader =
        !blockTypes.includes(each.type) && !blockTypes.includes(holder?.type ?? '') && each.type !== 'catch_clause';
      return each.descendantsOfType([
        'instanceof_expression',
        ...(isHeader ? ['resource', 'formal_parameter', 'catch_formal_parameter'] : []),
      ]);
    });
    found.unshift(
      ...[...(holder.type === 'enhanced_for_statement' ? [holder] : []), ...declarations].flatMap(variableOf),
    );
    at = holder;
  }
  return [...new Map(found.map((each) => [each.name, each])).values()];
}

/** A type's name as reflection gives it: no package, no arguments. */
export const simpleType = (type: string): string =>
  type
    .replace(/@\w+(\(.*?\))?|\s/g, '')
    .replace(/<.*>/, '')
    .replace(/^.*\./, '');
