import * as z from 'zod';
import { type ChatModel, type ChatReply, ModelError, type ToolCall } from '../../engine/model/chat-model';

export const dialogSchema = z.object({
  id: z.string(),
  tags: z.array(z.string()),
  turns: z.array(z.union([z.object({ tool: z.string(), arguments: z.string() }), z.object({ text: z.string() })])),
  /** Null where the recorded run ended in a context overflow. */
  answer: z.string().nullable(),
});
export type Dialog = z.infer<typeof dialogSchema>;

/** AutoFL's tools, and ours that do the same. */
const toolNames = {
  get_failing_tests_covered_classes: 'list_modules',
  get_failing_tests_covered_methods_for_class: 'list_functions',
  get_code_snippet: 'read_source',
  get_comments: 'read_comments',
};

/** Stands in where a run used up its calls before it explained anything. It cites nothing. */
const noExplanation = 'No explanation was recorded.';

/** A model that says what a recorded run said, whatever it is told. Its slips, in names and arguments, are kept. */
export function replayModel({ turns, answer }: Dialog): ChatModel {
  const calls = turns.flatMap((turn) => ('tool' in turn ? [turn] : []));
  const explanation = turns.flatMap((turn) => ('text' in turn ? [turn.text] : [])).at(-1) ?? noExplanation;
  const reply = (text: string, toolCalls: ToolCall[] = []): ChatReply => ({
    message: { role: 'assistant', text, toolCalls },
  });
  return {
    name: 'replay',
    async complete({ messages, tools }) {
      const call = tools.length > 0 ? calls.shift() : undefined;
      if (call) {
        const name = Object.entries(toolNames).reduce((text, [from, to]) => text.replace(from, to), call.tool);
        return reply('', [{ id: '', name, arguments: call.arguments }]);
      }
      if (answer === null) throw new ModelError('context-overflow', 'The recording ends in a context overflow.');
      const askedForCulprits = tools.length === 0 && messages.some(({ role }) => role === 'assistant');
      return reply(askedForCulprits ? answer : explanation);
    },
  };
}
