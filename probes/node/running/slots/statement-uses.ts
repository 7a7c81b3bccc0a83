import { boundIn, childrenOf, isClass, isField, isFunction, keyOf, type Node } from '../source/ast';
import { statementsOf } from '../source/selection';
import { compareWith } from './expression-uses';
import { mark, need, note, ofType } from './flow';
import type { Uses } from './uses';

/** Reads a statement up to the blocks that it opens, and gives what is in those. */
export function readStatement(uses: Uses, node: Node): (Node | null | undefined)[] {
  switch (node.type) {
    case 'VariableDeclaration':
      for (const { id, init } of node.declarations) {
        const flow = uses.read(init);
        const isConstant = node.kind === 'const' || !flow.type || !uses.isInFunction;
        uses.bind(id, isConstant ? flow : { ...flow, values: undefined }, true);
      }
      return [];
    case 'IfStatement':
      uses.judge(node.test);
      return [node.consequent, node.alternate];
    case 'ForStatement':
    case 'WhileStatement':
    case 'DoWhileStatement':
      if ('init' in node && node.init?.type === 'VariableDeclaration') readStatement(uses, node.init);
      else if ('init' in node) uses.read(node.init);
      uses.judge(node.test);
      if ('update' in node) uses.read(node.update);
      return [node.body];
    case 'ForOfStatement':
    case 'ForInStatement': {
      const all = uses.read(node.right);
      const isOf = node.type === 'ForOfStatement';
      if (isOf) need(all, 'list', 'str', 'set');
      else need(all, 'dict', 'list');
      mark(all, 'enumerated');
      const keys = () => ({ ...ofType('str'), slots: all.slots.map(({ name }) => uses.slots.get(`${name}<key>`)) });
      const declared = node.left.type === 'VariableDeclaration' ? node.left.declarations[0]?.id : undefined;
      uses.bind(declared ?? node.left, isOf ? uses.elementsOf(all) : keys(), declared !== undefined);
      return [node.body];
    }
    case 'SwitchStatement': {
      const flow = uses.read(node.discriminant);
      for (const { test } of node.cases) if (test) compareWith(flow, uses.read(test), false);
      return node.cases.flatMap(({ consequent }) => consequent);
    }
    case 'TryStatement':
      uses.guarded(node.block);
      if (node.finalizer) uses.words.add('finally');
      for (const id of boundIn(node.handler?.param ?? null))
        uses.scope.add(id.name, { slots: [uses.slots.get('<error>')] });
      return [node.handler?.body, node.finalizer];
    case 'ReturnStatement':
      uses.returned.push(uses.read(node.argument));
      return [];
    case 'FunctionDeclaration':
      if (!node.id) uses.function(node);
      return [];
    case 'ClassDeclaration':
      if (node.id) uses.scope.add(node.id.name, { slots: [], path: node.id.name });
      readMembers(uses, node);
      return [];
    case 'LabeledStatement':
    case 'TSModuleDeclaration':
      return [node.body];
    case 'ExpressionStatement':
      uses.read(node.expression);
      return [];
    case 'ThrowStatement':
      uses.read(node.argument);
      return [];
    default:
      if (!statementsOf(node) && !/(Statement|Declaration)$/.test(node.type)) uses.returned.push(uses.read(node));
      return statementsOf(node) ?? [];
  }
}

export function readMembers(uses: Uses, node: Node): void {
  if (!isClass(node)) return;
  mark(uses.read(node.superClass), 'called');
  for (const member of childrenOf(node.body)) {
    if (isFunction(member)) uses.function(member, true);
    else if (isField(member) && isFunction(member.value)) uses.function(member.value, true);
    else if (isField(member)) {
      const { type } = uses.read(member.value);
      if (type) note({ slots: [uses.slots.get(`.${keyOf(member)}`)] }, 'suggested', type);
    }
  }
}
