import { firstLine, lastLine, type SyntaxNode } from '../../syntax/grammar';
import type { FunctionOutline } from '../language';
import type { LineSpan } from '../line-span';

const definitionTypes = ['function_definition', 'class_definition'];
const literalTypes = ['string_content', 'integer', 'float'];

export function functionsOf(root: SyntaxNode): FunctionOutline[] {
  const outlines: FunctionOutline[] = [];
  const enclosing: { name: string; end: number }[] = [];
  for (const node of root.descendantsOfType(definitionTypes)) {
    while ((enclosing.at(-1)?.end ?? Number.POSITIVE_INFINITY) <= node.startIndex) enclosing.pop();
    enclosing.push({ name: node.childForFieldName('name')?.text ?? '?', end: node.endIndex });
    if (node.type !== 'function_definition') continue;
    const before = node.previousNamedSibling;
    outlines.push({
      name: enclosing.map(({ name }) => name).join('.'),
      parameters: node.childForFieldName('parameters')?.text.replace(/\s+/g, ' ') ?? '()',
      startLine: firstLine(before?.type === 'decorator' || before?.type === 'comment' ? decorated(node) : node),
      endLine: lastCodeLine(node),
      doc: docstringOf(node)?.namedChildren.find((part) => part.type === 'string_content')?.text ?? '',
    });
  }
  return outlines;
}

const decorated = (node: SyntaxNode): SyntaxNode => (node.parent?.type === 'decorated_definition' ? node.parent : node);

/** The grammar counts comments after a block's last statement as part of it. Python does not. */
function lastCodeLine(node: SyntaxNode): number {
  let last = node.lastChild;
  while (last?.type === 'comment') last = last.previousSibling;
  return last && /block|_definition|_clause|(if|for|while|try|with|match)_statement/.test(last.type)
    ? lastCodeLine(last)
    : lastLine(last ?? node);
}

export function docstringOf(definition: SyntaxNode): SyntaxNode | undefined {
  const first = definition.childForFieldName('body')?.firstNamedChild;
  const value = first?.type === 'expression_statement' ? first.firstNamedChild : first;
  return value?.type === 'string' ? value : undefined;
}

export function statementAt(root: SyntaxNode, line: number): LineSpan {
  const covers = (node: SyntaxNode) => firstLine(node) <= line && line <= lastLine(node) && node.type !== 'comment';
  let span = { startLine: line, endLine: line };
  for (let node: SyntaxNode | undefined = root; node; node = node.namedChildren.find(covers)) {
    if (!/_(statement|definition)$|^(elif|else|except|finally|case)_clause$/.test(node.type)) continue;
    const block = node.namedChildren.find((child) => child.type === 'block');
    span = { startLine: firstLine(node), endLine: block ? Math.max(line, firstLine(block) - 1) : lastLine(node) };
  }
  return span;
}

export const literalsOf = (root: SyntaxNode): string[] => root.descendantsOfType(literalTypes).map(({ text }) => text);

export function constantCallsOf(root: SyntaxNode): string[] {
  const isKeyword = (name: SyntaxNode) => name.nextSibling?.type === '=';
  return root
    .descendantsOfType('call')
    .filter((call) => {
      const given = call.childForFieldName('arguments');
      // A method's result depends on its object too, so only plain functions count.
      const plain = call.childForFieldName('function')?.type === 'identifier';
      return plain && given?.firstNamedChild && given.descendantsOfType('identifier').every(isKeyword);
    })
    .map(({ text }) => text.replace(/\s+/g, '').replaceAll('"', "'"));
}
