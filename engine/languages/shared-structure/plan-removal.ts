import type { Span } from '../structure';
import { type Part, partsOf } from './parts';
import type { PlainNode, PlainTree } from './plain-tree';
import type { StructureRules } from './rules';
import { ancestorsOf, ownTokens, type StatementNode } from './statements';

export interface RemovalPlan {
  /** The statements that go with all that they hold. */
  gone: Set<StatementNode>;
  /** Those whose header goes, while some of what they hold stays. */
  unwrapped: Set<StatementNode>;
  parts: Part[];
}

/** Decides what goes. A statement does if most of its words are marked, once its marked parts are set aside. */
export function planRemoval(
  tree: PlainTree,
  statements: readonly StatementNode[],
  marked: readonly Span[],
  rules: StructureRules,
): RemovalPlan {
  const isMarked = tree.tokens.map(({ start, end }) => marked.some((span) => span.start < end && start < span.end));
  const wordsAmong = (indices: number[]) => {
    const words = indices.filter((index) => tree.tokens[index]?.kind !== 'punctuation');
    return words.length > 0 ? words : indices;
  };
  const plan: RemovalPlan = { gone: new Set(), unwrapped: new Set(), parts: [] };
  const chosen = new Set<StatementNode>();

  for (const statement of statements) {
    const words = wordsAmong(ownTokens(statement));
    if (!words.some((index) => isMarked[index])) continue;
    const parts: Part[] = [];
    const isTaken = (index: number) => parts.some(({ from, to }) => from <= index && index < to);
    for (const part of partsOf(statement, rules)) {
      const within = wordsAmong(Array.from({ length: part.to - part.from }, (_, offset) => part.from + offset));
      const twinGoes = part.kind === 'operand' && parts.some((other) => isOperandOf(other, part.node.parent));
      if (!isTaken(part.from) && !twinGoes && within.every((index) => isMarked[index])) parts.push(part);
    }
    const left = words.filter((index) => !isTaken(index));
    if (2 * left.filter((index) => isMarked[index]).length > left.length) chosen.add(statement);
    plan.parts.push(...parts);
  }

  const settle = () => {
    plan.gone.clear();
    plan.unwrapped.clear();
    for (const statement of statements.toReversed()) {
      if (!chosen.has(statement)) continue;
      if (statement.children.every((child) => plan.gone.has(child))) plan.gone.add(statement);
      else if (canUnwrap(statement, rules)) plan.unwrapped.add(statement);
    }
  };
  settle();
  for (const jump of statements.filter(({ role }) => role === 'jump')) {
    const loop = [...ancestorsOf(jump)].find(({ role }) => role === 'loop');
    if (loop && plan.unwrapped.has(loop)) chosen.add(jump);
  }
  // Python refuses `nonlocal x` once nothing outside binds x.
  for (const declaration of statements.filter(({ node }) => rules.outerNames?.has(node.type))) {
    const names = new Set(ownTokens(declaration).map((index) => tree.tokens[index]?.text));
    const isBinding = (index: number) => tree.tokens[index]?.binds && names.has(tree.tokens[index]?.text);
    const isLost = (index: number) => plan.parts.some(({ from, to }) => from <= index && index < to);
    const loses = (each: StatementNode) =>
      ownTokens(each).some((index) => isBinding(index) && (chosen.has(each) || isLost(index)));
    if (declaration.parent && statements.some(loses)) chosen.add(declaration);
  }
  settle();

  for (const statement of statements) {
    if (!rules.needClause.has(statement.node.type) || plan.gone.has(statement) || plan.unwrapped.has(statement))
      continue;
    const clauses = statement.children.filter(({ isClause }) => isClause);
    const [first] = clauses;
    if (first && clauses.every((each) => each.node.type !== first.node.type || plan.gone.has(each)))
      plan.gone.delete(first);
  }
  return plan;
}

const isOperandOf = (part: Part, binary: PlainNode | undefined) =>
  part.kind === 'operand' && part.node.parent === binary;

function canUnwrap({ node, own }: StatementNode, rules: StructureRules): boolean {
  const holdsFunction = own.some(
    ({ type }) => rules.functions.has(type) || type.startsWith('lambda') || type === 'class_body',
  );
  return rules.unwrappable.has(node.type) && node.parent?.type !== 'labeled_statement' && !holdsFunction;
}
