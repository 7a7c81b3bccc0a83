import { firstLine, lastLine, type SyntaxNode } from '../../../syntax/grammar';
import type { FunctionOutline } from '../../language';
import type { LineSpan } from '../../line-span';
import { docCommentOf } from './doc-comments';

const methodTypes = ['method_declaration', 'constructor_declaration', 'compact_constructor_declaration'];
export const functionTypes = [...methodTypes, 'lambda_expression'];
const namingTypes = [
  ...['class', 'interface', 'enum', 'record', 'annotation_type'].map((kind) => `${kind}_declaration`),
  'enum_constant',
  'field_declaration',
  'constant_declaration',
];
const numberTypes = ['decimal_integer_literal', 'hex_integer_literal', 'decimal_floating_point_literal'];

/** A lambda is part of the method that holds it. One outside any method is named after its field or constant. */
export function functionsOf(root: SyntaxNode): FunctionOutline[] {
  const outlines: FunctionOutline[] = [];
  const enclosing: { name: string; node: SyntaxNode }[] = [];
  for (const node of root.descendantsOfType([...namingTypes, ...functionTypes])) {
    while ((enclosing.at(-1)?.node.endIndex ?? Number.POSITIVE_INFINITY) <= node.startIndex) enclosing.pop();
    const holder = enclosing.at(-1)?.node;
    const isLambda = node.type === 'lambda_expression';
    if (isLambda && (!holder || functionTypes.includes(holder.type))) continue;
    const name = isLambda ? (/field|constant/.test(holder?.type ?? '') ? '' : 'lambda') : nameOf(node);
    enclosing.push({ name, node });
    if (!functionTypes.includes(node.type) || !node.childForFieldName('body')) continue;
    outlines.push({
      name: enclosing.flatMap(({ name }) => name || []).join('.'),
      parameters: parametersOf(node),
      startLine: firstLine(node),
      endLine: lastLine(node),
      doc: docOf(isLambda ? holder : node),
    });
  }
  return outlines;
}

const nameOf = (node: SyntaxNode) =>
  (node.childForFieldName('declarator') ?? node).childForFieldName('name')?.text ?? '?';

function parametersOf(node: SyntaxNode): string {
  const text = node.childForFieldName('parameters')?.text.replace(/\bfinal\s+/g, '') ?? '';
  return (text.startsWith('(') ? text : `(${text})`).replace(/\s+/g, ' ');
}

function docOf(node: SyntaxNode | undefined): string {
  const inner = (node && docCommentOf(node)?.text.slice(3, -2)) ?? '';
  return inner.replace(/^[ \t]*\*? ?/gm, '').trim();
}

export function statementAt(root: SyntaxNode, line: number): LineSpan {
  const covers = (node: SyntaxNode) => firstLine(node) <= line && line <= lastLine(node) && !/comment/.test(node.type);
  let span = { startLine: line, endLine: line };
  for (let node: SyntaxNode | undefined = root; node; node = node.namedChildren.find(covers)) {
    if (!/_(statement|declaration)$|^(catch_clause|enum_constant|explicit_constructor_invocation)$/.test(node.type))
      continue;
    const block = node.childForFieldName('body') ?? node.childForFieldName('consequence');
    span = { startLine: firstLine(node), endLine: block ? Math.max(line, firstLine(block)) : lastLine(node) };
  }
  return span;
}

export const literalsOf = (root: SyntaxNode): string[] =>
  root.descendantsOfType(['string_fragment', 'character_literal', ...numberTypes]).map(({ type, text }) => {
    if (type === 'character_literal') return text.slice(1, -1);
    return type.startsWith('decimal') ? text.replace(/[ldf]$/i, '') : text;
  });

export function constantCallsOf(root: SyntaxNode): string[] {
  return root
    .descendantsOfType('method_invocation')
    .filter((call) => {
      const given = call.childForFieldName('arguments');
      // A method's result depends on its object too, so only a class's static methods count.
      const isStatic = /^\p{Lu}\w*\p{Ll}\w*$/u.test(call.childForFieldName('object')?.text ?? '');
      return isStatic && given?.firstNamedChild && given.descendantsOfType('identifier').length === 0;
    })
    .map(({ text }) => text.replace(/\s+/g, ''));
}
