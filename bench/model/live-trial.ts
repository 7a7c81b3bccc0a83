// The part of `npm run test:model` that runs once the server is up. It asserts the protocol, not the model's skill.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { Command } from 'commander';
import { globSync } from 'tinyglobby';
import * as z from 'zod';
import { explainFailure } from '../../engine/features/faults/explain-failure';
import { type ChatModel, type ChatReply, type ChatRequest, ModelError } from '../../engine/model/chat-model';
import { reservation } from '../../engine/model/conversation';
import { createOpenAiChat, listModels } from '../../engine/model/openai-chat';
import { estimatePromptTokens } from '../../engine/model/token-count';
import { type ExplainReport, explainReportSchema } from '../../engine/reports/explain';
import { defaultSettings } from '../../engine/workspace/settings-schema';

const examples = join(import.meta.dirname, '..', '..', 'examples');

const optionsSchema = z.object({
  model: z.string(),
  baseUrl: z.string(),
  python: z.string(),
  runs: z.coerce.number().int().positive(),
});
type Options = z.infer<typeof optionsSchema>;

new Command('npm run test:model --')
  .argument('[example...]', 'folders in examples/; default: all')
  .option('--runs <count>', 'runs for each failure', '1')
  .requiredOption('--model <name>')
  .requiredOption('--base-url <url>')
  .requiredOption('--python <path>')
  .action((names: string[], options: unknown) => tryExamples(names, optionsSchema.parse(options)))
  .parseAsync()
  .catch((error: unknown) => {
    console.error(error);
    process.exitCode = 1;
  });

async function tryExamples(names: string[], options: Options): Promise<void> {
  assert.notDeepEqual(await listModels(options), [], 'The server lists no model.');
  let investigated = 0;
  for (const path of globSync('*/**/test_*.py', { cwd: examples }).sort()) {
    const [project = '', ...file] = path.split('/');
    if (names.length > 0 && !names.includes(project)) continue;
    console.log(`\n## ${path}`);
    if (await tryFile(join(examples, project), file.join('/'), options)) investigated++;
  }
  assert.ok(investigated > 0, 'No example had a failing test. Name a folder in examples/.');
  console.log(`\nThe protocol held for ${investigated} failures with ${options.model}.`);
}

interface Exchange {
  request: ChatRequest;
  reply: ChatReply;
}

async function tryFile(cwd: string, file: string, { model: name, baseUrl, python, runs }: Options): Promise<boolean> {
  // On one processor core, a request waits for those of all the other runs.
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
  const overrides = { python: { interpreter: python }, budgets: { modelRuns: runs } };
  const report = explainReportSchema.parse(await explainFailure({ cwd, file, overrides }, { model }));
  if (report.outcome === 'passed') return false;
  printOutcome(report);
  assertProtocol(report, exchanges, errors);
  return true;
}

function assertProtocol(report: ExplainReport, exchanges: Exchange[], errors: unknown[]): void {
  const { outcome, suspects, investigation } = report;
  assert.equal(outcome, 'failed', report.problem?.cause);
  assert.ok(suspects.length > 0, 'The ranking did not arrive.');
  const handled = (error: unknown) =>
    error instanceof ModelError && ['no-tools', 'context-overflow'].includes(error.kind);
  assert.deepEqual(
    errors.filter((error) => !handled(error)),
    [],
    'The server rejected a request.',
  );
  assert.ok(investigation && investigation.runsFinished > 0, `No run finished. ${investigation?.failure}`);
  let billed = 0;
  for (const { request, reply } of exchanges) {
    assert.ok(reply.usage, 'A reply had no token counts.');
    assert.ok(reply.usage.completion <= request.maxTokens, 'The server ignored the limit on a reply.');
    assert.ok(reply.usage.prompt <= reservation(estimatePromptTokens(request), 0), 'Too few tokens were reserved.');
    billed += reply.usage.prompt + reply.usage.completion;
  }
  assert.equal(investigation.tokens.prompt + investigation.tokens.completion, billed);
  assert.ok(billed <= defaultSettings.budgets.modelTokens, 'The token cap was passed.');
}

function printExchange({ request, reply: { message, usage } }: Exchange): void {
  const tools = request.tools.length > 0 ? 'with tools' : 'no tools';
  const tokens = `${usage?.prompt} tokens in (${estimatePromptTokens(request)} estimated), ${usage?.completion} out`;
  console.log(`- ${tools}, ${tokens}: ${JSON.stringify(message.text)}`);
  for (const call of message.toolCalls) console.log(`  calls ${JSON.stringify([call.name, call.arguments])}`);
}

function printOutcome({ investigation, suspects, hypotheses }: ExplainReport): void {
  console.log(`Status: ${investigation?.status}. ${investigation?.failure ?? ''}`);
  for (const notice of investigation?.notices ?? []) console.log(`Notice: ${notice}`);
  for (const call of investigation?.trail ?? []) {
    console.log(
      `Run ${call.run}: ${call.tool} ${JSON.stringify(call.subject)} ${call.ok ? 'resolved' : 'did not resolve'}`,
    );
  }
  console.log(`First suspect: ${suspects[0]?.name}${suspects[0]?.confirmed ? ', confirmed' : ''}`);
  for (const { suspect, modelExplanation } of hypotheses) {
    if (!modelExplanation) continue;
    console.log(`The model blames ${suspects[suspect]?.name}, and cites:`);
    for (const { start, end, status, reason = '' } of modelExplanation.claims) {
      console.log(`  ${JSON.stringify(modelExplanation.text.slice(start, end))} ${status} ${reason}`);
    }
  }
}
