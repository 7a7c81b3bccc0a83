import { firstLine, type Grammar, type SyntaxNode } from '../../syntax/grammar';
import type { Mutation } from '../language';
import type { LineSpan } from '../line-span';
import type { Scope } from '../mutation-kit';
import { mutationRules } from './mutation-rules';

export function mutationsOf(grammar: Grammar, root: SyntaxNode, span: LineSpan): Mutation[] {
  const from = { row: span.startLine - 1, column: 0 };
  const definition = root
    .descendantsOfType('function_definition', from, { row: span.endLine, column: 0 })
    .find((node) => firstLine(node) >= span.startLine);
  // A span with no function in it is code at the top of the file.
  const parts = definition
    ? [...defaultsOf(definition), definition.childForFieldName('body')]
    : root.namedChildren.filter((node) => firstLine(node) >= span.startLine && firstLine(node) <= span.endLine);
  const scope = scopeOf(definition);
  return parts
    .flatMap((part) => (part ? grammar.capture('mutations', part) : []))
    .filter(({ node }) => !isAnnotation(node))
    .flatMap(({ name, node }) => mutationRules[name]?.(node, scope) ?? []);
}

const defaultsOf = (definition: SyntaxNode) =>
  definition.childForFieldName('parameters')?.namedChildren.map((parameter) => parameter.childForFieldName('value')) ??
  [];

function isAnnotation(node: SyntaxNode): boolean {
  const parent = node.parent;
  return parent !== null && parent.type !== 'block' && (parent.type === 'type' || isAnnotation(parent));
}

function scopeOf(definition: SyntaxNode | undefined): Scope {
  const variables = new Map<string, number>();
  const fields = new Set<string>();
  if (!definition) return { variables, fields };
  const bind = (target: SyntaxNode | null | undefined, from: number) => {
    if (!target || /^(attribute|subscript|type)$/.test(target.type)) return;
    if (target.type === 'identifier' && !variables.has(target.text)) variables.set(target.text, from);
    for (const part of target.namedChildren) bind(part, from);
  };
  for (const parameter of definition.childForFieldName('parameters')?.namedChildren ?? []) {
    bind(parameter.childForFieldName('name') ?? parameter, 0);
  }
  for (const node of definition.descendantsOfType(['assignment', 'for_statement', 'for_in_clause'])) {
    // A comprehension's variable is used before the clause that binds it.
    const from = node.type === 'for_in_clause' ? node.parent?.startIndex : node.childForFieldName('right')?.endIndex;
    bind(node.childForFieldName('left'), from ?? node.endIndex);
  }
  let owner = definition.parent;
  while (owner && owner.type !== 'class_definition') owner = owner.parent;
  for (const attribute of (owner ?? definition).descendantsOfType('attribute')) {
    const called = attribute.parent?.type === 'call';
    if (!called && attribute.childForFieldName('object')?.text === 'self') fields.add(attribute.lastChild?.text ?? '');
  }
  for (const name of ['self', 'cls', '_']) variables.delete(name);
  return { variables, fields };
}
