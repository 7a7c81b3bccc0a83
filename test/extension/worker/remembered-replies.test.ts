import { expect, test } from 'vitest';
import type { ChatModel } from '../../../engine/model/chat-model';
import { RememberedReplies } from '../../../extension/worker/remembered-replies';

test('a model is asked again only for another question, under another name or after a failure', async () => {
  let asked = 0;
  const complete: ChatModel['complete'] = async () => {
    if (++asked === 1) throw new Error('The server is down.');
    return { message: { role: 'assistant', text: `reply ${asked}`, toolCalls: [] } };
  };
  const replies = new RememberedReplies();
  const ask = async (name: string, text: string) => {
    const request = { messages: [{ role: 'user' as const, text }], tools: [], maxTokens: 9, temperature: 0 };
    const reply = await replies.around({ name, complete }).complete(request, new AbortController().signal, () => {});
    return reply.message.text;
  };
  await expect(ask('small', 'a')).rejects.toThrow('down');
  const answers = [await ask('small', 'a'), await ask('small', 'a'), await ask('small', 'b'), await ask('large', 'a')];
  expect(answers).toEqual(['reply 2', 'reply 2', 'reply 3', 'reply 4']);
});
