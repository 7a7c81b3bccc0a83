import type { Grammar, SyntaxNode } from '../../../syntax/grammar';
import { around, isOneExpression, type Reporting, type StatementRules, stepAt } from '../../evaluating';

const lists = /^(block|constructor_body|switch_block_statement_group)$/;

/** The project is compiled without the probe, so it is reached by reflection. */
const tell = (method: string, value: string) =>
  `Class.forName("inquest.hooks.Evaluations").getMethod("${method}", Object.class).invoke(null, new Object[] {${value}});`;

const isSwitchStatement = ({ type, parent }: SyntaxNode) =>
  type === 'switch_expression' && (lists.test(parent?.type ?? '') || parent?.type === 'labeled_statement');

const isStatement = (node: SyntaxNode) =>
  isSwitchStatement(node) ||
  /_statement$/.test(node.type) ||
  (node.type === 'local_variable_declaration' && node.parent?.type !== 'for_statement');

const rules: StatementRules = {
  isStep: isStatement,
  firstStepIn(node) {
    const opensBody = /^((method|constructor|compact_constructor)_declaration|(catch|finally)_clause|switch_rule)$/;
    // A block that opens on the line, in a statement that began earlier, is such as that of an `else`.
    const body = /^(block|switch_block_statement_group)$/.test(node.type)
      ? node
      : opensBody.test(node.type) && node.lastNamedChild;
    if (!body) return undefined;
    return isStatement(body) ? body : body.namedChildren.find(isStatement);
  },
};

export function reportingAt(grammar: Grammar, text: string, line: number, expression: string): Reporting {
  const value = `(${expression})`;
  if (!grammar.read(`class A { Object a = ${value}; }`, (root) => isOneExpression(root, value)))
    return { refusal: 'not-an-expression' };
  const attempt = `try { ${tell('note', value)} } catch (Throwable inquest$1) { ${tell('fail', 'inquest$1')} }`;
  const report = `try { ${attempt} } catch (ReflectiveOperationException inquest$2) { } `;
  return grammar.read(text, (root) => {
    let step = stepAt(root, line, rules);
    while (step?.parent?.type === 'labeled_statement') step = step.parent;
    if (!step?.parent) return { refusal: 'no-statement' };
    if (lists.test(step.parent.type)) return around(text, step, report);
    const choice = step.parent.type === 'switch_rule' ? step.parent.parent?.parent : undefined;
    const givesValue = step.type === 'expression_statement' && choice && !isSwitchStatement(choice);
    return around(text, step, `{ ${report}${givesValue ? 'yield ' : ''}`, ' }');
  });
}
