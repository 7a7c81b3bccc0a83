import { type ParseError, parse } from 'jsonc-parser';
import * as z from 'zod';

const argumentsSchema = z.record(z.string(), z.unknown());
export type ToolArguments = z.infer<typeof argumentsSchema>;

/**
 * Reads a tool call's arguments, or gives undefined if they are broken. Slips that leave no doubt about the meaning
 * are forgiven. A string that was cut short is not, as its start may name something else.
 */
export function parseToolArguments(text: string): ToolArguments | undefined {
  const bare = text.trim().replace(/^```\w*\s*|\s*```$/g, '');
  if (bare === '' || bare === 'null') return {};
  // A model that is stuck in a loop can nest brackets deeply enough to overflow the parser's stack.
  if (bare.split(/[[{]/).length > 1000) return undefined;
  for (const attempt of [bare, requote(bare), `${requote(bare)}}`]) {
    const errors: ParseError[] = [];
    const value: unknown = parse(attempt, errors, { allowTrailingComma: true });
    if (errors.length > 0) continue;
    // Some servers encode the arguments twice.
    return typeof value === 'string' ? parseToolArguments(value) : argumentsSchema.safeParse(value).data;
  }
  return undefined;
}

const quoted = /(?<!\\)(?:"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)')/gs;

/** Turns Python's quotes into JSON's, and escapes the line breaks and tabs inside strings. */
function requote(text: string): string {
  return text.replace(quoted, (_all, double?: string, single?: string) => {
    const inner = (double ?? single ?? '').replace(/\\.|["\n\r\t]/gs, (piece) => {
      if (piece === "\\'") return "'";
      return piece.length === 2 ? piece : JSON.stringify(piece).slice(1, -1);
    });
    return `"${inner}"`;
  });
}
