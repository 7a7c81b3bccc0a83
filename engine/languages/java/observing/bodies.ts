import { firstLine, lastLine, type SyntaxNode } from '../../../syntax/grammar';
import type { LineSpan } from '../../line-span';
import type { FunctionBody } from '../../observing';
import { type BreakageRules, breakagesIn, soleOperand, switchedInBraces } from '../../observing-kit';
import { trace } from '../running/insertions';
import { functionTypes } from '../syntax/outline';
import { field, isCode } from '../syntax/pieces';

const rules: BreakageRules = {
  branches: ['if_statement', 'ternary_expression'],
  conditionOf(node) {
    const condition = field(node, 'condition');
    return node.type === 'if_statement' ? condition?.firstNamedChild : condition;
  },
  truths: ['true', 'false'],
  texts: ['string_literal'],
  nothing(value) {
    let owner = value.parent;
    while (owner && !functionTypes.includes(owner.type)) owner = owner.parent;
    const type = field(owner ?? undefined, 'type')?.text;
    if (type === 'boolean') return /^(true|false)$/.test(value.text) ? undefined : 'false';
    return type && (/^[a-z]+$/.test(type) ? '0' : 'null');
  },
  calls: ['method_invocation', 'object_creation_expression'],
  // Each misfit costs a compilation, so only those calls count that give what they were given.
  operandOf: (call) =>
    /^new \w+(List|Set|Map)<|\b(abs|copyOf|unmodifiable\w+)\([^(]*$|\.(trim|strip|clone|to\w+erCase)\(\)$/.test(
      call.text,
    )
      ? soleOperand(call, field(call, 'object'))
      : undefined,
};

export function bodyOf(root: SyntaxNode, span: LineSpan): FunctionBody | undefined {
  const method = root
    .descendantsOfType(functionTypes, { row: span.startLine - 1, column: 0 }, { row: span.endLine, column: 0 })
    .find((node) => firstLine(node) >= span.startLine && lastLine(node) <= span.endLine);
  // A call of `this` or `super` has to come first.
  const statements = (field(method, 'body')?.namedChildren ?? []).filter(
    (each) => isCode(each) && each.type !== 'explicit_constructor_invocation',
  );
  const [first, last] = [statements[0], statements.at(-1)];
  if (!first || !last) return undefined;
  // A final field has to be assigned, so it gets an empty value where another would be left out.
  const emptied = (method?.type === 'constructor_declaration' ? statements : []).flatMap((each) => {
    const value = each.firstNamedChild?.type === 'assignment_expression' && field(each.firstNamedChild, 'right');
    const edit = value && { start: value.startIndex, end: value.endIndex, description: '', likelihood: 0.6 };
    return edit ? ['null', '0', 'false'].map((text) => ({ ...edit, text })) : [];
  });
  return {
    span,
    start: first.startIndex,
    end: last.endIndex,
    breakages: [...breakagesIn(statements, rules), ...emptied],
    switched: (choice) => switchedInBraces(choice, `${trace}.fault`),
  };
}
