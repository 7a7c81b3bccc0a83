import { type Command, InvalidArgumentError, Option } from 'commander';
import type { ChatModel } from '../engine/model/chat-model';
import { plain } from './print/text';

export interface OutputOptions {
  json?: boolean;
}

export interface ModelOptions {
  model?: string;
  baseUrl?: string;
}

export const withOutputOptions = (command: Command): Command =>
  command.option('--json', 'print exactly one JSON report on standard output');

export const pythonOption = (): Option =>
  new Option('--python <path>', "the interpreter to use (default: the project's own)");

export const withModelOptions = (command: Command): Command =>
  command
    .addOption(new Option('--model <name>', 'a language model to use; with no name, none is used').env('INQUEST_MODEL'))
    .addOption(
      new Option('--base-url <url>', "an OpenAI-compatible server (default: OpenAI's)").env('OPENAI_BASE_URL'),
    );

export async function chosenModel({ model: name, baseUrl }: ModelOptions): Promise<ChatModel | undefined> {
  if (!name) return undefined;
  const host = baseUrl && URL.canParse(baseUrl) ? new URL(baseUrl).host : baseUrl || 'OpenAI';
  console.error(plain(`Code and recorded values will be sent to ${name} at ${host}.`));
  const { createOpenAiChat } = await import('../engine/model/openai-chat');
  return createOpenAiChat({ name, baseUrl: baseUrl || undefined, apiKey: process.env.OPENAI_API_KEY });
}

export function wholeNumber(least: number, most = 2 ** 31): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

/** For an option that may be repeated. */
export const collect = (text: string, earlier: string[] = []): string[] => [...earlier, text];

export function printReport<Report>(
  report: Report,
  { json }: OutputOptions,
  forPeople: (report: Report) => string,
): void {
  console.log(json ? JSON.stringify(report, undefined, 2) : forPeople(report));
}
