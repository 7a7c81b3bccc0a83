import type { Grammar, SyntaxNode } from '../../syntax/grammar';
import { type Outermost, type TopLevel, wordsIn } from '../top-level';

export const pythonTopLevel = (grammar: Grammar): TopLevel => ({
  read: (text) => grammar.read(text, statementsOf),
  mentions: wordsIn,
  filler: '',
});

function statementsOf(root: SyntaxNode): Outermost[] {
  const nodes = root.children.filter(({ type }) => type !== 'comment');
  const isBroken = root.isError;
  let start = 0;
  return nodes.map((node, at) => {
    const { type, endIndex: end } = node;
    const hasError = isBroken || node.hasError;
    const sharesLine = [node, nodes[at - 1], nodes[at + 1]].some((each) => each?.type === ';');
    const isNeeded = hasError || sharesLine || type.includes('import');
    const part = { start, end, names: namesOf(node), sort: type, isNeeded };
    start = end;
    return { parts: [part], hasError };
  });
}

function namesOf(node: SyntaxNode): string[] {
  if (node.type.endsWith('_definition')) {
    return wordsIn((node.childForFieldName('definition') ?? node).childForFieldName('name')?.text ?? '');
  }
  const value = node.type === 'expression_statement' ? node.firstNamedChild : node;
  const right = value?.type === 'assignment' ? value.childForFieldName('right') : null;
  // What is only read on the right stays as it is, unless a method is called there or something more is bound.
  if (right && right.descendantsOfType(['assignment', 'named_expression', 'attribute']).length === 0) {
    return wordsIn(value?.childForFieldName('left')?.text ?? '');
  }
  const called = value?.type === 'call' ? value.childForFieldName('function') : null;
  return wordsIn((called?.type === 'identifier' ? value?.childForFieldName('arguments')?.text : node.text) ?? '');
}
