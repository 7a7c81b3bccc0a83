import type { AssistantMessage, ChatMessage } from '../../../model/chat-model';
import { clipToTokens, estimatePromptTokens, estimateTokens } from '../../../model/token-count';
import type { Prompt } from './conversation';
import type { Inquiry } from './inquiry';
import {
  askToExplain,
  askToInvestigate,
  describeFailure,
  instructionsWithoutTools,
  instructionsWithTools,
} from './prompts';
import { type Lookup, toolDefinitions } from './toolbox';

const dropped = '[dropped to save room]';

/** What one run has seen so far, written as a prompt that fits the room there is. */
export class Transcript {
  private readonly turns: { reply: AssistantMessage; lookups: Lookup[] }[] = [];
  /** The most useful first. */
  private readonly notes: string[] = [];

  constructor(private readonly inquiry: Inquiry) {}

  addTurn(reply: AssistantMessage, lookups: Lookup[]): void {
    this.turns.push({ reply: { ...reply, toolCalls: lookups.map(({ call }) => call) }, lookups });
    this.notes.unshift(...lookups.filter(({ ok }) => ok).map(({ text }) => text));
  }

  addNotes(notes: string[]): void {
    this.notes.push(...notes);
  }

  /** The dialog with its tool calls. The oldest answers give way first, and the newest is cut last. */
  withTools(room: number): Prompt {
    const answers = this.turns.flatMap(({ lookups }) => lookups.map(({ call, text }) => ({ id: call.id, text })));
    const failure = describeFailure(this.inquiry, room / 3);
    const write = (): Prompt => ({
      tools: toolDefinitions,
      messages: [
        { role: 'system', text: instructionsWithTools },
        { role: 'user', text: `${failure}\n\n${askToInvestigate}` },
        ...this.turns.flatMap(({ reply }): ChatMessage[] => [
          reply,
          ...answers
            .filter(({ id }) => reply.toolCalls.some((call) => call.id === id))
            .map(({ id, text }) => ({ role: 'tool' as const, callId: id, text })),
        ]),
      ],
    });
    for (const answer of answers) {
      const excess = estimatePromptTokens(write()) - room;
      if (excess <= 0) break;
      const keep = estimateTokens(answer.text) - excess;
      answer.text = keep > 100 ? clipToTokens(answer.text, keep) : dropped;
    }
    return write();
  }

  /**
   * The same evidence as plain text, followed by `closing`. Some servers refuse a history of tool calls when no tools
   * are offered, and a model that is offered them tends to call one more.
   */
  asNotes(room: number, closing: ChatMessage[] = []): Prompt {
    const rest = closing.map((message) => ({ ...message, text: clipToTokens(message.text, Math.max(150, room / 4)) }));
    const write = (parts: string[]): Prompt => ({
      tools: [],
      messages: [
        { role: 'system', text: instructionsWithoutTools },
        { role: 'user', text: [...parts, askToExplain].join('\n\n') },
        ...rest,
      ],
    });
    const parts = [describeFailure(this.inquiry, (room - estimatePromptTokens(write([]))) / 2)];
    for (const note of new Set(this.notes)) {
      const free = room - estimatePromptTokens(write([...parts, '']));
      if (free < 60) break;
      parts.push(clipToTokens(note, free));
    }
    return write(parts);
  }
}
