import { firstLine, lastLine, type SyntaxNode } from '../syntax/grammar';

/** A file's text with a statement put in that tells the probe an expression's value, or why there can be none. */
export type Reporting = { text: string; line: number } | { refusal: 'not-an-expression' | 'no-statement' };

/** What decides where a reporting statement goes in one language. */
export interface StatementRules {
  /** Whether it is code that runs, and so can be reported on. */
  isStep(node: SyntaxNode): boolean;
  /** For the header of a function or a clause: the first step inside it. */
  firstStepIn(node: SyntaxNode): SyntaxNode | undefined;
}

/** The outermost step that starts on a line, or else the innermost that spans it. A header stands for its body. */
export function stepAt(root: SyntaxNode, line: number, { isStep, firstStepIn }: StatementRules) {
  const covers = (node: SyntaxNode) => firstLine(node) <= line && line <= lastLine(node);
  const search = (node: SyntaxNode): SyntaxNode | undefined => {
    const starting = firstLine(node) === line && (firstStepIn(node) ?? (isStep(node) && node));
    if (starting) return starting;
    const inner = node.namedChildren.filter(covers).flatMap((child) => search(child) ?? []);
    const found = inner.find((each) => firstLine(each) >= line) ?? inner[0];
    if (found || node.namedChildren.some((child) => covers(child) && isBlock(child))) return found;
    return firstStepIn(node) ?? (isStep(node) && !isBlock(node) ? node : undefined);
  };
  return covers(root) ? search(root) : undefined;
}

const isBlock = ({ type }: SyntaxNode) => /block$|_body$/.test(type);

/** Whether a text, put in brackets, is one expression and nothing more. `root` is of the bracketed text. */
export function isOneExpression(root: SyntaxNode, bracketed: string): boolean {
  const nodes = root.descendantsOfType(['parenthesized_expression', 'tuple', 'generator_expression']);
  return !root.hasError && bracketed.slice(1, -1).trim() !== '' && nodes.some(({ text }) => text === bracketed);
}

export const around = (text: string, node: SyntaxNode, before: string, after = ''): Reporting => ({
  text: text.slice(0, node.startIndex) + before + node.text + after + text.slice(node.endIndex),
  line: firstLine(node),
});
