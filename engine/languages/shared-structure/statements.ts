import type { StatementRole } from '../structure';
import { bodyOf } from './functions';
import type { PlainNode } from './plain-tree';
import type { StructureRules } from './rules';

export interface StatementNode {
  node: PlainNode;
  role: StatementRole;
  isClause: boolean;
  parent: StatementNode | undefined;
  children: StatementNode[];
  /** The nodes that are its own and no inner statement's, itself first. */
  own: PlainNode[];
}

const statementType = /_(statement|declaration)$|^switch_expression$/;
const headerFields = new Set(['init', 'initializer', 'condition']);

/** In the order of the text. */
export function statementsOf(functionNode: PlainNode, rules: StructureRules): StatementNode[] {
  const statements: StatementNode[] = [];
  const body = bodyOf(functionNode);
  const isLoneValue = (node: PlainNode) => node === body && !rules.blocks.has(node.type);

  function visit(node: PlainNode, around: StatementNode | undefined): void {
    let current = around;
    if (isLoneValue(node) || isStatement(node, rules)) {
      const role = isLoneValue(node) ? 'exit' : (rules.roles[node.type] ?? 'plain');
      current = { node, role, isClause: rules.clauses.has(node.type), parent: around, children: [], own: [] };
      around?.children.push(current);
      statements.push(current);
    }
    current?.own.push(node);
    for (const child of node.children) visit(child, current);
  }
  visit(body, undefined);
  return statements;
}

/** As many as `statementsOf` finds, without building them. */
export function countStatements(functionNode: PlainNode, rules: StructureRules): number {
  const within = (node: PlainNode): number => {
    let count = 0;
    for (const child of node.children) if (child.named) count += Number(isStatement(child, rules)) + within(child);
    return count;
  };
  const body = bodyOf(functionNode);
  return within(body) + Number(!rules.blocks.has(body.type));
}

export function isStatement({ type, named, parent, field }: PlainNode, rules: StructureRules): boolean {
  if (!named || !parent || type === 'empty_statement') return false;
  if (rules.clauses.has(type) || rules.blocks.has(parent.type)) return true;
  const isCompound = rules.clauses.has(parent.type) || parent.type in rules.roles;
  const isValue = type === 'switch_expression' && rules.roles[parent.type] === 'exit';
  return isCompound && statementType.test(type) && !headerFields.has(field) && !isValue;
}

/** The indices of a statement's own tokens in its tree. */
export const ownTokens = ({ own }: StatementNode): number[] =>
  own
    .filter(({ children, from, to, start, end }) => children.length === 0 && from < to && start < end)
    .map(({ from }) => from);

export function* ancestorsOf(statement: StatementNode): Generator<StatementNode> {
  for (let outer = statement.parent; outer; outer = outer.parent) yield outer;
}
