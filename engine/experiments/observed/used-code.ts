import type { ContractOutline, DocumentedFunction } from '../../languages/contracts';
import type { Definition } from '../../languages/definitions';
import type { LineSpan } from '../../languages/line-span';
import { observingBudget } from '../thresholds';

const mentionedIn = ({ startLine, endLine }: LineSpan, definitions: Definition[]): string[] =>
  definitions
    .filter((each) => each.endLine === endLine || each.startLine === startLine)
    .flatMap(({ steps }) => steps.flatMap(({ mentions }) => mentions));

/** The file's functions that no caller can reach, and that this one calls. Their faults can show only through it. */
export function helpersOf(
  target: DocumentedFunction,
  outline: ContractOutline,
  definitions: Definition[],
): DocumentedFunction[] {
  const found = new Set([target]);
  for (const caller of found) {
    const mentioned = new Set(mentionedIn(caller, definitions));
    for (const each of outline.functions) {
      const isNear = !each.owner || each.owner.text === target.owner?.text;
      if (each.visibility !== 'public' && isNear && mentioned.has(each.name)) found.add(each);
    }
  }
  return [...found].slice(1, 1 + observingBudget.helpers);
}

/** The file's limits, tables and patterns that these functions read. A wrong entry there is a fault of theirs too. */
export function constantsOf(functions: LineSpan[], definitions: Definition[]): LineSpan[] {
  const mentioned = new Set(functions.flatMap((each) => mentionedIn(each, definitions)));
  return definitions.filter(({ kind, name }) => kind === 'value' && mentioned.has(name));
}
