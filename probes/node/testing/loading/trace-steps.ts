import type { CallExpression } from '@babel/types';
import type { LineSpan } from '../../../../engine/languages/line-span';
import { childrenOf, endOf, firstLine, type Node, namesBoundBy, startOf } from './syntax';

type Insertion = [number, string];

const isBlock = (node: Node) => /^(BlockStatement|SwitchCase|StaticBlock)$/.test(node.type);
const isStatement = (node: Node) => /(Statement|^VariableDeclaration)$/.test(node.type) && !isBlock(node);

/** Has some statements of a watched function tell its call what they read, and what they come to. */
export class StepTracer {
  readonly insertions: Insertion[] = [];

  constructor(
    private readonly text: string,
    private readonly span: LineSpan,
    /** The function's own variables that nothing in the span has mentioned yet. */
    private readonly unread: Set<string>,
  ) {}

  visit(parent: Node, children = childrenOf(parent)): void {
    for (const node of children) {
      const isInHead = parent.type.startsWith('For') && 'body' in parent && parent.body !== node;
      const line = firstLine(node);
      const isOwn = isStatement(node) && !isInHead && parent.type !== 'LabeledStatement';
      if (isOwn && this.span.startLine <= line && line <= this.span.endLine) this.statement(node, !isBlock(parent));
      else if (this.span.startLine <= line && line <= this.span.endLine && this.isPrint(node)) this.print(node);
      else this.visit(node);
    }
  }

  private statement(node: Node, isBare: boolean): void {
    const line = firstLine(node);
    const step = (kind: string, name = '', value = 'void 0') =>
      `__cov_s(${line},"${kind}",${JSON.stringify(name)},${value})`;
    const reads = this.readsOf(node).map((name) => `${step('read', name, `()=>${name}`)};`);
    const leaves = /^(Break|Continue|Throw)/.test(node.type);
    const value = node.type === 'ReturnStatement' ? node.argument : undefined;
    const test = node.type === 'IfStatement' ? node.test : undefined;
    // A loop, a `switch` or a `try` is under way once it has begun.
    const isEarly = leaves || /^(For|While|DoWhile|Switch|Try|Labeled)/.test(node.type);
    const early = isEarly ? step('done', node.type === 'ThrowStatement' ? 'raise' : '') : '';
    const leaving = node.type === 'ReturnStatement' && !value ? step('value', 'return') : '';
    this.insertions.push([
      startOf(node),
      `${isBare ? '{' : ';'}${step('start', String(startOf(node)))};${reads.join('')}${early}${leaving};`,
    ]);
    const inner = value ?? test;
    if (inner) {
      const opening = `__cov_s(${line},${value ? '"value","return"' : '"done",""'},(`;
      this.insertions.push([startOf(inner), ` ${opening}`]);
      this.visit(inner);
      this.insertions.push([endOf(inner), '))']);
    }
    this.visit(
      node,
      childrenOf(node).filter((each) => each !== inner),
    );
    const set = this.setBy(node).map((name) => `${step('value', name, name)};`);
    const late = isEarly || inner ? '' : `;${set.join('')}${step('done')};`;
    this.insertions.push([endOf(node), `${late}${isBare ? '}' : ''}`]);
  }

  private isPrint(node: Node): node is CallExpression {
    const callee = node.type === 'CallExpression' ? this.text.slice(startOf(node.callee), endOf(node.callee)) : '';
    return /^console\.(log|info|debug|warn|error)$/.test(callee);
  }

  private print(call: CallExpression): void {
    const [first, last] = [call.arguments[0], call.arguments.at(-1)];
    if (first) this.insertions.push([startOf(first), `...__cov_s(${firstLine(call)},"output","",[`]);
    this.visit(call, call.arguments);
    if (last) this.insertions.push([endOf(last), '])']);
  }

  private readsOf(statement: Node): string[] {
    const own = (node: Node): Node[] => [
      node,
      ...childrenOf(node)
        .filter((each) => !isStatement(each) && !isBlock(each) && !isLabel(each, node))
        .flatMap(own),
    ];
    for (const name of namesBoundBy('left' in statement ? statement.left : statement)) this.unread.delete(name);
    const names = own(statement).map((each) =>
      each.type === 'ThisExpression' ? 'this' : each.type === 'Identifier' ? each.name : '',
    );
    return names.filter((name) => this.unread.delete(name));
  }

  /** Only places that can be read again without running anything. */
  private setBy(node: Node): string[] {
    if (node.type === 'VariableDeclaration') return namesBoundBy(node);
    const value = node.type === 'ExpressionStatement' ? node.expression : undefined;
    const target =
      value?.type === 'AssignmentExpression' ? value.left : value?.type === 'UpdateExpression' && value.argument;
    const place = target ? this.text.slice(startOf(target), endOf(target)) : '';
    return /^[\w$]+(\.#?[\w$]+)?$/.test(place) ? [place] : [];
  }
}

const isLabel = (node: Node, parent: Node): boolean =>
  'computed' in parent &&
  !parent.computed &&
  ('property' in parent ? parent.property : 'key' in parent && parent.key) === node;
