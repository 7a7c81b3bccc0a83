import type { Token } from '../structure';
import { childAt, type PlainNode, type PlainTree } from './plain-tree';
import type { StructureRules } from './rules';

/** The node that holds a function's source: for `const f = () => …`, the whole declaration. */
export function extentOf(node: PlainNode): PlainNode {
  const declaration = node.parent?.type === 'variable_declarator' ? node.parent.parent : undefined;
  return declaration?.children.filter(({ named }) => named).length === 1 ? declaration : node;
}

export const bodyOf = (node: PlainNode): PlainNode => childAt(node, 'body') ?? node;

export function qualifiedName(tree: PlainTree, node: PlainNode, rules: StructureRules): string {
  const names = [ownName(tree, node) ?? callbackName(tree, node) ?? '(anonymous)'];
  for (let outer = node.parent; outer; outer = outer.parent) {
    const name = (rules.classes.has(outer.type) || rules.functions.has(outer.type)) && ownName(tree, outer);
    if (name) names.unshift(name);
  }
  return names.join('.');
}

/** A function without a name goes by that of what it is assigned to. */
function ownName(tree: PlainTree, node: PlainNode): string | undefined {
  const isAssigned = node.field === 'value' || (node.field === 'right' && node.parent?.type !== 'binary_expression');
  const holder = isAssigned
    ? node.parent?.children.find(({ field }) => /^(name|key|left|property)$/.test(field))
    : undefined;
  const name = childAt(node, 'name') ?? holder;
  return name && tree.text.slice(name.start, name.end).replace(/\s+/g, '').slice(0, 80);
}

/** As the editor's outline has it: `map callback`, or `it('adds') callback`. */
function callbackName({ text }: PlainTree, { parent }: PlainNode): string | undefined {
  const callee = parent?.type === 'arguments' && parent.parent?.children[0];
  const name = callee && /[\p{L}\p{N}_$]+$/u.exec(text.slice(Math.max(callee.start, callee.end - 40), callee.end))?.[0];
  if (!parent || !name) return undefined;
  const title = parent.children.find(({ named }) => named);
  const words =
    title?.type.endsWith('string') && text.slice(title.start + 1, Math.min(title.end - 1, title.start + 61));
  return `${name}${words ? `('${words.replace(/\s+/g, ' ')}')` : ''} callback`;
}

/** A function's tokens, with the names that it binds marked `local`. Its own name is one of them. */
export function tokensOf(tree: PlainTree, node: PlainNode, shift = 0): Token[] {
  const { from, to } = extentOf(node);
  const tokens = tree.tokens.slice(from, to);
  const locals = new Set([ownName(tree, node)]);
  for (const { binds, text } of tokens) if (binds) locals.add(text);
  return tokens.map(({ text, kind, start, end }) => ({
    text,
    kind: kind === 'name' && locals.has(text) ? 'local' : kind,
    start: start - shift,
    end: end - shift,
  }));
}
