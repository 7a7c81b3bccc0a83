// The part of `npm run test:model` that runs once the server is up. It asserts the protocol, not the model's skill.
import assert from 'node:assert/strict';
import { Argument, Command } from 'commander';
import * as z from 'zod';
import { type ChatModel, type ChatReply, type ChatRequest, ModelError } from '../../engine/model/chat-model';
import { reservation } from '../../engine/model/conversation';
import { createOpenAiChat, listModels } from '../../engine/model/openai-chat';
import { tidyReply } from '../../engine/model/tidy-reply';
import { estimatePromptTokens } from '../../engine/model/token-count';
import { trials } from './trials';

const optionsSchema = z.object({ model: z.string(), baseUrl: z.string(), python: z.string() });
type Options = z.infer<typeof optionsSchema>;

new Command('npm run test:model --')
  .addArgument(new Argument('[feature...]', 'default: all').choices(Object.keys(trials)))
  .requiredOption('--model <name>')
  .requiredOption('--base-url <url>')
  .requiredOption('--python <path>')
  .action((names: string[], options: unknown) => tryFeatures(names, optionsSchema.parse(options)))
  .parseAsync()
  .catch((error: unknown) => {
    console.error(error);
    process.exitCode = 1;
  });

async function tryFeatures(names: string[], options: Options): Promise<void> {
  assert.notDeepEqual(await listModels(options), [], 'The server lists no model.');
  for (const [name, trial] of Object.entries(trials)) {
    if (names.length > 0 && !names.includes(name)) continue;
    console.log(`\n## ${name}`);
    const { model, exchanges, errors } = watchedModel(options);
    await trial(model, options.python);
    assertProtocol(exchanges, errors);
    console.log(`The protocol held for ${name} with ${options.model}.`);
  }
}

interface Exchange {
  request: ChatRequest;
  reply: ChatReply;
}

function watchedModel({ model: name, baseUrl }: Options) {
  const server = createOpenAiChat({ name, baseUrl, timeoutSeconds: 3600 });
  const exchanges: Exchange[] = [];
  const errors: unknown[] = [];
  const model: ChatModel = {
    name,
    async complete(request, signal, onNotice) {
      const reply = await server.complete(request, signal, onNotice).catch((error: unknown) => {
        errors.push(error);
        throw error;
      });
      exchanges.push({ request, reply });
      printExchange({ request, reply });
      return reply;
    },
  };
  return { model, exchanges, errors };
}

const callsIn = ({ request, reply }: Exchange) => tidyReply(reply.message, request).toolCalls;

function assertProtocol(exchanges: Exchange[], errors: unknown[]): void {
  const isHandled = (error: unknown) => error instanceof ModelError && error.kind === 'context-overflow';
  assert.deepEqual(
    errors.filter((error) => !isHandled(error)),
    [],
    'The server rejected a request.',
  );
  assert.ok(exchanges.flatMap(callsIn).length > 0, 'The model called no tool.');
  for (const { request, reply } of exchanges) {
    assert.ok(reply.usage, 'A reply had no token counts.');
    assert.ok(reply.usage.completion <= request.maxTokens, 'The server ignored the limit on a reply.');
    assert.ok(reply.usage.prompt <= reservation(estimatePromptTokens(request), 0), 'Too few tokens were reserved.');
  }
}

function printExchange({ request, reply }: Exchange): void {
  const { message, usage } = reply;
  const last = request.messages.at(-1);
  if (last?.role === 'tool') console.log(`  hears ${JSON.stringify(last.text)}`);
  const tools = request.tools.length > 0 ? 'with tools' : 'no tools';
  const tokens = `${usage?.prompt} tokens in (${estimatePromptTokens(request)} estimated), ${usage?.completion} out`;
  console.log(`- ${tools}, ${tokens}: ${JSON.stringify(message.text)}`);
  for (const call of callsIn({ request, reply })) console.log(`  calls ${call.name} ${call.arguments}`);
}
