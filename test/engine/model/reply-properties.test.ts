import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chatCompletionsApi } from '../../../engine/model/chat-completions-api';
import { type ChatRequest, ModelError } from '../../../engine/model/chat-model';
import { tidyReply } from '../../../engine/model/tidy-reply';
import { parseToolArguments } from '../../../engine/model/tool-arguments';

const pieces = `{ } [ ] " ' \\ : , {" "name": "arguments": "look" "tool_calls": "function": null 1e999 __proto__ <think>
  </think> <function=look> </function> <parameter=a> </parameter> <tool_call> \`\`\`json \`\`\` \u001b[31m \ud83d 😀`.split(
  /\s+/,
);
const piece = fc.oneof(fc.constantFrom(...pieces, '\n', '{"name":"look","arguments":'), fc.json({ maxDepth: 1 }));
const anyText = fc.array(piece, { maxLength: 25, size: 'max' }).map((parts) => parts.join(''));
const request: ChatRequest = {
  messages: [],
  tools: [{ name: 'look', description: '', parameters: {} }],
  temperature: 0,
  maxTokens: 10,
};

function expectUsable(reply: Parameters<typeof tidyReply>[0]): number {
  const { text, toolCalls } = tidyReply(reply, request);
  expect(text).not.toContain('\u001b');
  expect(new Set(toolCalls.map(({ id }) => id)).size).toBe(toolCalls.length);
  for (const call of toolCalls) {
    expect(call.name).toMatch(/^\w+$/);
    expect(parseToolArguments(call.arguments) ?? {}).toBeTypeOf('object');
  }
  return toolCalls.length;
}

test('any text is read as a reply', () => {
  let recovered = 0;
  const property = fc.property(anyText, (text) => {
    recovered += expectUsable({ role: 'assistant', text, toolCalls: [] });
  });
  fc.assert(property, { seed: 9, numRuns: 600 });
  expect(recovered).toBeGreaterThan(20);
});

test('any body is a reply, or an error that names the server', () => {
  const loosely = <T>(usual: fc.Arbitrary<T>) =>
    fc.oneof({ arbitrary: usual, weight: 6 }, fc.jsonValue({ maxDepth: 1 }));
  const called = fc.record({ name: loosely(anyText), arguments: loosely(anyText) });
  const calls = fc.array(fc.record({ id: loosely(fc.constantFrom('', 'a')), function: loosely(called) }), {
    maxLength: 2,
  });
  const message = fc.record({ content: loosely(anyText), tool_calls: loosely(calls) });
  const choices = fc.array(fc.record({ message: loosely(message) }), { maxLength: 1 });
  let read = 0;
  const property = fc.property(loosely(fc.record({ choices, usage: loosely(fc.constant(null)) })), (body) => {
    try {
      expectUsable(chatCompletionsApi.read(body, 'localhost').message);
      read++;
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      expect(error.message).toContain('localhost');
    }
  });
  fc.assert(property, { seed: 9, numRuns: 600 });
  expect(read).toBeGreaterThan(50);
});

test.each(['{"', '{"a":', '<think>', '[ ', ' ', '"\\'])('a model that is stuck on %j is still read', (stuck) => {
  const text = `{"name":"look","arguments":"${stuck.repeat(20_000)}`;
  expectUsable({ role: 'assistant', text, toolCalls: [{ id: '', name: 'look', arguments: text }] });
  expectUsable({ role: 'assistant', text, toolCalls: [] });
});
