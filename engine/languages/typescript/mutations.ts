import { firstLine, type Grammar, lastLine, type SyntaxNode } from '../../syntax/grammar';
import type { Mutation } from '../language';
import type { LineSpan } from '../line-span';
import type { Scope } from '../mutation-kit';
import { mutationRules } from './mutation-rules';
import { functionTypes } from './outline';

export function mutationsOf(grammar: Grammar, root: SyntaxNode, span: LineSpan): Mutation[] {
  const within = (node: SyntaxNode) => firstLine(node) >= span.startLine && lastLine(node) <= span.endLine;
  const definition = root
    .descendantsOfType(functionTypes, { row: span.startLine - 1, column: 0 }, { row: span.endLine, column: 0 })
    .find(within);
  const parts = definition ? [definition] : root.namedChildren.filter(within);
  const scope = scopeOf(definition);
  return parts
    .flatMap((part) => grammar.capture('../typescript/mutations', part))
    .filter(({ node }) => !isType(node))
    .flatMap(({ name, node }) => mutationRules[name]?.(node, scope) ?? []);
}

function isType({ parent }: SyntaxNode): boolean {
  return parent !== null && parent.type !== 'statement_block' && (/^type_|_type$/.test(parent.type) || isType(parent));
}

function scopeOf(definition: SyntaxNode | undefined): Scope {
  const variables = new Map<string, number>();
  const fields = new Set<string>();
  if (!definition) return { variables, fields };
  const bind = (target: SyntaxNode | null, from: number) => {
    if (!target) return;
    const isName = /^(identifier|shorthand_property_identifier_pattern)$/.test(target.type);
    if (isName && !variables.has(target.text)) variables.set(target.text, from);
    const inner = target.childForFieldName('pattern') ?? target.childForFieldName('left');
    for (const part of inner ? [inner] : target.namedChildren) bind(part, from);
  };
  for (const node of definition.descendantsOfType([...functionTypes, 'variable_declarator', 'for_in_statement'])) {
    if (node.type === 'variable_declarator') bind(node.childForFieldName('name'), node.endIndex);
    else if (node.type === 'for_in_statement') bind(node.childForFieldName('left'), node.startIndex);
    else bind(node.childForFieldName('parameters') ?? node.childForFieldName('parameter'), node.startIndex);
  }
  let owner = definition.parent;
  while (owner && owner.type !== 'class_body') owner = owner.parent;
  for (const member of (owner ?? definition).descendantsOfType('member_expression')) {
    const called = member.parent?.type === 'call_expression';
    if (!called && member.childForFieldName('object')?.type === 'this') fields.add(member.lastChild?.text ?? '');
  }
  return { variables, fields };
}
