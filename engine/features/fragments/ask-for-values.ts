import * as z from 'zod';
import { tryPlans } from '../../experiments/steering/explore';
import type { Explorer } from '../../experiments/steering/explorer';
import { Obstacles } from '../../experiments/steering/obstacles';
import type { Outline, Runner } from '../../languages/running';
import type { RunPlan } from '../../languages/value-plans';
import { type ChatModel, ModelError } from '../../model/chat-model';
import { Conversation } from '../../model/conversation';
import { ModelSession } from '../../model/session';
import { clip } from '../../reports/clip';
import { describeRuns } from './build-report';
import type { Fragment } from './fragment';

interface Question {
  runner: Runner;
  explorer: Explorer;
  outline: Outline;
  fragment: Fragment;
  model: ChatModel;
  signal: AbortSignal | undefined;
}

const mostSuggestions = 8;
const tokensForValues = 100_000;
const mostCodeCharacters = 12_000;
const valuesSchema = z.record(z.string(), z.union([z.string(), z.number().transform(String)]));
const suggestionsSchema = z.array(z.object({ line: z.int().optional(), values: valuesSchema }));

/** Tries the literals that a language model suggests for the unreached lines. Returns notices for the user. */
export async function askForValues(question: Question): Promise<string[]> {
  const { runner, explorer, outline, model } = question;
  const notices: string[] = [];
  let reply: string;
  try {
    const messages = [{ role: 'user' as const, text: await promptFor(question) }];
    const session = new ModelSession(model, { signal: question.signal, onNotice: (notice) => notices.push(notice) });
    reply = (await new Conversation(session, tokensForValues).ask(() => ({ messages, tools: [] }))).text;
  } catch (error) {
    if (error instanceof ModelError) return [...notices, `${model.name} gave no values: ${error.message}`];
    throw error;
  }
  const suggestions = readSuggestions(reply);
  if (!suggestions) return [...notices, `${model.name} did not answer with a list of values, so none were used.`];

  const obstacles = new Obstacles(outline);
  const plans: RunPlan[] = [];
  for (const { line, values } of suggestions.slice(0, mostSuggestions)) {
    const given = Object.entries(values);
    const valid = await runner.areLiterals(given.map(([, text]) => text));
    const refused = given.filter((_, index) => !valid[index]).map(([key]) => key);
    if (refused.length > 0)
      notices.push(`${model.name}'s value for ${refused.join(', ')} is no literal, and was not used.`);
    const pins: RunPlan['pins'] = Object.fromEntries(
      given.filter((_, index) => valid[index]).map(([key, text]) => [key, { text, origin: 'model' }]),
    );
    const target =
      explorer.unreached.find((index) => outline.statements[index]?.line === line) ?? explorer.unreached[0] ?? 0;
    const before = obstacles.before(target) ?? -1;
    const nearest =
      explorer.trials.find(({ observation }) => observation.completed.includes(before)) ?? explorer.trials[0];
    if (nearest) plans.push({ ...nearest.plan, pins: { ...pins, ...nearest.plan.pins }, detailed: true });
  }
  for (const trial of await tryPlans(runner, plans)) explorer.learn(trial);
  return notices;
}

async function promptFor({ runner, explorer, outline, fragment }: Question): Promise<string> {
  const { language, source, location } = fragment;
  const { runs } = await describeRuns(runner, outline, explorer.trials, location.file, undefined);
  const invented = new Map(runs.flatMap(({ injected }) => injected.map(({ key, value }) => [key, value] as const)));
  const errors = runs.flatMap(({ exception: error }) =>
    error ? [`Line ${error.line}: ${error.type}: ${error.message}`] : [],
  );
  const code = source.text
    .split('\n')
    .map((text, index) => `${index + 1}| ${text}`)
    .slice(location.startLine - 1, location.endLine);
  const unreached = new Set(explorer.unreached.map((index) => outline.statements[index]?.line));
  return [
    `This ${language.name} code is incomplete. It was run with invented values in place of the missing ones.`,
    clip(code.join('\n'), mostCodeCharacters),
    `The missing expressions, each with one value that was tried:\n${[...invented].map(([key, value]) => `${key} = ${value}`).join('\n')}`,
    ...(errors.length > 0 ? [`Errors:\n${errors.join('\n')}`] : []),
    `No run completed these lines: ${[...unreached].join(', ')}.`,
    `Choose values that would complete them. Answer with a JSON list of at most ${mostSuggestions} attempts and nothing else.`,
    `Write each value as a ${language.name} literal inside a JSON string, with no names or calls in it, like this:`,
    `[{"line": 7, "values": {"count": "12", "user.name": "'Ada'"}}]`,
  ].join('\n\n');
}

/** Models wrap their JSON in fences and in sentences. */
function readSuggestions(reply: string) {
  try {
    return suggestionsSchema.parse(JSON.parse(reply.slice(reply.search(/\[\s*\{/), reply.lastIndexOf(']') + 1)));
  } catch {
    return undefined;
  }
}
