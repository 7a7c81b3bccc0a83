import { describe, expect, it } from 'vitest';
import type { ChatRequest, ToolCall } from '../../../engine/model/chat-model';
import { tidyReply } from '../../../engine/model/tidy-reply';
import { parseToolArguments } from '../../../engine/model/tool-arguments';

const request: ChatRequest = {
  messages: [{ role: 'tool', callId: 'old', text: '' }],
  tools: [{ name: 'look', description: '', parameters: {} }],
  maxTokens: 1,
  temperature: 0,
};
const tidy = (text: string, toolCalls: ToolCall[] = []) => tidyReply({ role: 'assistant', text, toolCalls }, request);

describe('tidyReply', () => {
  it.each([
    ['<think>Hmm</think>\nYes', 'Yes'],
    ['Hmm</think>Yes', 'Yes'],
    ['Yes<think>Hmm', 'Yes'],
    ['<think>{"name": "look"}', ''],
    ['\u001b[31mYes\r\n', '[31mYes'],
  ])('reads %j as %j', (text, expected) => {
    expect(tidy(text)).toMatchObject({ text: expected, toolCalls: [] });
  });

  it.each([
    '{"name": "look", "arguments": {"at": "a}"}}',
    '```json\n{"name": "look", "parameters": {"at": "a}"}}\n```',
    '<tool_call>[{"name": "look", "arguments": {"at": "a}"}}]</tool_call>',
    '<tool_call>{"name": "look", "arguments": {"at": "a}"}',
    '{"type": "function", "function": {"name": "look", "arguments": "{\\"at\\": \\"a}\\"}"}}',
    '{"tool_calls": [{"name": "look", "arguments": {"at": "a}"}}]}',
    '<function=look>{"at": "a}"}</function>',
    '<tool_call>\n<function=look>\n<parameter=at>\na}\n</parameter>\n</function>\n</tool_call>',
  ])('recovers the call in %j', (text) => {
    const reply = tidy(text);
    expect(reply.text).toBe('');
    expect(reply.toolCalls.map((call) => [call.name, JSON.parse(call.arguments)])).toEqual([['look', { at: 'a}' }]]);
  });

  it.each([
    '{"name": "shell", "arguments": {}}',
    '<function=shell>{}</function>',
    'It got {"name": "Ada"} back.',
    '{"name": "look", "description": "Looks.", "parameters": {}}',
  ])('leaves %j as text', (text) => expect(tidy(text)).toMatchObject({ text, toolCalls: [] }));

  it('gives each call an id of its own, and keeps a good one', () => {
    const { toolCalls } = tidy(
      '',
      ['a', 'a', '', 'old'].map((id) => ({ id, name: 'look', arguments: '{}' })),
    );
    expect(toolCalls[0]?.id).toBe('a');
    expect(new Set([...toolCalls.map(({ id }) => id), '', 'old']).size).toBe(6);
  });

  it.each(['functions.look', 'look<|channel|>commentary', 'look)'])('reads the tool name %j', (name) => {
    expect(tidy('', [{ id: 'a', name, arguments: '' }]).toolCalls[0]?.name).toBe('look');
  });
});

describe('parseToolArguments', () => {
  it.each(['{"a": "x\\ny",}', "{'a': 'x\\ny'}", '{"a": "x\ny"}', '{"a": "x\\ny"', JSON.stringify('{"a": "x\\ny"}')])(
    'forgives %j',
    (text) => expect(parseToolArguments(text)).toEqual({ a: 'x\ny' }),
  );

  it.each(['{"a": "cut sho', '{"', '[1]', 'words'])('refuses %j', (text) => {
    expect(parseToolArguments(text)).toBeUndefined();
  });

  it('refuses endless nesting', () => expect(parseToolArguments('['.repeat(50_000))).toBeUndefined());
});
