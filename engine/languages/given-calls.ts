import type { SyntaxNode } from '../syntax/grammar';
import type { ProgramSource } from './running';

/** The function that is added to a file to make a given call. */
export const callerName = 'inquest_call';

/** Says how one language writes that function. Undefined for code that does not parse. */
export type WriteCaller = (code: string) => Promise<string | undefined>;

/** The same program with its `call` as a function at the end of the file, which becomes its target. */
export function withCaller(source: ProgramSource, caller: string): ProgramSource {
  const { path, text, wholeText, neighbours } = source;
  return { path, wholeText, neighbours, text: `${wholeText ?? text}\n\n${caller}\n`, function: callerName };
}

/**
 * A call's text in which its receiver and arguments are also kept in variables of the module. Runs are compared by
 * those too, so what the call does to the objects that it is given counts.
 */
export function keepingParts(
  call: SyntaxNode,
  parts: { receiver?: SyntaxNode | null; given: SyntaxNode[] },
  assignment: string,
): { text: string; names: string[] } {
  const named = [
    ...(parts.receiver ? [{ name: 'the_object', node: parts.receiver }] : []),
    ...parts.given.map((node, at) => ({ name: `argument_${at + 1}`, node })),
  ];
  let text = call.text;
  for (const { name, node } of named.toReversed()) {
    const [start, end] = [node.startIndex - call.startIndex, node.endIndex - call.startIndex];
    text = `${text.slice(0, start)}(${name} ${assignment} (${node.text}))${text.slice(end)}`;
  }
  return { text, names: named.map(({ name }) => name) };
}
