import { firstLine, lastLine, type SyntaxNode } from '../../syntax/grammar';
import type { FunctionOutline } from '../language';
import type { LineSpan } from '../line-span';

export const functionTypes = [
  'function_declaration',
  'generator_function_declaration',
  'method_definition',
  'function_expression',
  'generator_function',
  'arrow_function',
];
const scopeTypes = ['class_declaration', 'abstract_class_declaration', 'class', 'internal_module', 'object'];
const wrappers = /^(parenthesized|as|satisfies|non_null)_expression$/;
const longestTitle = 40;

interface Naming {
  name: string;
  /** What the function's span takes in. */
  whole: SyntaxNode;
  /** It has no name of its own, so it is known by where it stands. */
  anonymous?: boolean;
  /** Its title tells it apart, with no need for the names around it. */
  titled?: boolean;
}

export function functionsOf(root: SyntaxNode): FunctionOutline[] {
  const outlines: FunctionOutline[] = [];
  const enclosing: { name: string; end: number; outline?: FunctionOutline }[] = [];
  for (const node of root.descendantsOfType([...functionTypes, ...scopeTypes]).filter(({ isNamed }) => isNamed)) {
    while ((enclosing.at(-1)?.end ?? Number.POSITIVE_INFINITY) <= node.startIndex) enclosing.pop();
    const outer = enclosing.findLast(({ outline }) => outline)?.outline;
    const { name: own, whole, anonymous, titled } = namingOf(node);
    const prefix = titled ? '' : (enclosing.at(-1)?.name ?? '');
    const name = [prefix, own].filter(Boolean).join('.');
    if (!functionTypes.includes(node.type)) {
      if (!anonymous) enclosing.push({ name, end: node.endIndex });
      continue;
    }
    const span = { startLine: firstLine(decoratorsOf(whole)[0] ?? whole), endLine: lastLine(whole) };
    // Functions are told apart by line, so one that has no line of its own is part of the function around it.
    if (outer && (outer.startLine >= span.startLine || (anonymous && !titled && span.startLine === span.endLine))) {
      continue;
    }
    const outline = { name, ...span, parameters: parametersOf(node), doc: docOf(whole) };
    outlines.push(outline);
    enclosing.push({ name: anonymous ? prefix : name, end: node.endIndex, outline });
  }
  return outlines;
}

export function namingOf(node: SyntaxNode): Naming {
  let value = node;
  while (value.parent && wrappers.test(value.parent.type)) value = value.parent;
  const holder = value.parent;
  const own = node.childForFieldName('name');
  const target = holder && targetOf(holder, value);
  // `exports.parse = function parse_() {}` is called by the name that it is given.
  if (target && (!own || functionTypes.includes(node.type))) {
    const name = spelling(target).replace(/^(module\.exports|exports|this)(\.|$)|\.prototype\b/g, '');
    if (name || !own) return { name: name || exportName(node), whole: holder };
  }
  if (own) return { name: spelling(own), whole: node };
  if (holder?.type === 'export_statement') return { name: exportName(node), whole: holder };
  const call = holder?.type === 'arguments' ? holder.parent : undefined;
  if (!call || !functionTypes.includes(node.type)) {
    const name = holder?.type === 'return_statement' ? 'returned function' : 'anonymous function';
    return { name, whole: node, anonymous: true };
  }
  const [first] = holder?.namedChildren ?? [];
  if (first && /^(template_)?string$/.test(first.type) && holder?.descendantsOfType(functionTypes)[0]?.id === node.id) {
    const title = first.text.slice(1, -1).replace(/\s+/g, ' ').slice(0, longestTitle);
    const isChained = call.childForFieldName('function')?.childForFieldName('object')?.type === 'call_expression';
    return { name: `${calleeOf(call)}('${title}')`, whole: isChained ? node : call, anonymous: true, titled: true };
  }
  // `const Row = memo(() => …)` is known as Row, where `const rows = items.map(() => …)` is no function at all.
  const wrapped = /^(React\.)?[\p{L}\d_$]+$/u.test(call.childForFieldName('function')?.text ?? '') && call.parent;
  const named = wrapped && targetOf(wrapped, call);
  if (wrapped && named && first?.id === value.id) return { name: spelling(named), whole: node };
  return { name: `${calleeOf(call)} callback`, whole: node, anonymous: true };
}

const exportName = (node: SyntaxNode) => (node.type === 'object' ? '' : 'default export');

function targetOf(holder: SyntaxNode, value: SyntaxNode): SyntaxNode | undefined {
  if (holder.type === 'jsx_expression' && holder.parent?.type === 'jsx_attribute') {
    return holder.parent.firstNamedChild ?? undefined;
  }
  if (!/^(variable_declarator|assignment_expression|pair|(public_)?field_definition)$/.test(holder.type))
    return undefined;
  const target = ['name', 'left', 'key', 'property'].map((field) => holder.childForFieldName(field)).find(Boolean);
  return target && target.id !== value.id && !/pattern$/.test(target.type) ? target : undefined;
}

const spelling = (name: SyntaxNode) =>
  name.type === 'string' ? name.text.slice(1, -1) : name.text.replace(/\s+/g, '');

function calleeOf(call: SyntaxNode): string {
  const callee = call.childForFieldName('function') ?? call.childForFieldName('constructor');
  if (callee?.type === 'call_expression') return calleeOf(callee);
  return (
    (callee?.childForFieldName('property') ?? (callee?.type === 'identifier' ? callee : undefined))?.text ?? 'call'
  );
}

function decoratorsOf(node: SyntaxNode): SyntaxNode[] {
  const before = node.previousNamedSibling;
  return before?.type === 'decorator' ? [...decoratorsOf(before), before] : [];
}

function parametersOf(node: SyntaxNode): string {
  const written = node.childForFieldName('parameters')?.text ?? `(${node.childForFieldName('parameter')?.text ?? ''})`;
  return written.replace(/\s+/g, ' ');
}

function docOf(whole: SyntaxNode): string {
  let node = decoratorsOf(whole)[0] ?? whole;
  while (
    node.parent &&
    /^(export_statement|expression_statement|(lexical|variable)_declaration)$/.test(node.parent.type)
  ) {
    node = node.parent;
  }
  const comment = node.previousNamedSibling;
  if (comment?.type !== 'comment' || !comment.text.startsWith('/**')) return '';
  return comment.text
    .slice(3, -2)
    .replace(/^[ \t]*\* ?/gm, '')
    .trim();
}

export function statementAt(root: SyntaxNode, line: number): LineSpan {
  const covers = (node: SyntaxNode) => firstLine(node) <= line && line <= lastLine(node) && node.type !== 'comment';
  let span = { startLine: line, endLine: line };
  for (let node: SyntaxNode | undefined = root; node; node = node.namedChildren.findLast(covers)) {
    if (!/_(statement|declaration|definition)$|^switch_case$/.test(node.type)) continue;
    const block = node.childForFieldName('body') ?? node.childForFieldName('consequence');
    span = { startLine: firstLine(node), endLine: block ? Math.max(line, firstLine(block)) : lastLine(node) };
  }
  return span;
}

export const literalsOf = (root: SyntaxNode): string[] =>
  root
    .descendantsOfType(['string_fragment', 'number'])
    .filter(({ isNamed }) => isNamed)
    .map(({ text }) => text);

export function constantCallsOf(root: SyntaxNode): string[] {
  return root
    .descendantsOfType('call_expression')
    .filter((call) => {
      const given = call.childForFieldName('arguments');
      // A method's result depends on its object too, so only plain functions count.
      const plain = call.childForFieldName('function')?.type === 'identifier';
      const names = given?.descendantsOfType(['identifier', 'shorthand_property_identifier', 'this']);
      return plain && given?.firstNamedChild && names?.length === 0;
    })
    .map(({ text }) => text.replace(/\s+/g, '').replaceAll('"', "'"));
}
