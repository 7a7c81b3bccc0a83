import type { AssistantMessage, ChatMessage, ToolCall } from './chat-model';
import type { Prompt } from './conversation';
import { clipToTokens, estimatePromptTokens, estimateTokens } from './token-count';
import type { ToolAnswer } from './tool';

export interface Lookup extends ToolAnswer {
  /** The call as it goes back to the server, whose template may parse the arguments and fail on broken ones. */
  call: ToolCall;
}

interface Turn {
  reply: AssistantMessage;
  lookups: Lookup[];
}

const dropped = '[dropped to save room]';
const mostRemarkTokens = 1000;

/** The turns of a tool loop, written as a prompt that fits the room there is. */
export class Dialog {
  private readonly turns: Turn[] = [];

  get lookups(): Lookup[] {
    return this.turns.flatMap(({ lookups }) => lookups);
  }

  add(reply: AssistantMessage, lookups: Lookup[]): void {
    const toolCalls = reply.toolCalls.length > 0 ? lookups.map(({ call }) => call) : [];
    this.turns.push({ reply: { ...reply, text: clipToTokens(reply.text, mostRemarkTokens), toolCalls }, lookups });
  }

  /** Follows `opening` with the turns so far. The oldest answers give way first, and the newest is cut last. */
  write(opening: Prompt, room: number): Prompt {
    const turns = this.turns.map(({ reply, lookups }) => ({ reply, lookups: lookups.map((each) => ({ ...each })) }));
    const prompt = (): Prompt => ({
      tools: opening.tools,
      messages: [...opening.messages, ...turns.flatMap((turn) => messagesOf(turn, opening.tools.length > 0))],
    });
    let excess = estimatePromptTokens(prompt()) - room;
    for (const lookup of turns.flatMap(({ lookups }) => lookups)) {
      if (excess <= 0) break;
      const size = estimateTokens(lookup.text);
      lookup.text = size - excess > 100 ? clipToTokens(lookup.text, size - excess) : dropped;
      excess -= size - estimateTokens(lookup.text);
    }
    return prompt();
  }
}

/** Some servers refuse a history of tool calls when no tools are offered. */
function messagesOf({ reply, lookups }: Turn, offersTools: boolean): ChatMessage[] {
  if (offersTools && reply.toolCalls.length > 0)
    return [reply, ...lookups.map(({ call, text }) => ({ role: 'tool' as const, callId: call.id, text }))];
  return [
    { role: 'assistant', text: [reply.text, ...reply.toolCalls.map((call) => call.arguments)].join(''), toolCalls: [] },
    { role: 'user', text: lookups.map(({ text }) => text).join('\n\n') },
  ];
}
