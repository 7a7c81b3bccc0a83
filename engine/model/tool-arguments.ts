import { jsonrepair } from 'jsonrepair';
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
  if (/["']/.test(bare.replace(quoted, ''))) return undefined;
  try {
    const value = parseLoosely(bare);
    // Some servers encode the arguments twice.
    return typeof value === 'string' && value.startsWith('{')
      ? parseToolArguments(value)
      : argumentsSchema.safeParse(value).data;
  } catch {
    return undefined;
  }
}

/** The repair guesses where strings end, so sound JSON is kept from it. */
function parseLoosely(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return JSON.parse(jsonrepair(text));
  }
}

const quoted = /(?<!\\)(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')/gs;
