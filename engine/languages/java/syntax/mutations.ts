import { firstLine, type Grammar, lastLine, type SyntaxNode } from '../../../syntax/grammar';
import type { Mutation } from '../../language';
import type { LineSpan } from '../../line-span';
import { mutationRules, type Variable } from './mutation-rules';
import { functionTypes } from './outline';

const localTypes = ['formal_parameter', 'local_variable_declaration', 'enhanced_for_statement'];

export function mutationsOf(grammar: Grammar, root: SyntaxNode, span: LineSpan): Mutation[] {
  const part = root
    .descendantsOfType(
      [...functionTypes, 'field_declaration', 'constant_declaration', 'expression_statement', 'enum_constant'],
      { row: span.startLine - 1, column: 0 },
      { row: span.endLine, column: 0 },
    )
    .find((node) => firstLine(node) >= span.startLine && lastLine(node) <= span.endLine);
  if (!part) return [];
  const variables = [...part.descendantsOfType(localTypes), ...fieldsAround(part)].flatMap(variablesOf);
  const body = functionTypes.includes(part.type) ? part.childForFieldName('body') : part;
  return grammar
    .capture('mutations', body ?? part)
    .flatMap(({ name, node }) => mutationRules[name]?.(node, variables) ?? []);
}

function fieldsAround({ parent }: SyntaxNode): SyntaxNode[] {
  if (!parent) return [];
  const fields = parent.namedChildren.filter(({ type }) => type === 'field_declaration');
  return fields.length > 0 ? fields : fieldsAround(parent);
}

function variablesOf(declaration: SyntaxNode): Variable[] {
  const type = declaration.childForFieldName('type')?.text ?? '';
  const declarators = declaration.childrenForFieldName('declarator');
  const isField = declaration.type === 'field_declaration';
  const holder = declaration.type === 'formal_parameter' ? declaration.parent?.parent : declaration.parent;
  const isLoop = declaration.type === 'enhanced_for_statement';
  return (declarators.length > 0 ? declarators : [declaration]).map((each) => ({
    name: each.childForFieldName('name')?.text ?? '',
    type,
    isField,
    from: isField ? 0 : ((isLoop ? each.childForFieldName('value') : each)?.endIndex ?? 0),
    to: (isLoop ? declaration : holder)?.endIndex ?? 0,
  }));
}
