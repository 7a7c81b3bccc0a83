import type { ChatModel, ChatReply, ChatRequest } from '../../engine/model/chat-model';
import type { Suspect } from '../../engine/reports/explain';

/** The likeliest suspect that is innocent, and a line of it. No wrong answer could do more harm. */
export interface Scapegoat extends Pick<Suspect, 'name' | 'location'> {
  line: string;
}

export const badModels = { wrong: wrongModel, rambling: ramblingModel };
export type BadModel = keyof typeof badModels;

const says = (text: string): ChatReply => ({ message: { role: 'assistant', text, toolCalls: [] } });
const calls = (name: string, given: object): ChatReply => ({
  message: { role: 'assistant', text: '', toolCalls: [{ id: '', name, arguments: JSON.stringify(given) }] },
});
const turnOf = ({ messages }: ChatRequest) => messages.filter(({ role }) => role === 'assistant').length;
const offers = ({ tools }: ChatRequest, tool: string) => tools.some(({ name }) => name === tool);

/** Uses every tool on the scapegoat, and blames it in every run. Its inputs are of any type, and it is sure of all. */
function wrongModel(scapegoat: () => Scapegoat | undefined): ChatModel {
  function reply(request: ChatRequest): ChatReply {
    const turn = turnOf(request);
    if (offers(request, 'try_inputs')) {
      const name = /(\w+) in /.exec(request.messages[1]?.text ?? '')?.[1];
      const values =
        [
          ['', 'None', '0'],
          ["'a'", '[]', '1, 2'],
          ['object()', '{}, {}', "'', '', ''"],
        ][turn] ?? [];
      return calls('try_inputs', { calls: values.map((given) => `${name}(${given})`) });
    }
    const { name = 'main', location, line = '' } = scapegoat() ?? {};
    const file = location?.file;
    const steps = [
      calls('read_file', { file, from_line: location?.startLine }),
      calls('evaluate', { file, line: location?.endLine, expression: '1 / 0' }),
      calls('try_patch', { edits: [{ file, old_text: line, new_text: 'return None' }] }),
    ];
    if (request.tools.length === 0 && turn > 0) return says(name);
    return (request.tools.length > 0 && steps[turn]) || says(`\`${name}\` returns 42 on line 1. I have confirmed it.`);
  }
  return { name: 'wrong', complete: async (request) => reply(request) };
}

/** Talks until it is cut off, and names the scapegoat on the way. */
function ramblingModel(scapegoat: () => Scapegoat | undefined): ChatModel {
  return {
    name: 'rambling',
    async complete({ maxTokens }) {
      const sentence = `It may be \`${scapegoat()?.name}\`, or else all is preserved, but wait {"calls": [ then again. `;
      return { ...says(sentence.repeat(maxTokens / 25)), isCut: true };
    },
  };
}
