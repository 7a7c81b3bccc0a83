import { bodyOf } from '../functions';
import { childAt, type PlainNode } from '../plain-tree';
import type { Copy } from './copy';
import { allSame, ancestors, closest, descendants, holds, namedIn, refuse } from './nodes';
import type { Source, Variable } from './source';

/** What a copy does with one variable of its function. */
export interface Passage {
  /** The copy needs the value that it has before. */
  comesIn: boolean;
  /** Code after the copy needs the value that the copy gives it. */
  goesOut: boolean;
  /** The copy gives it a value on every path. */
  isSet: boolean;
  isWritten: boolean;
  isDeclaredWithin: boolean;
  /** It has a value when the copy starts. */
  isReady: boolean;
}

export function passageOf(copy: Copy, variable: Variable, leavesFunction: boolean): Passage {
  const { source, span } = copy;
  const within = variable.uses.filter((use) => holds(span, use));
  const outside = variable.uses.filter((use) => !holds(span, use));
  const isWritten = within.some((use) => source.writes(use));
  const isDeclaredWithin = variable.declarations.some((each) => holds(span, each));
  const isHoisted = source.dialect.isHoisted(variable, source);
  const isOuter = !holds(copy.holder, variable.scope);
  const isOwn = holds(span, variable.scope) || (isDeclaredWithin && !isHoisted);
  const isExposed =
    !isOwn && within.some((use) => source.reads(use) && !isSetBefore(use, variable, source, span.start));
  const isReady = !isHoisted || isOuter || isSetBefore(copy.statements[0] ?? copy.holder, variable, source, 0);
  const loop = copy.around.findLast((node) => source.dialect.rules.roles[node.type] === 'loop');
  const repeats = loop !== undefined && !holds(bodyOf(loop), variable.scope);
  const isGuarded = copy.around.some(({ type }) => /^(try|with)_/.test(type));
  const isNeeded = (use: PlainNode) =>
    source.reads(use) &&
    (use.start >= span.end
      ? !isSetBefore(use, variable, source, span.end)
      : repeats && holds(loop, use) && !isSetBefore(use, variable, source, loop.start));
  const goesOut = isWritten && (!leavesFunction || isGuarded) && (outside.some(isNeeded) || (repeats && isExposed));

  const { name } = variable;
  const inClosure = (use: PlainNode) =>
    closest(use, source.dialect.callable) !== copy.holder && !variable.declarations.includes(use);
  const rewrites = variable.uses.filter((use) => source.writes(use)).slice(1);
  if (isWritten && isOuter)
    refuse(`${copy.at(within[0] ?? span)} assigns \`${name}\`, which belongs to the function around it.`);
  if (
    isWritten &&
    !holds(span, variable.scope) &&
    outside.some(inClosure) &&
    (!isOwn || rewrites.length > 0 || outside.some((use) => use.start < span.start))
  ) {
    refuse(`${copy.at(span)} sets \`${name}\`, which a function outside the shared code also uses.`);
  }
  const changesLater = rewrites.some(
    (use) => !holds(span, use) && (use.start > span.start || repeats || inClosure(use)),
  );
  if (changesLater && (isOuter || within.some(inClosure) || rewrites.some(inClosure))) {
    refuse(`\`${name}\` in ${copy.at(span)} can change after it has been handed over.`);
  }
  if (goesOut && isGuarded)
    refuse(`${copy.at(span)} sets \`${name}\` within a try or a with, so an exception would lose the new value.`);
  // What no code outside sets is unset at the start, here as in the new function.
  const comesIn =
    isExposed && (repeats || outside.some((use) => source.writes(use) && (isOuter || use.start < span.start)));
  const isSet = (isOwn && !isHoisted) || copy.statements.some((statement) => sets(statement, variable, source));
  return { comesIn: comesIn || !isWritten, goesOut, isSet, isWritten, isDeclaredWithin, isReady };
}

/** Whether every way from an offset to a node gives the variable a value. */
function isSetBefore(node: PlainNode, variable: Variable, source: Source, from: number): boolean {
  const { rules } = source.dialect;
  let inner = node;
  for (const outer of ancestors(node)) {
    const earlier = outer.children.filter((each) => each.start >= from && each.end <= inner.start && each !== inner);
    const isList = rules.blocks.has(outer.type);
    if (isList && earlier.some((each) => sets(each, variable, source))) return true;
    // The parameters, a loop's variable, or the name after `as`.
    const opens = !isList && (inner.field === 'body' || inner.field === 'consequence' || rules.blocks.has(inner.type));
    if (opens && earlier.some((each) => !rules.blocks.has(each.type) && writesIn(each, variable, source))) return true;
    if (
      outer.type === 'try_statement' &&
      inner.type === 'else_clause' &&
      earlier.some((each) => each.field === 'body' && sets(each, variable, source))
    )
      return true;
    if (outer === variable.scope) break;
    inner = outer;
  }
  return false;
}

const writesIn = (node: PlainNode, { uses }: Variable, source: Source): boolean =>
  uses.some((use) => holds(node, use) && source.writes(use));

/** Whether a statement that runs to its end has given the variable a value. With none, whether it never gets there. */
function sets(statement: PlainNode | undefined, variable: Variable | undefined, source: Source): boolean {
  if (!statement) return false;
  const { rules } = source.dialect;
  const role = rules.roles[statement.type] ?? 'plain';
  const does = (node: PlainNode | undefined) => sets(node, variable, source);
  const parts = namedIn(statement);
  if (rules.blocks.has(statement.type)) return parts.some(does);
  if (/^(return|raise|throw)_/.test(statement.type)) return true;
  if (role === 'jump') return variable !== undefined;
  if (statement.type === 'elif_clause') return does(childAt(statement, 'consequence'));
  if (/^(else|except|catch)_clause/.test(statement.type)) return does(parts.at(-1));
  if (statement.type === 'if_statement') {
    const others = parts.filter(({ type }) => /^(elif|else)_clause$/.test(type));
    return others.at(-1)?.type === 'else_clause' && [childAt(statement, 'consequence'), ...others].every(does);
  }
  if (/^try_/.test(statement.type)) {
    const completes = [childAt(statement, 'body'), parts.find(({ type }) => type === 'else_clause')].some(does);
    return completes && parts.filter(({ type }) => /^(except|catch)_/.test(type)).every(does);
  }
  if (statement.type === 'with_statement') return variable !== undefined && parts.some(does);
  if (role === 'definition') return variable?.declarations.some((each) => holds(statement, each)) ?? false;
  const isBare =
    statement.type.endsWith('declaration') ||
    descendants(statement).some(
      ({ type, children }) => type === 'assignment' && !children.some((each) => each.type === '='),
    );
  return (
    role === 'plain' &&
    variable !== undefined &&
    (!isBare || source.textOf(statement).includes('=')) &&
    writesIn(statement, variable, source)
  );
}

/** How control leaves a copy. */
export interface Exits {
  /** Nothing of its function runs after it. */
  leavesFunction: boolean;
  /** It ends its function's body. */
  isLast: boolean;
  returnsValue: boolean;
  returns: PlainNode[];
  awaits: boolean;
  yields: boolean;
}

export function exitsOf(copy: Copy): Exits {
  const { own, source, statements } = copy;
  const { roles } = source.dialect.rules;
  const isLast = copy.isWhole || statements.at(-1) === namedIn(bodyOf(copy.holder)).at(-1);
  const leavesFunction = isLast || statements.some((statement) => sets(statement, undefined, source));
  const returns = own.filter(({ type }) => type === 'return_statement');
  const stray = own.find((node) => {
    if (roles[node.type] !== 'jump' && node.type !== 'yield_statement') return false;
    const label = node.type === 'yield_statement' ? undefined : namedIn(node)[0];
    return !ancestors(node).some(
      (outer) =>
        holds(copy.span, outer) &&
        (label
          ? outer.type === 'labeled_statement' && source.textOf(outer.children[0] ?? outer) === source.textOf(label)
          : (roles[outer.type] === 'loop' && node.type !== 'yield_statement' && holds(bodyOf(outer), node)) ||
            (/^switch_(st|ex)/.test(outer.type) && node.type !== 'continue_statement')),
    );
  });
  if (stray) refuse(`${copy.at(stray)} jumps out of the block, which a function cannot do for its caller.`);
  return {
    leavesFunction,
    isLast,
    returnsValue: copy.isExpression || returns.some((node) => namedIn(node).length > 0),
    returns,
    awaits: own.some(({ type }) => type === 'await' || type === 'async'),
    yields: own.some(({ type, parent }) => type === 'yield' && parent?.type !== 'yield_statement'),
  };
}

/**
 * What the copies return, if they return early. The new function then says whether to, and each caller does it. That
 * reads well only while there is one such value, which is a constant or nothing.
 */
export function earlyValueOf(copies: Copy[], exits: Exits[]): string | undefined {
  const at = exits.findIndex(({ returns, leavesFunction }) => returns.length > 0 && !leavesFunction);
  const [copy, first] = [copies[at], exits[at]?.returns[0]];
  if (!copy || !first) return undefined;
  const values = copies.flatMap(({ source }, index) =>
    (exits[index]?.returns ?? []).map((node) => source.textOf(node).replace(/^return\s*|\s*;$/g, '')),
  );
  if (
    !allSame(values) ||
    !/^(-?\d+|true|false|null|none|undefined|""|'')?$/i.test(values[0] ?? '') ||
    exits[at]?.yields
  ) {
    refuse(
      `${copy.at(first)} returns early from within the block, with a value that each caller would have to pass on.`,
    );
  }
  return values[0];
}
