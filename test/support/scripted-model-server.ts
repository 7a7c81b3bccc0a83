import type { IncomingHttpHeaders } from 'node:http';
import * as z from 'zod';
import { type ScriptedReply, startRawServer } from './raw-server';

export type { ScriptedReply };

interface ScriptedModelServer {
  /** Ends in `/v1`. */
  baseUrl: string;
  /** The chat requests so far, in order of arrival. */
  requests: ModelRequest[];
  close(): Promise<void>;
}

const bodySchema = z.looseObject({
  model: z.string(),
  messages: z.array(
    z.looseObject({
      role: z.string(),
      content: z.string(),
      tool_call_id: z.string().optional(),
      tool_calls: z
        .array(z.looseObject({ id: z.string(), function: z.object({ name: z.string(), arguments: z.string() }) }))
        .optional(),
    }),
  ),
  tools: z.array(z.object({ function: z.looseObject({ name: z.string() }) })).optional(),
  max_tokens: z.number().optional(),
});

export interface ModelRequest {
  body: z.infer<typeof bodySchema>;
  headers: IncomingHttpHeaders;
}

/** Replies in order, of which the last repeats, or a function of the request and its number from 0. */
export type Script =
  ScriptedReply[] | ((request: ModelRequest, index: number) => ScriptedReply | Promise<ScriptedReply>);

/** An OpenAI-compatible server on loopback. Like a real one, it refuses a history that breaks the protocol. */
export async function startScriptedModelServer(
  script: Script,
  models: string[] = ['scripted'],
): Promise<ScriptedModelServer> {
  const requests: ModelRequest[] = [];

  async function answer(given: unknown, headers: IncomingHttpHeaders): Promise<ScriptedReply> {
    const request = { body: bodySchema.parse(given), headers };
    const index = requests.push(request) - 1;
    checkHistory(request);
    if (typeof script === 'function') return script(request, index);
    return script[Math.min(index, script.length - 1)] ?? fails(500, 'The script is empty.');
  }

  const { origin, close } = await startRawServer(({ url, body, headers }) => {
    // A request that is meant for a proxy names the server too.
    const path = url.replace(/^http:\/\/[^/]+/, '');
    if (path === '/v1/models') return { body: { object: 'list', data: models.map((id) => ({ id })) } };
    if (path !== '/v1/chat/completions') return fails(404, 'Not found');
    return answer(body, headers).catch((error: unknown) => fails(400, String(error)));
  });
  return { baseUrl: `${origin}/v1`, requests, close };
}

function checkHistory({ body }: ModelRequest): void {
  const ids = new Set<string>();
  const unanswered = new Set<string>();
  for (const message of body.messages) {
    if (message.role === 'tool' && !unanswered.delete(message.tool_call_id ?? ''))
      throw new Error('A result has no call.');
    if (message.role !== 'tool' && unanswered.size > 0) throw new Error('A call has no result.');
    for (const call of message.tool_calls ?? []) {
      if (call.id === '' || ids.has(call.id)) throw new Error('A call has no id of its own.');
      if (!/^[\w-]+$/.test(call.function.name)) throw new Error('A call has an invalid name.');
      JSON.parse(call.function.arguments);
      ids.add(call.id);
      unanswered.add(call.id);
    }
  }
  if (unanswered.size > 0) throw new Error('A call has no result.');
}

/** A completion with any message. With `usage` null, it reports no token counts. */
export function completes(
  message: object,
  usage: object | null = { prompt_tokens: 1000, completion_tokens: 20 },
): ScriptedReply {
  return { body: { choices: [{ index: 0, message: { role: 'assistant', ...message } }], usage } };
}

export const says = (text: string) => completes({ content: text });

/** A call of one tool. Arguments given as a string are sent as they are, however broken. */
export function calls(name: string, given: object | string = {}): ScriptedReply {
  const call = { name, arguments: typeof given === 'string' ? given : JSON.stringify(given) };
  return completes({ content: null, tool_calls: [{ id: 'call_0', type: 'function', function: call }] });
}

export function fails(status: number, message: string, fields: object = {}): ScriptedReply {
  return { status, body: { error: { message, ...fields } } };
}

/** A reply that never comes. */
export const hangs = () => new Promise<ScriptedReply>(() => {});

/**
 * A model that takes these steps, explains and names the culprits in every run. It tells its place from the request,
 * so it serves concurrent runs.
 */
export function investigator(plan: { steps: ScriptedReply[]; explanation: string; culprits: string }) {
  return ({ body }: ModelRequest): ScriptedReply => {
    const turns = body.messages.filter(({ role }) => role === 'assistant').length;
    if (body.tools) return plan.steps[turns] ?? says(plan.explanation);
    return says(turns === 0 ? plan.explanation : plan.culprits);
  };
}
