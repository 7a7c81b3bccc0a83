import { type ChatMessage, ModelError, type ModelErrorKind } from '../../../model/chat-model';
import { clipToTokens, estimatePromptTokens } from '../../../model/token-count';
import type { Candidate } from '../case-file';
import { Conversation, reservation } from './conversation';
import type { Docket } from './docket';
import { gatherEvidence } from './gather-evidence';
import type { Inquiry } from './inquiry';
import { askAgainForCulprits, askForCulprits, maxToolCalls } from './prompts';
import { readCulprits } from './read-culprits';
import { Toolbox } from './toolbox';
import { Transcript } from './transcript';

export interface RunResult {
  explanation: string;
  culprits: Candidate[];
}

/** Calls that were broken or repeated. After this many, more turns seldom help. */
const maxWastedCalls = 3;
const maxExplanationTokens = 1200;

/** The failures that a prompt without tools may get round. Their descriptions alone can fill a tiny window. */
const reasonsToDropTools: Partial<Record<ModelErrorKind, string>> = {
  'no-tools': 'cannot use tools',
  'context-overflow': 'has no room for tools',
  'bad-reply': 'gave no readable reply with tools',
};

/** The tokens below which a run would be too cramped to be worth starting. */
export function smallestRunTokens(inquiry: Inquiry): number {
  return 5 * reservation(estimatePromptTokens(new Transcript(inquiry).withTools(4000)), 600);
}

/** One investigation: the model looks around and explains the failure, and then names the culprits. */
export async function runOnce(inquiry: Inquiry, docket: Docket, run: number, tokens: number): Promise<RunResult> {
  const conversation = new Conversation(docket, tokens);
  const transcript = new Transcript(inquiry);
  const toolbox = new Toolbox(inquiry, (call) => docket.record({ run, ...call }));

  let explanation = await explore(conversation, transcript, toolbox, docket);
  if (explanation === undefined) {
    if (toolbox.examined.size === 0) transcript.addNotes(await gatherEvidence(inquiry));
    explanation = (await conversation.ask((room) => transcript.asNotes(room), 0.55)).text;
  }
  explanation = clipToTokens(explanation, maxExplanationTokens);

  const closing: ChatMessage[] = [
    { role: 'assistant', text: explanation, toolCalls: [] },
    { role: 'user', text: askForCulprits },
  ];
  const answer = (await conversation.ask((room) => transcript.asNotes(room, closing))).text;
  const { culprits, suggestions } = readCulprits(answer, inquiry.candidates, toolbox.examined);
  if (culprits.length > 0 || !conversation.affords(1, 1000)) return { explanation, culprits };

  closing.push(
    { role: 'assistant', text: clipToTokens(answer, 150), toolCalls: [] },
    { role: 'user', text: askAgainForCulprits([...suggestions, ...toolbox.examined, ...inquiry.candidates]) },
  );
  const secondAnswer = (await conversation.ask((room) => transcript.asNotes(room, closing))).text;
  return { explanation, culprits: readCulprits(secondAnswer, inquiry.candidates, toolbox.examined).culprits };
}

/** Answers tool calls until the model explains the failure. Gives undefined if it must be asked to. */
async function explore(
  conversation: Conversation,
  transcript: Transcript,
  toolbox: Toolbox,
  docket: Docket,
): Promise<string | undefined> {
  const { limits } = docket;
  while (limits.callsTools && toolbox.callsMade < maxToolCalls && toolbox.callsWasted < maxWastedCalls) {
    const write = (room: number) => transcript.withTools(room);
    const size = estimatePromptTokens(write(limits.promptTokens));
    // Two more requests must follow this one: the explanation and the culprits.
    if (!conversation.affords(3, size)) {
      docket.notify("The model's use of tools was cut short, to stay within budgets.modelTokens.");
      return undefined;
    }
    const reply = await conversation.ask(write, 0.5).catch((error: unknown) => {
      const why = error instanceof ModelError ? reasonsToDropTools[error.kind] : undefined;
      if (!why) throw error;
      limits.callsTools = false;
      docket.notify(`The model ${why}, so it was given the evidence in one prompt.`);
    });
    if (!reply) return undefined;
    if (reply.toolCalls.length === 0) {
      if (toolbox.examined.size > 0) return reply.text;
      // An explanation by a model that has seen none of the code is a guess.
      docket.notify('The model looked at no function, so it was given the evidence in one prompt.');
      return undefined;
    }
    const lookups = [];
    for (const call of reply.toolCalls.slice(0, maxToolCalls - toolbox.callsMade)) {
      lookups.push(await toolbox.answer(call, Math.min(1500, Math.floor(limits.promptTokens / 3))));
      docket.signal.throwIfAborted();
    }
    transcript.addTurn(reply, lookups);
  }
  return undefined;
}
