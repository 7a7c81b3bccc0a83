import type { ToolCall } from './chat-model';
import type { Lookup } from './dialog';
import { clipToTokens } from './token-count';
import type { Tool, ToolAnswer } from './tool';
import { parseToolArguments, type ToolArguments } from './tool-arguments';
import { untilAborted } from './until-aborted';

/** Answers the tool calls of one loop. A bad call gets an answer that says how to put it right. */
export class Toolbox {
  /** How many of the latest calls were broken or repeated. */
  wasted = 0;
  private readonly answered = new Set<string>();

  constructor(
    private readonly tools: Tool[],
    private readonly signal: AbortSignal,
  ) {}

  async answer(call: ToolCall, room: number): Promise<Lookup> {
    const given = parseToolArguments(call.arguments);
    const { isMalformed, ...answer } = await untilAborted(this.dispatch(call.name, given, room), this.signal);
    const isRepeated = this.answered.has(answer.text);
    this.answered.add(answer.text);
    this.wasted = isRepeated || isMalformed ? this.wasted + 1 : 0;
    const hint = isRepeated ? 'You have had this answer before. Do something else, or conclude.\n' : '';
    return {
      ...answer,
      text: hint + clipToTokens(answer.text, room),
      subject: answer.subject ?? Object.values(given ?? {}).find((value) => typeof value === 'string'),
      call: { ...call, arguments: JSON.stringify(given ?? {}) },
    };
  }

  private async dispatch(
    name: string,
    given: ToolArguments | undefined,
    room: number,
  ): Promise<ToolAnswer & { isMalformed?: true }> {
    const malformed = (text: string) => ({ ok: false, text, isMalformed: true as const });
    const tool = this.tools.find(({ definition }) => definition.name === name);
    if (!tool) {
      return malformed(
        `There is no tool ${name}. Use ${this.tools.map(({ definition }) => definition.name).join(', ')}.`,
      );
    }
    const usage = `Call ${name} like this: ${JSON.stringify(tool.example)}`;
    if (!given) return malformed(`The arguments are not complete JSON. ${usage}`);
    try {
      return (await tool.answer(given, room)) ?? malformed(`An argument is missing or of the wrong type. ${usage}`);
    } catch (error) {
      return { ok: false, text: `${name} failed: ${error instanceof Error ? error.message : String(error)}` };
    }
  }
}
