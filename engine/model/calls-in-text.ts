import * as z from 'zod';
import type { ToolCall } from './chat-model';
import { parseToolArguments } from './tool-arguments';

/** Takes the tool calls that a model wrote as JSON or markup out of its text. Only offered tools count. */
export function recoverCalls(text: string, offered: string[]): { text: string; calls: ToolCall[] } {
  const calls: ToolCall[] = [];
  let rest = text.replace(markupCall, (whole, name: string, body: string) => {
    if (!offered.includes(name)) return whole;
    calls.push({ id: '', name, arguments: markupArguments(body) });
    return '';
  });
  for (const object of outermostObjects(rest)) {
    const found = jsonCalls(object).filter((call) => offered.includes(call.name));
    if (found.length > 0) rest = rest.replace(object, '');
    calls.push(...found);
  }
  return { text: calls.length > 0 ? rest.replace(wrappers, '') : text, calls };
}

const markupCall = /<function=["']?(\w+)["']?>([\s\S]*?)(?:<\/function>|(?=<function=)|$)/g;
const markupParameter = /<parameter=["']?(\w+)["']?>\n?([\s\S]*?)\n?(?:<\/parameter>|(?=<parameter=)|$)/g;
const wrappers = /<\/?tool_calls?>|<\|python_tag\|>|\[TOOL_CALLS\]|```\w*[\s[\],]*```|\[[\s,]*\]/g;

function markupArguments(body: string): string {
  const parameters = [...body.matchAll(markupParameter)].map(([, name, value]) => [name, value]);
  return parameters.length > 0 ? JSON.stringify(Object.fromEntries(parameters)) : body.replace(wrappers, '').trim();
}

const plainCallSchema = z.object({
  name: z.string(),
  arguments: z.unknown().optional(),
  parameters: z.unknown().optional(),
  /** Small models copy out a tool's definition before they call it. */
  description: z.never().optional(),
});
const callSchema = z.union([
  plainCallSchema,
  z.object({ function: plainCallSchema }).transform((call) => call.function),
]);
const callsSchema = z.union([
  callSchema.transform((call) => [call]),
  z.object({ tool_call: callSchema }).transform((wrapper) => [wrapper.tool_call]),
  z.object({ tool_calls: z.array(callSchema) }).transform((wrapper) => wrapper.tool_calls),
]);

function jsonCalls(object: string): ToolCall[] {
  return (callsSchema.safeParse(parseToolArguments(object)).data ?? []).map((call) => {
    const given = call.arguments ?? call.parameters ?? {};
    return { id: '', name: call.name, arguments: typeof given === 'string' ? given : JSON.stringify(given) };
  });
}

/** An escaped quote opens nothing, or a string that never ends would be searched again from each one. */
const stringOrBrace = /(?<!\\)(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')|[{}]/gs;

/** The balanced `{"…}` spans of a text. One that the text's end cuts short is included. */
export function outermostObjects(text: string): string[] {
  const objects: string[] = [];
  let end = 0;
  for (const { index: start } of text.matchAll(/\{\s*["']/g)) {
    if (start < end) continue;
    end = text.length;
    let depth = 0;
    for (const token of text.slice(start).matchAll(stringOrBrace)) {
      if (token[0] === '{') depth++;
      if (token[0] === '}' && --depth === 0) {
        end = start + token.index + 1;
        break;
      }
    }
    objects.push(text.slice(start, end));
  }
  return objects;
}
