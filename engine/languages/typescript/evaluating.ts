import type { SyntaxNode } from '../../syntax/grammar';
import { around, isOneExpression, type Reporting, type StatementRules, stepAt } from '../evaluating';
import { functionTypes } from './outline';
import type { ReadTree } from './parse';

/** The probe defines it. `Object` makes it `any`, for the compilers that check types, in a way that JavaScript takes too. */
const hook = 'Object(globalThis).__inquest_evaluated__';
const lists = /^(program|statement_block|switch_case|switch_default)$/;

const isStatement = ({ type, parent }: SyntaxNode) =>
  /_statement$|^(lexical|variable|class|enum)_declaration$/.test(type) &&
  parent?.type !== 'export_statement' &&
  !(parent?.type === 'for_statement' && /^(\w+_declaration|empty_statement)$/.test(type));

const isBareBody = (node: SyntaxNode) =>
  node.parent?.type === 'arrow_function' && node.parent.childForFieldName('body')?.id === node.id;

/** The function that a statement or a field is there to define. */
function functionIn(node: SyntaxNode | null | undefined): SyntaxNode | undefined {
  if (!node || functionTypes.includes(node.type)) return node ?? undefined;
  if (/^((lexical|variable)_declaration|expression_statement)$/.test(node.type))
    return functionIn(node.firstNamedChild);
  const holds = /^(export_statement|variable_declarator|assignment_expression|(public_)?field_definition)$/;
  return holds.test(node.type) ? functionIn(node.lastNamedChild) : undefined;
}

const rules: StatementRules = {
  isStep: isStatement,
  firstStepIn(node) {
    if (/^switch_(case|default)$/.test(node.type)) return node.namedChildren.find(isStatement);
    if (node.type === 'else_clause' && node.firstNamedChild?.type !== 'statement_block')
      return node.namedChildren.find(isStatement);
    const isClause = /^(else|catch|finally)_clause$/.test(node.type);
    const body = isClause ? node.lastNamedChild : functionIn(node)?.childForFieldName('body');
    if (body?.type !== 'statement_block') return body ?? undefined;
    return body.namedChildren.find(isStatement);
  },
};

export function reportingAt(read: ReadTree, text: string, line: number, expression: string): Reporting {
  const value = `(${expression})`;
  if (!read(value, (root) => isOneExpression(root, value))) return { refusal: 'not-an-expression' };
  const report = `try { ${hook}.note(${value}); } catch (thrown) { ${hook}.fail(thrown); } `;
  return read(text, (root) => {
    let step = stepAt(root, line, rules);
    while (step?.parent?.type === 'labeled_statement') step = step.parent;
    if (!step) return { refusal: 'no-statement' };
    if (isBareBody(step)) return around(text, step, `{ ${report}return (`, '); }');
    return lists.test(step.parent?.type ?? '')
      ? around(text, step, `;${report}`)
      : around(text, step, `{ ${report}`, ' }');
  });
}
