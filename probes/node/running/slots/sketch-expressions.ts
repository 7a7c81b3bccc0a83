import { isBuiltin } from 'node:module';
import type * as t from '@babel/types';
import { nullPlan } from '../../../../engine/languages/typescript/uses/known-members';
import type { Piece, Trait } from '../../../../engine/languages/uses/sketch';
import type { ValuePlan } from '../../../../engine/languages/value-plans';
import { bare, childrenOf, isCall, isMember, keyOf, type Node, parentOf, spanOf } from '../source/ast';
import { moduleKey } from '../values/keys';
import { numberPlan } from '../values/literals';

export const piece = (is: Piece['is'], parts: Piece[] = [], rest: Partial<Piece> = {}): Piece => ({
  is,
  parts,
  ...rest,
});
export const operation = (name: string, ...parts: Piece[]): Piece => piece('operator', parts, { name });
const constant = (value: ValuePlan) => piece('constant', [], { value });
/** Stands for the module that `require` gives, whatever the code calls it. */
export const modulePrefix = 'the module ';

/** Writes expressions as pieces, from which the engine infers their uses. */
export class ExpressionSketch {
  constructor(
    /** Writes a function or a class, and gives undefined for anything else. */
    private readonly definition: (node: Node) => Piece | undefined,
    private readonly traitsOfCall: (node: Node) => Trait[],
  ) {}

  all(...nodes: (Node | null | undefined)[]): Piece[] {
    return nodes.map((each) => this.of(each));
  }

  of(wrapped: Node | null | undefined): Piece {
    if (!wrapped) return piece('other');
    const node = bare(wrapped);
    if (isCall(node) || node.type === 'NewExpression') return this.call(node);
    if (isMember(node)) {
      const [name, span, traits] = [keyOf(node), spanOf(node), node.optional ? (['optional'] as Trait[]) : []];
      return name === undefined
        ? piece('index', this.all(node.object, node.property), { span, traits })
        : piece('member', this.all(node.object), { name, span, traits });
    }
    return (
      this.definition(node) ??
      this.literal(node) ??
      this.operator(node) ??
      piece('other', this.all(...childrenOf(node)))
    );
  }

  /** What is given a value. */
  target(node: Node | null | undefined): Piece {
    switch (node?.type) {
      case 'TSParameterProperty':
        return this.target(node.parameter);
      case 'RestElement':
        return piece('spread', [this.target(node.argument)]);
      case 'AssignmentPattern':
        return piece('default', [this.target(node.left), this.of(node.right)]);
      case 'ArrayPattern':
        return piece(
          'list',
          node.elements.map((each) => this.target(each)),
        );
      case 'ObjectPattern':
        return piece(
          'record',
          node.properties.map((each) => this.property(each, (value) => this.target(value))),
        );
      default:
        return this.of(node);
    }
  }

  private property(
    node: t.ObjectExpression['properties'][number] | t.RestElement,
    write: (value: Node) => Piece,
  ): Piece {
    if ('argument' in node) return piece('spread-fields', [write(node.argument)]);
    const [name, value] = [keyOf(node), write(node.type === 'ObjectMethod' ? node : node.value)];
    return name === undefined
      ? piece('entry', [this.of(node.key), value])
      : piece('keyword', [value], { name, span: spanOf(node.key) });
  }

  private call(node: t.CallExpression | t.OptionalCallExpression | t.NewExpression): Piece {
    const [first] = node.arguments;
    if (node.callee.type === 'Identifier' && node.callee.name === 'require' && first?.type === 'StringLiteral')
      return isBuiltin(first.value)
        ? piece('other')
        : piece('name', [], { name: modulePrefix + moduleKey(first.value) });
    const traits = this.traitsOfCall(node);
    if (node.type === 'NewExpression') traits.push('new');
    else if (node.optional) traits.push('optional');
    return piece('call', this.all(node.callee, ...node.arguments), { span: spanOf(node), traits });
  }

  private literal(node: Node): Piece | undefined {
    switch (node.type) {
      case 'Identifier':
        return node.name === 'undefined'
          ? constant({ kind: 'none' })
          : piece('name', [], { name: node.name, span: nameSpan(node) });
      case 'ThisExpression':
      case 'Super':
        return piece('name', [], { name: 'this' });
      case 'StringLiteral':
        return constant({ kind: 'str', value: node.value });
      case 'NumericLiteral':
        return constant(numberPlan(node.value));
      case 'BooleanLiteral':
        return constant({ kind: 'bool', value: node.value });
      case 'NullLiteral':
        return constant(nullPlan);
      case 'RegExpLiteral':
        return piece('pattern', [], { name: node.pattern, form: node.flags });
      case 'TemplateLiteral': {
        const shown = node.expressions.map((each) => piece('shown', this.all(each)));
        const texts = node.quasis.map(({ value }) => constant({ kind: 'str', value: value.cooked ?? '' }));
        return piece(
          'text',
          texts.flatMap((each, at) => [each, ...shown.slice(at, at + 1)]),
        );
      }
      case 'ArrayExpression':
        return piece('list', this.all(...node.elements), { form: 'list' });
      case 'ObjectExpression':
        return piece(
          'record',
          node.properties.map((each) => this.property(each, (value) => this.of(value))),
        );
      case 'JSXIdentifier': {
        const isComponent = /^[A-Z]/.test(node.name) && parentOf(node)?.type === 'JSXOpeningElement';
        return isComponent
          ? piece('object', [piece('name', [], { name: node.name, span: spanOf(node) })])
          : piece('other');
      }
      default:
        return undefined;
    }
  }

  private operator(node: Node): Piece | undefined {
    switch (node.type) {
      case 'TaggedTemplateExpression':
        return piece('other', [piece('object', this.all(node.tag)), this.of(node.quasi)]);
      case 'SpreadElement':
        return piece('spread', this.all(node.argument));
      case 'JSXSpreadAttribute':
        return piece('spread-fields', this.all(node.argument));
      case 'JSXExpressionContainer':
        return piece('shown', this.all(node.expression));
      case 'AwaitExpression':
        return operation('await', this.of(node.argument));
      case 'YieldExpression':
        if (!node.delegate && parentOf(node)?.type === 'ExpressionStatement') return undefined;
        return operation(node.delegate ? 'yield*' : 'yield', this.of(node.argument));
      case 'UnaryExpression': {
        if (node.operator !== '-' || node.argument.type !== 'NumericLiteral')
          return operation(node.operator, this.of(node.argument));
        const negative = constant(numberPlan(-node.argument.value));
        return node.argument.value === 0 ? operation('-0', negative) : negative;
      }
      case 'UpdateExpression':
        return operation('++', this.of(node.argument));
      case 'BinaryExpression':
      case 'LogicalExpression':
        return node.left.type === 'PrivateName'
          ? this.of(node.right)
          : operation(node.operator, ...this.all(node.left, node.right));
      case 'ConditionalExpression':
        return piece('either', [piece('test', this.all(node.test)), ...this.all(node.consequent, node.alternate)]);
      case 'SequenceExpression':
        return piece('last', this.all(...node.expressions));
      case 'AssignmentExpression': {
        if (node.operator === '=') return piece('assign', [this.target(node.left), this.of(node.right)]);
        const value = operation(node.operator.slice(0, -1), ...this.all(node.left, node.right));
        if (node.left.type !== 'Identifier') return value;
        return piece('assign', [this.of(node.left), piece('either', [piece('other'), this.of(node.left), value])]);
      }
      default:
        return undefined;
    }
  }
}

/** Without the type that may follow it. */
export function nameSpan(node: Node): Piece['span'] {
  const span = spanOf(node);
  if (node.type !== 'Identifier') return span;
  return { ...span, endLine: span.startLine, endColumn: (span.startColumn ?? 1) + node.name.length };
}
