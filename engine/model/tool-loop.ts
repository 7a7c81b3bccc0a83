import { outermostObjects } from './calls-in-text';
import { type AssistantMessage, ModelError, type ModelErrorKind } from './chat-model';
import { type Conversation, NoAnswerError, type Prompt } from './conversation';
import { Dialog, type Lookup } from './dialog';
import { estimatePromptTokens } from './token-count';
import type { Tool } from './tool';
import { Toolbox } from './toolbox';

interface Task {
  instructions: string;
  /** The matter at hand, in about `room` tokens. */
  describe(room: number): string;
  /** For looking around. */
  tools?: Tool[];
  /**
   * The tool that takes the model's proposals, and how often it may be used. A model that calls no tools writes its
   * arguments as JSON instead. Without one, the task ends with the model's first reply in words.
   */
  handIn?: { tool: Tool; tries: number };
  /** The tokens to leave for the requests that the caller makes afterwards. */
  tokensAfter?: number;
  onLookup?(lookup: Lookup): void;
}

interface LoopResult {
  /** The model's closing words. Undefined if a tool or a limit ended the loop. */
  text?: string;
  lookups: Lookup[];
}

/** Broken or repeated calls in a row. After this many, more turns seldom help. */
const maxWastedCalls = 3;
const maxCallsInReply = 16;

/** The failures that a prompt without tools may get round. Their descriptions alone can fill a tiny window. */
const reasonsToDropTools: Partial<Record<ModelErrorKind, string>> = {
  'no-tools': 'cannot use tools',
  'context-overflow': 'has no room for tools',
  'bad-reply': 'gave no readable reply with tools',
};

/** Answers a model's tool calls until the task is done or the tokens run low. Rejects with a `ModelError`. */
export async function runToolLoop(conversation: Conversation, task: Task): Promise<LoopResult> {
  const { session } = conversation;
  const { handIn, tokensAfter = 0 } = task;
  const tools = [...(handIn ? [handIn.tool] : []), ...(task.tools ?? [])];
  const dialog = new Dialog();
  const toolbox = new Toolbox(tools, session.signal);
  // The task is described once, so that servers can cache the prompt's start.
  let described: { room: number; text: string } | undefined;

  function write(room: number): Prompt {
    if (!described || described.room > room) described = { room: room / 2, text: task.describe(room / 2) };
    const offered = session.limits.callsTools ? tools.map(({ definition }) => definition) : [];
    const how = handIn ? `\n\n${howToHandIn(handIn.tool, offered.length > 0)}` : '';
    const messages = [
      { role: 'system' as const, text: task.instructions },
      { role: 'user' as const, text: described.text + how },
    ];
    return dialog.write({ tools: offered, messages }, room);
  }

  function affordsAnother(): boolean {
    // A lone request is shortened to fit.
    if (tokensAfter === 0 && !described) return true;
    return conversation.affords(estimatePromptTokens(write(session.limits.promptTokens)), tokensAfter);
  }

  async function nextReply(): Promise<AssistantMessage | undefined> {
    const hadTools = session.limits.callsTools;
    return conversation.ask(write, tokensAfter > 0 ? 0.6 : 1).catch((error: unknown) => {
      const why = hadTools && error instanceof ModelError ? reasonsToDropTools[error.kind] : undefined;
      // A model that thinks until its limit would do so without tools too.
      if (!why || error instanceof NoAnswerError) throw error;
      session.limits.callsTools = false;
      session.notify(`The model ${why}, so it was asked without them.`);
      return undefined;
    });
  }

  for (
    let tries = 0;
    toolbox.wasted < maxWastedCalls && (handIn ? tries < handIn.tries : session.limits.callsTools);
  ) {
    if (!affordsAnother()) {
      session.notify("The model's use of tools was cut short, to stay within `budgets.modelTokens`.");
      break;
    }
    const reply = await nextReply();
    if (!reply) continue;
    if (reply.toolCalls.length === 0 && !handIn) return { text: reply.text, lookups: dialog.lookups };
    const name = handIn?.tool.definition.name ?? '';
    // The last object counts, since a model may think aloud first.
    const written = () => ({ id: '', name, arguments: outermostObjects(reply.text).at(-1) ?? reply.text });
    const calls = reply.toolCalls.length > 0 ? reply.toolCalls : [written()];
    const lookups: Lookup[] = [];
    const room = conversation.answerTokens;
    for (const call of calls.slice(0, maxCallsInReply)) {
      const lookup = await toolbox.answer(call, room);
      task.onLookup?.(lookup);
      lookups.push(lookup);
    }
    dialog.add(reply, lookups);
    if (lookups.at(-1)?.isFinal) break;
    if (calls.some((call) => call.name === name)) tries++;
  }
  return { lookups: dialog.lookups };
}

function howToHandIn({ definition, example }: Tool, hasTools: boolean): string {
  // `tool_choice` is no help: llama.cpp then lets a model that began in words run on to its limit.
  if (hasTools)
    return `Write no words. Call the tool ${definition.name} now, with arguments of this form: ${JSON.stringify(example)}`;
  return `Answer with one JSON object alone, of this form: ${JSON.stringify(example)}`;
}
