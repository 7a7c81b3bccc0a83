import { firstLine, type SyntaxNode } from '../../syntax/grammar';
import { assignmentOf, type Step } from '../definitions';
import { functionTypes } from './outline';

const layout =
  /^(comment|[,;()!?]|\{|\}|decorator|readonly|declare|(accessibility|override)_modifier|implements_clause)$/;
const types = /^(type_(annotation|arguments|parameters|predicate_annotation)|asserts_annotation)$/;
const transparent = /^(parenthesized_expression|non_null_expression|(required|optional)_parameter|type_assertion)$/;
const erased =
  /^(comment|empty_statement|hash_bang_line|ambient_declaration|(interface|type_alias)_declaration|\w+_signature)$/;
const statementFields = ['body', 'consequence'];

export const isErased = (node: SyntaxNode): boolean =>
  erased.test(node.type) || (node.type === 'expression_statement' && node.firstNamedChild?.type === 'string');

/** What spelling one statement has come across. */
interface Reading {
  mentions: Set<string>;
  /** The statements inside it, each with what its clause says. */
  inner: { node: SyntaxNode; clause: string; block: number }[];
  /** How many blocks it has opened. */
  blocks: number;
  skipped: ReadonlySet<number>;
}

export const formOf = (node: SyntaxNode): string =>
  stepsOf(node, '')
    .map(({ form }) => form)
    .join(' ');

/** A statement, then those inside it. The value of an arrow function counts as one. `skipped` nodes are left out. */
export function stepsOf(
  node: SyntaxNode,
  nesting: string,
  skipped: ReadonlySet<number> = new Set(),
  clause = '',
): Step[] {
  const reading: Reading = { mentions: new Set(), inner: [], blocks: 0, skipped };
  const form = clause + spell(node, reading);
  const inside = reading.inner.flatMap((each) =>
    stepsOf(each.node, `${nesting}/${node.type} ${each.block}`, skipped, each.clause),
  );
  return [
    { line: firstLine(node), form, nesting, mentions: [...reading.mentions], assigns: assignedBy(node) },
    ...inside,
  ];
}

function assignedBy({ firstNamedChild: own }: SyntaxNode): Step['assigns'] {
  if (!own || !/^variable_declarator$|assignment_expression$/.test(own.type)) return undefined;
  const fields = own.type === 'variable_declarator' ? ['name', 'value'] : ['left', 'right'];
  const [target, value] = fields.map((each) => own.childForFieldName(each));
  return assignmentOf(target, value, own.type.startsWith('augmented'));
}

/** The first is its header, without its name. */
export function stepsOfFunction(node: SyntaxNode): Step[] {
  const name = node.childForFieldName('name');
  const [header, ...rest] = stepsOf(node, '', new Set([name?.id ?? -1]));
  return header ? [{ ...header, line: firstLine((node.type === 'method_definition' && name) || node) }, ...rest] : [];
}

function addBlock(node: SyntaxNode, reading: Reading, clause = ''): void {
  const isWrapper = ({ type }: SyntaxNode) => type === 'statement_block' || type === 'parenthesized_expression';
  const statements = isWrapper(node) ? node.namedChildren : [node];
  for (const [at, each] of statements.filter((each) => !isErased(each)).entries()) {
    if (isWrapper(each)) addBlock(each, reading, at === 0 ? clause : '');
    else reading.inner.push({ node: each, clause: at === 0 ? clause : '', block: reading.blocks });
  }
}

function spell(node: SyntaxNode, reading: Reading): string {
  const { type } = node;
  if (reading.skipped.has(node.id)) return '';
  if (type.includes('identifier')) reading.mentions.add(node.text);
  if (type === 'string') return JSON.stringify(node.text.slice(1, -1).replace(/\\(['"])/g, '$1'));
  if (type === 'jsx_text')
    return node.text
      .replace(/\s*\n\s*/g, '\n')
      .replace(/^\n|\n$/g, '')
      .replace(/\n/g, ' ');
  if (type === 'number') return node.text.toLowerCase();
  if (node.childCount === 0) return node.text;
  if (/^(as|satisfies)_expression$/.test(type) && node.firstChild) return spell(node.firstChild, reading);
  if (/^switch_(case|default)$/.test(type)) return spellCase(node, reading);
  const opensBlock = functionTypes.includes(type) || /_(statement|clause|block)$/.test(type);
  const blocks =
    opensBlock && type !== 'switch_statement' ? statementFields.map((field) => node.childForFieldName(field)?.id) : [];
  // In `[a, , b]` and `!a` the punctuation means something.
  const keepsAll = type === 'unary_expression' || (/^array/.test(type) && /[,[]\s*,/.test(node.text));
  const parts = node.children.flatMap((child) => {
    if (blocks.includes(child.id) || (type === 'else_clause' && child.isNamed && !isErased(child))) {
      reading.blocks++;
      addBlock(child, reading);
      return [];
    }
    // A constructor's parameter with a modifier is a field too.
    if (type.endsWith('_parameter') && /^(accessibility_modifier|readonly)$/.test(child.type)) return 'field';
    if (child.type === 'comment' || types.test(child.type) || (layout.test(child.type) && !keepsAll)) return [];
    return spell(child, reading) || [];
  });
  if (type === 'else_clause' || type === 'switch_body') return '';
  if (transparent.test(type) || (type === 'formal_parameters' && parts.length === 1)) return parts.join(' ');
  return type === 'jsx_expression' && parts.length === 0 ? '' : `${type}(${parts.join(' ')})`;
}

/** A case is no statement, so what it says goes with the next statement. */
function spellCase(node: SyntaxNode, reading: Reading): string {
  const labelOf = (each: SyntaxNode): string => {
    const value = each.childForFieldName('value');
    const before = each.previousNamedSibling;
    const fallsIn = before?.type.startsWith('switch_') && before.childrenForFieldName('body').length === 0;
    return `${before && fallsIn ? labelOf(before) : ''}case ${value ? spell(value, reading) : 'default'}: `;
  };
  const statements = node.childrenForFieldName('body').filter((each) => !isErased(each));
  for (const [at, each] of statements.entries()) addBlock(each, reading, at === 0 ? labelOf(node) : '');
  return '';
}
