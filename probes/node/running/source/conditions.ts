import type { Outline, Test } from '../../../../engine/languages/running';
import { bare, endOf, type Node, startOf, walk } from './ast';

const isJoin = (node: Node) => node.type === 'LogicalExpression' && node.operator !== '??';
const isComparison = (node: Node) => node.type === 'BinaryExpression' && /^([<>]=?|[=!]==?|in\w*)$/.test(node.operator);

/** Numbers the parts of some statements' conditions. */
export class Conditions {
  readonly found: NonNullable<Outline['conditions']> = [];
  readonly parts = new Map<Node, number>();
  private readonly joined = new Set<Node>();

  constructor(
    private readonly text: string,
    statements: Map<Node, number>,
  ) {
    for (const [root, statement] of statements) {
      walk(root, (node) => {
        if (node !== root && statements.has(node)) return false;
        const test = node.type !== 'SwitchCase' && 'test' in node ? node.test : undefined;
        const own = isJoin(node) && !this.joined.has(node) ? this.describe(node, false) : [];
        const arms =
          node.type === 'ConditionalExpression'
            ? text.slice(startOf(node.consequent), endOf(node.alternate))
            : undefined;
        for (const each of test ? this.describe(test, true) : own) this.found.push({ statement, test: each, arms });
        return true;
      });
    }
  }

  /** Unless it `isTested`, its value is used for more than its truth. */
  private describe(wrapped: Node, isTested: boolean): Test[] {
    const node = bare(wrapped);
    if (node.type === 'LogicalExpression' && isJoin(node)) {
      this.joined.add(node);
      const of = [...this.describe(node.left, true), ...this.describe(node.right, isTested)];
      const join = node.operator === '&&' ? 'and' : 'or';
      return [{ join, of: of.flatMap((each) => ('join' in each && each.join === join ? each.of : each)) }];
    }
    if (node.type === 'UnaryExpression' && node.operator === '!')
      return [{ join: 'not', of: this.describe(node.argument, true) }];
    if (node.type.endsWith('Literal') || !(isTested || isComparison(node))) return [];
    this.parts.set(node, this.parts.size);
    return [{ part: this.parts.size - 1, text: this.text.slice(startOf(node), endOf(node)).replace(/\s+/g, ' ') }];
  }
}
