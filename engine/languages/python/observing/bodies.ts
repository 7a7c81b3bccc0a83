import { firstLine, lastLine, type SyntaxNode } from '../../../syntax/grammar';
import type { LineSpan } from '../../line-span';
import type { FunctionBody, Switch } from '../../observing';
import { type BreakageRules, breakagesIn, constantBody, soleOperand } from '../../observing-kit';
import { faultName } from '../../value-plans';

const rules: BreakageRules = {
  branches: ['if_statement', 'elif_clause', 'conditional_expression', 'if_clause'],
  conditionOf: (node) => node.childForFieldName('condition') ?? node.namedChildren[node.type === 'if_clause' ? 0 : 1],
  truths: ['True', 'False'],
  texts: ['string'],
  nothing: () => 'None',
  calls: ['call'],
  operandOf: (call) => soleOperand(call, call.childForFieldName('function')?.childForFieldName('object')),
};
const globalStatement = /^([ \t]*)(global [\w, ]+)/gm;

export function bodyOf(root: SyntaxNode, text: string, span: LineSpan): FunctionBody | undefined {
  const definition = root
    .descendantsOfType('function_definition', { row: span.startLine - 1, column: 0 }, { row: span.endLine, column: 0 })
    .find((node) => firstLine(node) >= span.startLine);
  const block = definition?.childForFieldName('body');
  const statements = (block?.namedChildren ?? []).filter(
    (each) => each.type !== 'comment' && !/^(string|ellipsis)$/.test(each.firstChild?.type ?? ''),
  );
  const [first, last] = [statements[0], statements.at(-1)];
  if (!definition || !first || !last || lastLine(last) > span.endLine) return undefined;
  const lead = text.slice(text.lastIndexOf('\n', first.startIndex) + 1, first.startIndex);
  const isOnHeader = lead.trim() !== '';
  const margin = isOnHeader ? `${/^\s*/.exec(lead)?.[0]} ` : lead;
  // A name may be declared global only before its first use.
  const globals = [...text.slice(first.startIndex, last.endIndex).matchAll(globalStatement)].map((each) => each[2]);
  const write = (choice: Switch): string => {
    if (typeof choice === 'string') return choice.replace(globalStatement, '$1pass');
    const [below, others] = [choice.below, choice.others].map((each) => deeper(`\n${margin}${write(each)}`, margin));
    return `if ${faultName} < ${choice.limit}:${below}\n${margin}else:${others}`;
  };
  return {
    span,
    start: first.startIndex,
    end: last.endIndex,
    breakages: breakagesIn(statements, rules),
    switched: (choice) => [...(isOnHeader ? [''] : []), ...globals, write(choice)].join(`\n${margin}`),
  };
}

export function constantOf(root: SyntaxNode, span: LineSpan): FunctionBody[] {
  const statement = root.namedChildren.find((node) => firstLine(node) === span.startLine);
  const value = statement?.firstNamedChild?.childForFieldName('right');
  const either = (isBelow: string, below: string, others: string) => `${below} if ${isBelow} else ${others}`;
  return constantBody(span, value, { ...rules, functions: ['lambda', 'assignment'] }, either);
}

/** The lines of a long text are part of its value, and stay as they are. */
const deeper = (code: string, margin: string) =>
  code.replace(/("""|''')[\s\S]*?\1|\n/g, (found) => (found === '\n' ? `\n${margin[0]}` : found));
