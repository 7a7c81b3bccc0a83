import type { ChatMessage } from '../../../model/chat-model';
import { Conversation, type Prompt, reservation, usualReplyTokens } from '../../../model/conversation';
import { clipToTokens, estimatePromptTokens, estimateTokens } from '../../../model/token-count';
import { runToolLoop } from '../../../model/tool-loop';
import { clip } from '../../../reports/clip';
import type { Candidate } from '../case-file';
import type { Inquiry } from './inquiry';
import {
  askAgainForCulprits,
  askForCulprits,
  askToExplain,
  askToInvestigate,
  describeCase,
  instructionsWithoutTools,
  instructionsWithTools,
} from './prompts';
import { readCulprits } from './read-culprits';
import type { SharedFindings } from './shared-findings';
import { type Examined, toolsFor } from './tools';

/** What every run starts from. */
export interface Briefing {
  inquiry: Inquiry;
  /** The most useful first. */
  evidence: string[];
}

export interface RunResult {
  explanation: string;
  culprits: Candidate[];
  /** The text of the files that it read. */
  seen: string[];
}

/** High enough for runs to differ, without which their votes would say nothing. */
const temperature = 0.7;
const maxExplanationTokens = 1200;
/** Enough to name the culprits of an explanation that has been given. */
const closingTokens = 2500;

/** The tokens below which a run would be too cramped to be worth starting. */
export function smallestRunTokens({ inquiry, evidence }: Briefing): number {
  return 5 * reservation(1000 + estimateTokens(describeCase(inquiry, evidence, 4000)), usualReplyTokens);
}

/** One investigation: the model looks around and explains the failure, and then names the culprits. */
export async function runOnce(
  briefing: Briefing,
  findings: SharedFindings,
  run: number,
  tokens: number,
): Promise<RunResult> {
  const { inquiry, evidence } = briefing;
  const conversation = new Conversation(findings.session, tokens, temperature);
  const examined: Examined = { functions: new Set(), texts: new Set() };
  const { text, lookups } = await runToolLoop(conversation, {
    instructions: instructionsWithTools,
    // The first prompt is paid for again with each turn, so it leaves most of the tokens to those.
    describe: (room) => `${describeCase(inquiry, evidence, Math.min(room, tokens / 20))}\n\n${askToInvestigate}`,
    tools: toolsFor(inquiry, examined),
    tokensAfter: 2 * reservation(closingTokens, usualReplyTokens),
    onLookup: ({ call, subject = '', text, ok }) =>
      findings.record({ run, tool: call.name, subject: subject.slice(0, 200), result: clip(text, 300), ok }),
  });

  const notes = [...lookups.flatMap(({ ok, text }) => (ok ? text : [])).reverse(), ...evidence];
  const explain = async () => (await conversation.ask((room) => asNotes(inquiry, notes, [], room), 0.55)).text;
  const ask = async (closing: ChatMessage[]) =>
    (await conversation.ask((room) => asNotes(inquiry, notes, closing, Math.min(room, closingTokens)))).text;
  const explanation = clipToTokens(text ?? (await explain()), maxExplanationTokens);
  const seen = [...examined.texts];

  const closing: ChatMessage[] = [
    { role: 'assistant', text: explanation, toolCalls: [] },
    { role: 'user', text: askForCulprits },
  ];
  const answer = await ask(closing);
  const { culprits, suggestions } = readCulprits(answer, inquiry.candidates, examined.functions);
  if (culprits.length > 0 || !conversation.affords(1000)) return { explanation, culprits, seen };

  closing.push(
    { role: 'assistant', text: clipToTokens(answer, 150), toolCalls: [] },
    { role: 'user', text: askAgainForCulprits([...suggestions, ...examined.functions, ...inquiry.candidates]) },
  );
  const second = readCulprits(await ask(closing), inquiry.candidates, examined.functions);
  return { explanation, culprits: second.culprits, seen };
}

/** The evidence as plain text, followed by `closing`. A model that is offered tools tends to call one more. */
function asNotes(inquiry: Inquiry, notes: string[], closing: ChatMessage[], room: number): Prompt {
  const rest = closing.map((message) => ({ ...message, text: clipToTokens(message.text, Math.max(150, room / 3)) }));
  const write = (evidence: string): Prompt => ({
    tools: [],
    messages: [
      { role: 'system', text: instructionsWithoutTools },
      { role: 'user', text: `${evidence}\n\n${askToExplain}` },
      ...rest,
    ],
  });
  return write(describeCase(inquiry, notes, room - estimatePromptTokens(write(''))));
}
