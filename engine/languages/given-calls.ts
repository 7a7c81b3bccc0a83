import type { SyntaxNode } from '../syntax/grammar';
import type { ProgramSource } from './running';

/** The function that is added to a file to make a given call. */
export const callerName = 'inquest_call';

/** Says how one language writes that function. Undefined for code that does not parse. */
export type WriteCaller = (code: string) => Promise<string | undefined>;

/** Code that someone gave as an input: some statements, and then an expression. */
export interface GivenCall {
  before: string[];
  /** Not yet awaited. */
  expression: string;
  /** The receiver and the arguments of a last call. Runs are compared by these too, as the call may change them. */
  parts: { name: string; source: string }[];
  /** The expression with their names in their place. */
  withNames: string;
  awaits: boolean;
}

/** The same program with its `call` as a function at the end of the file, which becomes its target. */
export function withCaller(source: ProgramSource, caller: string): ProgramSource {
  const { path, text, wholeText, neighbours, isComplete } = source;
  return { path, wholeText, neighbours, isComplete, text: `${wholeText ?? text}\n\n${caller}\n`, function: callerName };
}

export function namingParts(
  expression: SyntaxNode,
  receiver: SyntaxNode | null | undefined,
  given: SyntaxNode[],
): Pick<GivenCall, 'expression' | 'parts' | 'withNames'> {
  const named = [
    ...(receiver ? [{ name: 'the_object', node: receiver }] : []),
    ...given.map((node, at) => ({ name: `argument_${at + 1}`, node })),
  ];
  let withNames = expression.text;
  for (const { name, node } of named.toReversed()) {
    const [start, end] = [node.startIndex - expression.startIndex, node.endIndex - expression.startIndex];
    withNames = withNames.slice(0, start) + name + withNames.slice(end);
  }
  return {
    expression: expression.text,
    withNames,
    parts: named.map(({ name, node }) => ({ name, source: node.text })),
  };
}

/** As a test makes it. The parts get variables only where the difference lies in one of them. */
export function staged(
  { before, expression, parts, withNames }: GivenCall,
  path: string,
  declare: (name: string, source: string) => string,
): { setup: string[]; expression: string; subjects: string[] } {
  const changed = parts.find(({ name }) => path.split(/[.[]/)[0] === name);
  if (!changed) return { setup: before, expression, subjects: [] };
  const declared = parts.map(({ name, source }) => declare(name, source));
  return { setup: [...before, ...declared], expression: withNames, subjects: [changed.name] };
}
