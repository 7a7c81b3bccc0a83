import { type Node, parentOf, walk } from './ast';

/** The literals of some code, around which its inputs are worth trying. */
export interface Constants {
  texts: string[];
  numbers: number[];
}

const mostOfKind = 12;
const longestText = 40;

export function constantsIn(roots: Node[]): Constants {
  const [texts, numbers] = [new Set<string>(), new Set<number>()];
  const note = (node: Node) => {
    const isText = node.type === 'StringLiteral' && node.value.length < longestText;
    if (isText && parentOf(node)?.type !== 'JSXAttribute') texts.add(node.value);
    if (node.type === 'NumericLiteral') numbers.add(node.value);
  };
  for (const root of roots) walk(root, note);
  return { texts: [...texts].slice(0, mostOfKind), numbers: [...numbers].slice(0, mostOfKind) };
}
