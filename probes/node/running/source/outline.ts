import type { Outline, Statement } from '../../../../engine/languages/running';
import {
  ancestorsOf,
  childrenOf,
  type FunctionNode,
  isErased,
  isFunction,
  lineOf,
  type Node,
  parentOf,
  unexported,
} from './ast';
import { fullName, ownName } from './names';
import { statementsOf } from './selection';

interface Place {
  parent: number | null;
  role: Statement['role'];
}

/** Numbers the statements and functions of some code. A function's header is a statement, as is an arrow's value. */
export class Outliner {
  readonly statements: Statement[] = [];
  readonly functions: Outline['functions'] = [];
  readonly functionNodes: FunctionNode[] = [];
  readonly numbers = new Map<Node, number>();
  readonly headers = new Map<Node, number>();
  readonly functionNumbers = new Map<Node, number>();

  constructor(private readonly isSelected: (node: Node) => boolean) {}

  addBlock(nodes: Node[], place: Place = { parent: null, role: 'body' }): void {
    let previous: number | null = null;
    for (const node of nodes.flatMap(opened)) {
      if (this.numbers.has(node) || isErased(node)) continue;
      // A declared function exists from the start of its block, so nothing stands before it.
      const isHoisted = node.type === 'FunctionDeclaration';
      const number = this.add(node, place, isHoisted ? null : previous, this.isSelected(node));
      this.numbers.set(node, number);
      if (!isHoisted) previous = number;
      this.addParts(node, number);
    }
  }

  private add(node: Node, place: Place, previous: number | null, selected: boolean): number {
    const block = isFunction(node) ? node.body : blocksOf(node)[0]?.[0];
    const endLine = block ? Math.max(lineOf(node), lineOf(block)) : (node.loc?.end.line ?? 1);
    const line = lineOf(/Method$/.test(node.type) && 'key' in node && node.key ? node.key : node);
    return this.statements.push({ line, endLine, selected, ...place, previous, slots: [] }) - 1;
  }

  private addParts(node: Node, parent: number): void {
    if (isFunction(node)) {
      this.addFunction(node, parent);
      return;
    }
    const blocks = blocksOf(node);
    for (const child of childrenOf(node)) if (!blocks.flat().includes(child)) this.addParts(child, parent);
    const role = node.type === 'CatchClause' ? 'handler' : 'body';
    for (const block of blocks) this.addBlock(block, { parent, role });
  }

  private addFunction(node: FunctionNode, parent: number): void {
    if (this.headers.has(node)) return;
    const isStatement = node.type === 'FunctionDeclaration';
    const header = isStatement ? parent : this.add(node, { parent, role: 'body' }, null, false);
    this.headers.set(node, header);
    this.functionNumbers.set(node, this.functions.length);
    this.functions.push({ name: fullName(node), statement: header });
    this.functionNodes.push(node);
    for (const child of childrenOf(node)) if (child !== node.body) this.addParts(child, header);
    this.addBlock([node.body], { parent: header, role: 'function' });
    // The value of a callback is a part of the statement that holds it, and no line of its own.
    const value = this.statements[this.numbers.get(node.body) ?? -1];
    if (value && (!ownName(node) || (parentOf(node)?.type === 'ObjectProperty' && ancestorsOf(node).some(isFunction))))
      value.selected = false;
  }
}

/** Braces, labels and `export` are no statements themselves. */
function opened(node: Node): Node[] {
  if (node.type === 'BlockStatement') return node.body.flatMap(opened);
  return node.type === 'LabeledStatement' ? opened(node.body) : [unexported(node)];
}

function blocksOf(node: Node): Node[][] {
  if (node.type === 'IfStatement') return [[node.consequent], ...(node.alternate ? [[node.alternate]] : [])];
  if (isLoop(node) || node.type === 'CatchClause' || node.type === 'WithStatement') return [[node.body]];
  const statements = statementsOf(node);
  return statements ? [statements] : [];
}

export const isLoop = (node: Node): node is Extract<Node, { type: `${'For' | 'While' | 'DoWhile'}${string}` }> =>
  /^(For|ForIn|ForOf|While|DoWhile)Statement$/.test(node.type);
