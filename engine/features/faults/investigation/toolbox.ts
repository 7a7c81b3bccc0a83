import * as z from 'zod';
import type { ChatRequest, ToolCall } from '../../../model/chat-model';
import { clipToTokens } from '../../../model/token-count';
import { parseToolArguments, type ToolArguments } from '../../../model/tool-arguments';
import { clip } from '../../../reports/clip';
import type { ToolCallRecord } from '../../../reports/investigation';
import type { Candidate } from '../case-file';
import type { Inquiry } from './inquiry';
import { type Tool, type ToolAnswer, tools } from './tools';

export interface Lookup extends ToolAnswer {
  /** The call as it goes back to the server, whose template may parse the arguments and fail on broken ones. */
  call: ToolCall;
}

export const toolDefinitions: ChatRequest['tools'] = tools.map(({ name, description, schema }) => {
  const { properties, required = [] } = z.toJSONSchema(schema, { io: 'input' });
  return { name, description, parameters: { type: 'object', properties, required } };
});

/** Answers the tool calls of one run. A bad call gets an answer that says how to put it right. */
export class Toolbox {
  callsMade = 0;
  callsWasted = 0;
  /** The functions that the model has looked at. */
  readonly examined = new Set<Candidate>();
  private readonly asked = new Set<string>();

  constructor(
    private readonly inquiry: Inquiry,
    private readonly onCall: (record: Omit<ToolCallRecord, 'run'>) => void,
  ) {}

  async answer(call: ToolCall, room: number): Promise<Lookup> {
    this.callsMade++;
    const given = parseToolArguments(call.arguments);
    const answer = await this.dispatch(call.name, given, room);
    const repeated = this.asked.has(answer.text);
    this.asked.add(answer.text);
    if (repeated || answer.malformed) this.callsWasted++;
    if (answer.candidate) this.examined.add(answer.candidate);
    const subject = answer.candidate?.name ?? Object.values(given ?? {}).find((value) => typeof value === 'string');
    this.onCall({
      tool: call.name,
      subject: (subject ?? '').slice(0, 200),
      result: clip(answer.text, 300),
      ok: answer.ok,
    });
    const hint = repeated ? 'You have had this answer before. Look at something else, or explain the failure.\n' : '';
    return {
      ...answer,
      text: hint + clipToTokens(answer.text, room),
      call: { ...call, arguments: JSON.stringify(given ?? {}) },
    };
  }

  private async dispatch(
    name: string,
    given: ToolArguments | undefined,
    room: number,
  ): Promise<ToolAnswer & { malformed?: true }> {
    const malformed = (text: string) => ({ ok: false, text, malformed: true as const });
    const tool = tools.find((offered) => offered.name === name);
    if (!tool) return malformed(`There is no tool ${name}. Use ${tools.map((offered) => offered.name).join(', ')}.`);
    const usage = `Call ${name} like this: ${JSON.stringify(tool.example)}`;
    if (!given) return malformed(`The arguments are not complete JSON. ${usage}`);
    try {
      const context = { inquiry: this.inquiry, examined: this.examined, room };
      const answer = await tool.answer(renameLoneArgument(given, tool), context);
      return answer ?? malformed(`An argument is missing or of the wrong type. ${usage}`);
    } catch (error) {
      return { ok: false, text: `${name} failed: ${error instanceof Error ? error.message : String(error)}` };
    }
  }
}

/** A tool's main argument is plain enough under any name, such as `signature` for `function`. */
function renameLoneArgument(given: ToolArguments, tool: Tool): ToolArguments {
  const [main] = Object.keys(tool.example);
  const strangers = Object.keys(given).filter((key) => !(key in tool.schema.shape));
  const [stranger] = strangers;
  return main && stranger && strangers.length === 1 ? { [main]: given[stranger], ...given } : given;
}
