import type { FileOutline, Token } from '../structure';
import { bodyOf, qualifiedName } from './functions';
import type { PlainNode, PlainTree } from './plain-tree';
import type { StructureRules } from './rules';
import { isStatement } from './statements';

export function outlineOf(tree: PlainTree, rules: StructureRules): FileOutline {
  const tokens: Token[] = tree.tokens.slice();
  const steps: FileOutline['steps'] = [];
  function visit(node: PlainNode, parent: number): void {
    let previous = -1;
    // The two branches of an `if` with no braces do not follow each other.
    const isListed = rules.blocks.has(node.type) || rules.clauses.has(node.type);
    for (const child of node.children) {
      if (!child.named) continue;
      const isStep = isListed && !rules.clauses.has(child.type) && isStatement(child, rules);
      if (isStep) {
        const { start, end, from, to } = child;
        previous = steps.push({ start, end, from, to, parent, previous }) - 1;
      }
      if (child.children.length > 0) visit(child, isStep ? previous : parent);
    }
  }
  let reached = 0;
  for (const node of tree.functions) {
    if (node.from < reached) continue;
    reached = node.to;
    visit(node, -1);
    const bound = new Set<string>();
    for (let at = node.from; at < node.to; at++) if (tree.tokens[at]?.binds) bound.add(tokens[at]?.text ?? '');
    for (let at = node.from; at < node.to; at++) {
      const token = tokens[at];
      if (token?.kind === 'name' && (bound.has(token.text) || looksLikeVariable(token, tokens[at + 1]))) {
        tokens[at] = { text: token.text, kind: 'local', start: token.start, end: token.end };
      }
    }
  }
  const classes = tree.classes.map((node) => {
    const { from, to } = bodyOf(node);
    return { name: qualifiedName(tree, node, rules), start: node.start, end: node.end, from, to };
  });
  return { tokens, steps, classes };
}

/** Constants and classes start with a capital, and what is called is seldom a variable. */
export function looksLikeVariable({ kind, text }: Token, next: Token | undefined): boolean {
  const initial = text.charCodeAt(text.startsWith('_') ? 1 : 0);
  return kind === 'name' && !(initial >= 65 && initial <= 90) && next?.text !== '(';
}
