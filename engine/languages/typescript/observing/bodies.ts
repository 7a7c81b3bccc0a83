import { firstLine, lastLine, type SyntaxNode } from '../../../syntax/grammar';
import type { LineSpan } from '../../line-span';
import type { FunctionBody } from '../../observing';
import { type BreakageRules, breakagesIn, constantBody, soleOperand, switchedInBraces } from '../../observing-kit';
import { faultName } from '../../value-plans';
import { functionTypes } from '../outline';

const rules: BreakageRules = {
  branches: ['if_statement', 'ternary_expression'],
  conditionOf(node) {
    const condition = node.childForFieldName('condition');
    return node.type === 'if_statement' ? condition?.firstNamedChild : condition;
  },
  truths: ['true', 'false'],
  texts: ['string', 'template_string'],
  nothing: () => 'undefined',
  calls: ['call_expression'],
  operandOf: (call) => soleOperand(call, call.childForFieldName('function')?.childForFieldName('object')),
};

export function bodyOf(root: SyntaxNode, span: LineSpan): FunctionBody | undefined {
  const body = root
    .descendantsOfType(functionTypes, { row: span.startLine - 1, column: 0 }, { row: span.endLine, column: 0 })
    .find((node) => firstLine(node) >= span.startLine && lastLine(node) <= span.endLine)
    ?.childForFieldName('body');
  const isBlock = body?.type === 'statement_block';
  const all = isBlock ? body.namedChildren.filter(({ type }) => type !== 'comment') : body ? [body] : [];
  // Fields are set up right after a call of `super`, which therefore has to stay where it is.
  const statements = all.slice(all.findIndex(({ text }) => text.startsWith('super(')) + 1);
  const [first, last] = [statements[0], statements.at(-1)];
  if (!first || !last) return undefined;
  const types = statements.flatMap((each) => each.descendantsOfType('literal_type')).map((each) => each.startIndex);
  return {
    span,
    start: first.startIndex,
    end: last.endIndex,
    breakages: breakagesIn(statements, rules).filter(({ start }) => !types.includes(start)),
    switched: (choice) =>
      isBlock
        ? switchedInBraces(choice, faultName)
        : `{${switchedInBraces(choice, faultName, (code) => `return (${code});`)}}`,
  };
}

export function constantOf(root: SyntaxNode, span: LineSpan): FunctionBody[] {
  const statement = root.namedChildren.find((node) => firstLine(node) === span.startLine);
  const declaration = statement?.childForFieldName('declaration') ?? statement;
  const value = declaration?.firstNamedChild?.childForFieldName('value');
  if (declaration?.namedChildCount !== 1 || /\b(require|import)\(/.test(declaration.text)) return [];
  const either = (isBelow: string, below: string, others: string) => `${isBelow} ? ${below} : ${others}`;
  return constantBody(span, value, { ...rules, functions: [...functionTypes, 'class'] }, either);
}
