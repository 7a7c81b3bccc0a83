import { recoverCalls } from './calls-in-text';
import type { AssistantMessage, ChatRequest } from './chat-model';

/**
 * Repairs what models and servers of any kind get wrong: reasoning in the text, calls written as text, stray
 * characters on a tool's name, and ids that are missing or used twice.
 */
export function tidyReply(reply: AssistantMessage, request: ChatRequest): AssistantMessage {
  const offered = request.tools.map((tool) => tool.name);
  const answer = stripReasoning(reply.text);
  const { text, calls } =
    reply.toolCalls.length > 0 ? { text: answer, calls: reply.toolCalls } : recoverCalls(answer, offered);
  const usedIds = new Set(request.messages.flatMap((message) => (message.role === 'tool' ? [message.callId] : [])));
  const toolCalls = calls.map((call) => {
    let { id } = call;
    // Mistral's template accepts only ids of nine letters and digits.
    for (let count = usedIds.size; !id || usedIds.has(id); count++) id = `call${String(count).padStart(5, '0')}`;
    usedIds.add(id);
    const words = call.name.split(/\W+/);
    // The name goes back to the server in later turns, and some check its form.
    const name = offered.find((tool) => words.includes(tool)) ?? (call.name.replace(/\W/g, '_').slice(0, 64) || '_');
    return { id, name, arguments: call.arguments };
  });
  return { ...reply, text: text.replace(/(?![\n\t])\p{Cc}/gu, '').trim(), toolCalls };
}

/** A chat template may supply the opening tag, and a reply that ran out of tokens lacks the closing one. */
function stripReasoning(text: string): string {
  return text
    .replace(/<(think|thinking|reasoning)>[\s\S]*?(<\/\1>|$)/gi, '')
    .replace(/^[\s\S]*<\/(think|thinking|reasoning)>/i, '');
}
