import type { SyntaxNode } from '../../../syntax/grammar';

/** A method's header, a statement, a case, a handler or the value of a lambda, less the pieces inside it. */
export interface Piece {
  node: SyntaxNode;
  parent: Piece | undefined;
  /** The same for the pieces of one block. */
  block: number;
  /** The named nodes that are its own, the outer ones first. */
  own: SyntaxNode[];
  /** Equal for two that differ in comments and layout alone. */
  form: string;
  inner: Piece[];
  /** For the value of a lambda that may give none: a use of a parameter, which shows that it ran. */
  witness?: SyntaxNode;
}

export const methodTypes = ['method_declaration', 'constructor_declaration', 'compact_constructor_declaration'];
export const typeDeclarations = ['class', 'interface', 'enum', 'record'].map((kind) => `${kind}_declaration`);
export const loopTypes = ['for_statement', 'enhanced_for_statement', 'while_statement', 'do_statement'];
export const blockTypes = ['block', 'constructor_body', 'switch_block_statement_group'];
const statements =
  /_statement$|^(local_variable_declaration|explicit_constructor_invocation|catch_clause|switch_rule|switch_block_statement_group)$/;
const layout = /comment$|^([,;(){}]|final|else)$/;
const transparent = /^(parenthesized_expression|block|constructor_body|switch_block|modifiers)$/;
const mayGiveNothing = /^(method_invocation|object_creation_expression|assignment_expression|update_expression)$/;

export const field = (node: SyntaxNode | null | undefined, name: string): SyntaxNode | undefined =>
  node?.childForFieldName(name) ?? undefined;

export const isCode = ({ type }: SyntaxNode): boolean => !type.endsWith('comment');

/** `skipped` nodes are left out. */
export function pieceOf(node: SyntaxNode, skipped: (SyntaxNode | undefined)[] = [], parent?: Piece, block = 0): Piece {
  const piece: Piece = { node, parent, block, own: [], form: '', inner: [] };
  const ids = new Set(skipped.map((each) => each?.id));
  const spell = (each: SyntaxNode, holder?: SyntaxNode): string => {
    const { type } = each;
    if (ids.has(each.id) || layout.test(type)) return '';
    const isValue = holder?.type === 'lambda_expression' && type !== 'block' && field(holder, 'body')?.id === each.id;
    const witness = isValue && mayGiveNothing.test(type) ? useOfParameter(holder, each) : undefined;
    if (holder && (isValue ? witness || !mayGiveNothing.test(type) : isStatement(each, holder))) {
      piece.inner.push(Object.assign(pieceOf(each, [], piece, holder.id), { witness }));
      return '';
    }
    if (each.isNamed) piece.own.push(each);
    if (each.childCount === 0 || type === 'string_literal') return each.text;
    const parts = each.children.map((child) => spell(child, each)).filter(Boolean);
    return transparent.test(type) ? parts.join(' ') : `${type}(${parts.join(' ')})`;
  };
  piece.form = spell(node);
  return piece;
}

function isStatement(node: SyntaxNode, holder: SyntaxNode): boolean {
  const isBody = () => ['body', 'consequence', 'alternative'].some((name) => field(holder, name)?.id === node.id);
  if (node.type === 'switch_expression')
    return blockTypes.includes(holder.type) || (holder.type.endsWith('_statement') && isBody());
  if (!statements.test(node.type) || holder.type === 'labeled_statement') return false;
  return holder.type === 'for_statement' ? isBody() : holder.type !== 'switch_rule';
}

/** It is sure to be worked out, as it comes before any branch. */
function useOfParameter(lambda: SyntaxNode, body: SyntaxNode): SyntaxNode | undefined {
  const names =
    field(lambda, 'parameters')
      ?.descendantsOfType('identifier')
      .map(({ text }) => text) ?? [];
  const [first] = body
    .descendantsOfType(['identifier', 'lambda_expression', 'ternary_expression', '&&', '||'])
    .filter((each) => each.type !== 'identifier' || (names.includes(each.text) && isRead(each)));
  return first?.type === 'identifier' ? first : undefined;
}

/** Whether a name stands for a variable's value, and is no member, target or declaration. */
export function isRead(name: SyntaxNode): boolean {
  const { parent } = name;
  if (
    !parent ||
    /^(update_expression|method_reference|labeled_statement|(break|continue)_statement|switch_label|inferred_parameters)$/.test(
      parent.type,
    )
  )
    return false;
  const roles = ['name', 'field', 'parameters', ...(parent.type === 'assignment_expression' ? ['left'] : [])];
  return !roles.some((role) => field(parent, role)?.id === name.id);
}

/** Itself, and all inside it in the order of the text. */
export const allOf = (piece: Piece): Piece[] => [piece, ...piece.inner.flatMap(allOf)];

export const wordsOf = ({ own }: Pick<Piece, 'own'>): string[] => [
  ...new Set(own.flatMap((each) => (each.type.endsWith('identifier') && each.childCount === 0 ? each.text : []))),
];

/** A member of a named class, with the classes around it. */
export interface Member {
  node: SyntaxNode;
  owners: SyntaxNode[];
}

/** The classes of a file and all their members, a class before its own. */
export function membersOf(holder: SyntaxNode, owners: SyntaxNode[] = []): Member[] {
  return holder.namedChildren.filter(isCode).flatMap((node): Member[] => {
    if (node.type === 'enum_body_declarations') return membersOf(node, owners);
    const body = typeDeclarations.includes(node.type) && field(node, 'body');
    if (body) return [{ node, owners }, ...membersOf(body, [...owners, node])];
    return owners.length > 0 ? [{ node, owners }] : [];
  });
}

export const isMethod = ({ node }: Member): boolean => methodTypes.includes(node.type) && Boolean(field(node, 'body'));
export const nameOf = (node: SyntaxNode | undefined): string => field(node, 'name')?.text ?? '';
export const dottedName = ({ node, owners }: Member): string => [...owners, node].map(nameOf).join('.');
export const modifiersOf = (node: SyntaxNode): SyntaxNode | undefined =>
  node.namedChildren.find(({ type }) => type === 'modifiers');
export const hasModifier = (node: SyntaxNode, modifier: string): boolean =>
  modifiersOf(node)?.children.some(({ type }) => type === modifier) ?? false;
