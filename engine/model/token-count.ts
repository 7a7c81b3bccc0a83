import type { ChatMessage, ChatRequest } from './chat-model';

type Prompt = Pick<ChatRequest, 'messages' | 'tools'>;

/** What a chat template adds around each message. */
const messageOverhead = 8;

/**
 * Counts tokens with no tokenizer, erring high. Digits, punctuation and non-ASCII characters count one by one,
 * because a flat rate for each character is far too low for data.
 */
export function estimateTokens(text: string): number {
  return text.match(/ ?[A-Z]?[a-z]{1,6}| ?[A-Z]{1,3}|\n| {2,8}| ?[!-/:-@[-`{-~]|[\s\S]/g)?.length ?? 0;
}

export function estimateMessageTokens(message: ChatMessage): number {
  // Reasoning is often encrypted, and costs far less than its letters would.
  const reasoning = message.role === 'assistant' ? JSON.stringify(message.providerFields ?? {}).length / 4 : 0;
  return messageOverhead + estimateTokens(messageText(message)) + Math.floor(reasoning);
}

export function estimatePromptTokens({ messages, tools }: Prompt): number {
  const toolTokens = tools.length > 0 ? estimateTokens(JSON.stringify(tools)) : 0;
  return messages.reduce((sum, message) => sum + estimateMessageTokens(message), toolTokens);
}

/** Whether a server counted so few tokens that it probably dropped part of the prompt. */
export function looksTruncated({ messages }: Prompt, reportedTokens: number): boolean {
  // Tools and reasoning are left out, as some chat templates drop them by design.
  const sent = messages.map((message) => message.text).join('');
  const fewestPlausible = Math.min(estimateTokens(sent) / 2, sent.length / 6);
  return fewestPlausible > 1000 && reportedTokens < fewestPlausible;
}

/** Cuts the middle out of a text so that about `maxTokens` remain. */
export function clipToTokens(text: string, maxTokens: number): string {
  // No token is this long, so a huge text need not be counted whole.
  let keep = Math.min(text.length, Math.max(0, maxTokens) * 8);
  for (;;) {
    const head = Math.ceil(keep * 0.7);
    const clipped =
      keep === text.length
        ? text
        : `${wellFormed(text.slice(0, head))}\n[cut]\n${wellFormed(text.slice(text.length - keep + head))}`;
    const tokens = estimateTokens(clipped);
    if (tokens <= maxTokens || keep === 0) return clipped;
    keep = Math.max(0, Math.floor(keep * Math.min(0.95, maxTokens / tokens)));
  }
}

/** Some servers reject the half of a surrogate pair that a cut leaves. */
const wellFormed = (text: string) => text.replace(/\p{Surrogate}/gu, '');

function messageText(message: ChatMessage): string {
  if (message.role !== 'assistant') return message.text;
  const calls = message.toolCalls.map((call) => JSON.stringify(call));
  return [message.text, ...calls].join('');
}
