import { firstLine, type Grammar, type SyntaxNode } from '../../syntax/grammar';
import { around, isOneExpression, type Reporting, type StatementRules, stepAt } from '../evaluating';
import { docstringOf } from './outline';

/** The probe puts it among the builtins. */
const hook = '__inquest_evaluated__';

const rules: StatementRules = {
  isStep: ({ type }) => /_statement$|^(elif_clause|class_definition|decorated_definition)$/.test(type),
  firstStepIn(node) {
    const own = node.childForFieldName('definition') ?? node;
    if (!/^(function_definition|(else|except|finally|case)_clause)$/.test(own.type)) return undefined;
    const steps = own.namedChildren.find(({ type }) => type === 'block')?.namedChildren ?? [];
    const [first, second] = steps.filter(({ type }) => type !== 'comment');
    return (docstringOf(own) && second) || first;
  },
};

export function reportingAt(grammar: Grammar, text: string, line: number, expression: string): Reporting {
  const value = `(${expression})`;
  if (!grammar.read(value, (root) => isOneExpression(root, value))) return { refusal: 'not-an-expression' };
  return grammar.read(text, (root) => {
    const step = stepAt(root, line, rules);
    if (!step) return { refusal: 'no-statement' };
    // No statement can stand before an `elif`, so its condition does the reporting.
    const condition = step.type === 'elif_clause' && step.childForFieldName('condition');
    if (condition) return around(text, condition, `${hook}.call(lambda: ${value}) or (`, ')');
    const indent = indentOf(text, step);
    if (indent.trim()) return around(text, step, `${hook}.call(lambda: ${value}); `);
    return around(text, step, `with ${hook}: ${hook}.note(${value})\n${indent}`);
  });
}

const indentOf = (text: string, step: SyntaxNode) =>
  text.slice(firstLine(step) === 1 ? 0 : text.lastIndexOf('\n', step.startIndex - 1) + 1, step.startIndex);
