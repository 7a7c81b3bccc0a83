import type { Statement, Token } from '../structure';
import { bodyOf, extentOf } from './functions';
import type { PlainNode, PlainTree } from './plain-tree';
import { isAt, type StructureRules } from './rules';
import { ancestorsOf, ownTokens, type StatementNode } from './statements';

interface Flow {
  reads: Set<string>;
  /** The names to which it gives a new value. */
  sets: Set<string>;
  /** The names whose value it may change in place. */
  changes: Set<string>;
  /** What the world outside the function can see of it. */
  shows: 'nothing' | 'log' | 'print' | 'effect';
}

const logCall =
  /^((self|this|cls)\.)?(_*log(ger|ging)?|console(?=\.(debug|trace|time))|warnings)\.(?!append|push|add|extend)\w+\(|printStackTrace\(/i;
const printCall = /^(p?print\(|console\.|System\.(out|err)\.|sys\.std(out|err)\.)/;
const printToFile = /^print\(.*,file=(?!(sys\.)?std(out|err))/;
/** A call with such a name acts on the world, though its result is kept too. */
const actingCall = /\.(execute(many)?|run|write|send|post|put|save|insert|update|delete|remove|commit)([A-Z_]\w*)?\(/;

/**
 * Data dependence by reaching definitions, and the backward slice from the function's results and effects.
 * Logging is no effect. Printing is one only in a function that returns no value.
 */
export function dependenceOf(
  tree: PlainTree,
  functionNode: PlainNode,
  tokens: readonly Token[],
  statements: readonly StatementNode[],
  rules: StructureRules,
): Pick<Statement, 'needs' | 'core' | 'isLogging' | 'isPrinting'>[] {
  const flows = flowsOf(tree, functionNode, tokens, statements, rules);
  const needs = statements.map((_, index) => reachingDefinitions(index, statements, flows));
  const indexOf = new Map(statements.map((statement, index) => [statement, index]));
  const core = new Set<StatementNode>();
  const include = (first: StatementNode) => {
    const pending = [first];
    for (const statement of pending) {
      if (core.has(statement)) continue;
      core.add(statement);
      if (statement.parent) pending.push(statement.parent);
      pending.push(...(needs[indexOf.get(statement) ?? 0] ?? []).flatMap((index) => statements[index] ?? []));
    }
  };
  const showing = (kind: Flow['shows']) => statements.filter((_, index) => flows[index]?.shows === kind);

  showing('effect').forEach(include);
  const returns = statements.filter(({ node }) => node.type === 'return_statement');
  const innerReturns = returns.filter(({ node }) => innerFunctionOf(node, functionNode, rules));
  const returnsValue = returns.some((each) => each.node.children[1]?.named && !innerReturns.includes(each));
  if (!returnsValue) showing('print').forEach(include);
  if (core.size === 0) showing('log').forEach(include);
  // A jump decides how often the rest of its loop runs, and may bring in more loops through its condition.
  for (let size = 0; size < core.size; ) {
    size = core.size;
    for (const jump of statements.filter(({ role }) => role === 'jump')) {
      const left = [...ancestorsOf(jump)].find(
        ({ role, node }) => role === 'loop' || /^switch_(st|ex)/.test(node.type),
      );
      if (left && core.has(left)) include(jump);
    }
    for (const inner of innerReturns) {
      const start = innerFunctionOf(inner.node, functionNode, rules)?.start ?? 0;
      const holder = [...ancestorsOf(inner)].find(({ node }) => node.start <= start);
      // A method may be called by code that is not in sight.
      if (!holder || holder.role === 'definition' || core.has(holder)) include(inner);
    }
  }
  return statements.map((statement, index) => ({
    needs: needs[index] ?? [],
    core: core.has(statement),
    isLogging: flows[index]?.shows === 'log',
    isPrinting: flows[index]?.shows === 'print',
  }));
}

function flowsOf(
  tree: PlainTree,
  functionNode: PlainNode,
  tokens: readonly Token[],
  statements: readonly StatementNode[],
  rules: StructureRules,
): Flow[] {
  const first = extentOf(functionNode).from;
  const textOf = ({ from, to }: PlainNode) =>
    tree.tokens
      .slice(from, to)
      .map(({ text }) => text)
      .join('');
  const declared = statements.filter(({ node }) => rules.outerNames?.has(node.type));
  const outer = new Set(declared.flatMap(ownTokens).map((index) => tree.tokens[index]?.text));
  const localAt = (index: number) => {
    const token = tokens[index - first];
    return token?.kind === 'local' && !outer.has(token.text) ? token.text : undefined;
  };
  const parameters = new Set(tree.tokens.slice(first, bodyOf(functionNode).from).map(({ text }) => text));
  const fresh = new Set<string>();

  return statements.map((statement) => {
    const flow: Flow = { reads: new Set(), sets: new Set(), changes: new Set(), shows: 'nothing' };
    const written = new Set<number>();
    const change = (name: string | undefined) => {
      if (name) flow.changes.add(name);
      if (!name || !fresh.has(name) || parameters.has(name)) flow.shows = 'effect';
    };
    for (const node of statement.own) {
      const name = localAt(node.from);
      const isLeaf = node.children.length === 0;
      const siblings = node.parent?.children ?? [];
      const isTarget = node.named && isAt(rules.targets, node.parent?.type ?? '', node.field);
      if (isLeaf && name && (isTarget || tree.tokens[node.from]?.binds)) {
        flow.sets.add(name);
        if (!isTarget || siblings[1]?.type === '=') written.add(node.from);
        const value = siblings.at(-1);
        if (value && value !== node && rules.freshValue.test(textOf(value))) fresh.add(name);
      } else if (isTarget && (isLeaf || !node.type.includes('pattern'))) change(name);
      else if (rules.calls.has(node.type)) {
        // `stack.pop()` changes the stack even where its value is used.
        if (name) flow.changes.add(name);
        const call = textOf(node);
        if (!isDiscarded(node, statement) && !actingCall.test(call.slice(0, call.indexOf('(') + 1))) continue;
        if (logCall.test(call) || (printCall.test(call) && !printToFile.test(call))) {
          flow.shows = logCall.test(call) ? 'log' : 'print';
          flow.changes.clear();
          break;
        }
        change(name);
        for (let index = node.from; index < node.to && !name; index++) flow.changes.add(localAt(index) ?? '');
      } else if (/^(yield|await)/.test(node.type)) flow.shows = 'effect';
    }
    for (const index of ownTokens(statement)) {
      const name = written.has(index) ? undefined : localAt(index);
      if (name) flow.reads.add(name);
    }
    // Only a value built here is taken to change under a call whose result is used.
    if (flow.shows !== 'effect') for (const name of flow.changes) if (!fresh.has(name)) flow.changes.delete(name);
    const isInner = statement.node.type === 'return_statement' && innerFunctionOf(statement.node, functionNode, rules);
    if (
      (statement.role === 'exit' && !isInner) ||
      declared.includes(statement) ||
      /^(assert|delete)_/.test(statement.node.type)
    ) {
      flow.shows = 'effect';
    }
    return flow;
  });
}

/** The callback or local function that a node lies in. What that returns counts only if its caller does. */
function innerFunctionOf(node: PlainNode, functionNode: PlainNode, rules: StructureRules): PlainNode | undefined {
  for (let outer = node.parent; outer && outer !== functionNode; outer = outer.parent) {
    if (rules.functions.has(outer.type) || outer.type.startsWith('lambda')) return outer;
  }
  return undefined;
}

/** Whether a call is made for its effect: nothing but `await`, `&&` or the like lies between it and its statement. */
function isDiscarded(call: PlainNode, { node }: StatementNode): boolean {
  let outer = call.parent;
  while (
    outer &&
    outer !== node &&
    /^(await|binary_|boolean_|ternary_|conditional_|parenthesized_|unary_)/.test(outer.type)
  ) {
    outer = outer.parent;
  }
  return call === node || (outer === node && node.type === 'expression_statement');
}

function reachingDefinitions(at: number, statements: readonly StatementNode[], flows: readonly Flow[]): number[] {
  const reader = statements[at];
  if (!reader) return [];
  const chain = [reader, ...ancestorsOf(reader)];
  // What stands earlier in one of these blocks has always run by the time that the reader does.
  const passed = new Set(chain.filter(({ isClause }) => !isClause).map(({ parent }) => parent));
  const repeated = chain.findLast(({ role }) => role === 'loop' || role === 'definition');
  const reach = repeated?.role === 'definition' ? Number.POSITIVE_INFINITY : (repeated?.node.end ?? 0);
  const found = new Set<number>();
  for (const name of flows[at]?.reads ?? []) {
    const writes = (index: number) => flows[index]?.sets.has(name) || flows[index]?.changes.has(name);
    let killer: StatementNode | undefined;
    for (let index = at - 1; index >= 0 && !killer; index--) {
      if (!writes(index)) continue;
      found.add(index);
      const writer = statements[index];
      if (writer?.role === 'plain' && flows[index]?.sets.has(name) && passed.has(writer.parent)) killer = writer;
    }
    if (killer && killer.parent === reader.parent && reader.role !== 'loop') continue;
    for (let index = at + 1; (statements[index]?.node.start ?? reach) < reach; index++) {
      if (writes(index)) found.add(index);
    }
  }
  return [...found].sort((first, second) => first - second);
}
