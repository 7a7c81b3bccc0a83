import { ofPromises } from '../../../../engine/languages/typescript/uses/known-members';
import type { Piece, Trait } from '../../../../engine/languages/uses/sketch';
import {
  ancestorsOf,
  boundIn,
  childrenOf,
  endOf,
  type FunctionNode,
  isClass,
  isField,
  isFunction,
  isMember,
  keyOf,
  type Node,
  parametersOf,
  parentOf,
  startOf,
  unexported,
} from '../source/ast';
import { ownName } from '../source/names';
import type { Program } from '../source/program';
import { statementsOf } from '../source/selection';
import { parameterName } from '../source/signatures';
import { ExpressionSketch, nameSpan, operation, piece } from './sketch-expressions';

/** Stands for the list that `arguments` is in the target. */
export const gatheredPrefix = 'the arguments ';

const declaring = (name: string, value: Piece, ...traits: Trait[]) =>
  piece('assign', [piece('name', [], { name }), value], { traits: ['declares', ...traits] });

/** Writes one program's statements and functions as pieces, each once. */
export class Sketch {
  readonly parameters = new Map<Piece, Node>();
  private readonly pieces = new Map<Node, Piece>();
  private readonly statements = new Map<Node, Piece>();
  private readonly expressions = new ExpressionSketch(
    (node) => (isFunction(node) ? this.function(node) : isClass(node) ? this.class(node) : undefined),
    (node) => this.traitsOfCall(node),
  );

  constructor(
    private readonly program: Program,
    /** The keys of the target's arguments. */
    private readonly keys: string[],
  ) {}

  block(nodes: (Node | null | undefined)[]): Piece[] {
    return nodes.flatMap((each) => {
      if (!each) return [];
      const node = unexported(each);
      if (node.type === 'BlockStatement') return this.block(node.body);
      const number = this.program.outline.numbers.get(node);
      const statement = this.statements.get(node) ?? piece('statement', this.partsOf(node), { number });
      this.statements.set(node, statement);
      return statement;
    });
  }

  function(node: FunctionNode): Piece {
    const known = this.pieces.get(node);
    if (known) return known;
    const { target, outline, number, fragment } = this.program;
    const isTarget = node === target;
    const parameters = parametersOf(node).map((parameter, at) => {
      const form = isTarget ? (this.keys[at] ?? '') : parameterName(parameter, at);
      const name = isTarget ? form : `${outline.functionNumbers.get(node)}:${number}:${form}`;
      const traits: Trait[] = isTarget ? ['input'] : parameter.type === 'RestElement' ? ['rest'] : [];
      const made = piece('parameter', [this.expressions.target(parameter)], {
        name,
        form,
        traits,
        span: nameSpan(parameter),
      });
      this.parameters.set(made, parameter);
      return made;
    });
    const gathered = isTarget ? this.keys[parameters.length] : undefined;
    const all = gathered ? piece('name', [], { name: gatheredPrefix + gathered }) : piece('list', [], { form: 'list' });
    const own = node.type === 'ArrowFunctionExpression' ? [] : [declaring('arguments', all)];
    const isSelected = fragment.some((each) => startOf(each) <= startOf(node) && endOf(node) <= endOf(each));
    const isMember =
      /Method$/.test(node.type) || /^(\w+Property|AssignmentExpression)$/.test(parentOf(node)?.type ?? '');
    const name = isMember && !isSelected ? ownName(node)?.replace(/^.*[.#]/, '') : undefined;
    const made = piece('function', [...parameters, ...own, ...this.block([node.body])], {
      name,
      traits: isTarget ? ['target'] : [],
    });
    this.pieces.set(node, made);
    return made;
  }

  /** Only if it has been written. */
  pieceOf(node: Node): Piece | undefined {
    return this.pieces.get(node);
  }

  private class(node: Extract<Node, { superClass?: unknown; body: { type: 'ClassBody' } }>): Piece {
    const members = childrenOf(node.body).flatMap((member) => {
      if (isFunction(member)) return this.function(member);
      const place = piece('field', [], { name: keyOf(member) });
      return isField(member) && member.value ? piece('assign', [place, this.expressions.of(member.value)]) : [];
    });
    return piece('other', [operation('extends', this.expressions.of(node.superClass)), ...members]);
  }

  private partsOf(node: Node): Piece[] {
    const { expressions } = this;
    const test = (each: Node | null | undefined) => piece('test', expressions.all(each));
    const branch = (...nodes: (Node | null | undefined)[]) => piece('branch', this.block(nodes));
    switch (node.type) {
      case 'VariableDeclaration': {
        const isConstant = node.kind === 'const' || !ancestorsOf(node).some(isFunction);
        const traits: Trait[] = isConstant ? ['declares', 'constant'] : ['declares'];
        return node.declarations.map(({ id, init }) =>
          piece('assign', [expressions.target(id), expressions.of(init)], { traits }),
        );
      }
      case 'IfStatement':
        return [test(node.test), branch(node.consequent, node.alternate)];
      case 'ForStatement': {
        const start = node.init?.type === 'VariableDeclaration' ? this.partsOf(node.init) : expressions.all(node.init);
        return [...start, test(node.test), piece('branch', expressions.all(node.update)), branch(node.body)];
      }
      case 'WhileStatement':
      case 'DoWhileStatement':
        return [test(node.test), branch(node.body)];
      case 'ForOfStatement':
      case 'ForInStatement': {
        const declared = node.left.type === 'VariableDeclaration' ? node.left.declarations[0]?.id : undefined;
        const traits: Trait[] = [
          ...(declared ? (['declares'] as const) : []),
          ...(node.type === 'ForInStatement' ? (['keys'] as const) : []),
        ];
        return [
          piece('loop', [expressions.target(declared ?? node.left), expressions.of(node.right)], { traits }),
          branch(node.body),
        ];
      }
      case 'SwitchStatement': {
        const cases = expressions.all(node.discriminant, ...node.cases.flatMap((each) => each.test ?? []));
        return [operation('switch', ...cases), branch(...node.cases.flatMap(({ consequent }) => consequent))];
      }
      case 'TryStatement':
        return [
          piece('guarded', this.block([node.block]), { names: ['Error'] }),
          ...boundIn(node.handler?.param ?? null).map(({ name }) => declaring(name, operation('caught'))),
          ...(node.finalizer ? [operation('finally')] : []),
          branch(node.handler?.body, node.finalizer),
        ];
      case 'ReturnStatement':
        return [piece('return', expressions.all(node.argument))];
      case 'FunctionDeclaration':
        return [node.id ? declaring(node.id.name, this.function(node), 'hoisted') : this.function(node)];
      case 'ClassDeclaration':
        return [...(node.id ? [declaring(node.id.name, piece('other'))] : []), this.class(node)];
      case 'LabeledStatement':
      case 'TSModuleDeclaration':
        return [branch(node.body)];
      case 'ExpressionStatement':
        return expressions.all(node.expression);
      case 'ThrowStatement':
        return expressions.all(node.argument);
      default:
        if (statementsOf(node) || /(Statement|Declaration)$/.test(node.type))
          return [branch(...(statementsOf(node) ?? []))];
        return [piece('return', expressions.all(node))];
    }
  }

  private traitsOfCall(node: Node): Trait[] {
    const { target } = this.program;
    const parent = parentOf(node);
    const traits: Trait[] = isDiscarded(node) ? ['discarded'] : [];
    if (parent?.type === 'AwaitExpression' || (parent && isMember(parent) && ofPromises.has(keyOf(parent) ?? '')))
      traits.push('awaited');
    const holder = ancestorsOf(node).find(({ type }) => type !== 'AwaitExpression');
    const isReturned =
      holder?.type === 'ReturnStatement' || (isFunction(holder) && holder.body.type !== 'BlockStatement');
    if (!target || !isReturned || ancestorsOf(node).find(isFunction) !== target) return traits;
    // Nothing reads what the handler of a request returns.
    const isHandler = parametersOf(target).some(
      (each, at) => at === 1 && /^(res|response|reply)$/.test(parameterName(each, at)),
    );
    return [...traits, isHandler ? 'discarded' : 'handed-back'];
  }
}

function isDiscarded(node: Node): boolean {
  const parent = parentOf(node);
  if (parent?.type === 'ExpressionStatement' || (parent?.type === 'UnaryExpression' && parent.operator === 'void'))
    return true;
  if (parent?.type === 'SequenceExpression' && parent.expressions.at(-1) !== node) return true;
  const passesOn =
    (parent?.type === 'LogicalExpression' && parent.right === node) ||
    (parent?.type === 'ConditionalExpression' && parent.test !== node) ||
    /^(Await|Sequence)Expression$/.test(parent?.type ?? '');
  return parent !== undefined && passesOn && isDiscarded(parent);
}
