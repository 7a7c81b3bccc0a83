import { type ChatReply, type ChatRequest, ModelError } from './chat-model';

/** One of OpenAI's two ways to talk to a model. */
export interface WireApi {
  path: string;
  /** What some models refuse, each with what happens then. */
  optional: Record<string, string>;
  /** Complaints that do not name the parameter that is to blame. */
  complaints?: Record<string, RegExp>;
  write(model: string, request: ChatRequest, refused: ReadonlySet<string>): object;
  /** Throws a `ModelError` for a body that is no reply. */
  read(body: unknown, server: string): ChatReply;
}

export const withoutTemperature = 'its own default applies';
export const withoutLimit = 'replies have no limit, and the last ones may pass the token cap';

export const declined = () => new ModelError('refused', 'The model declined to answer. Choose another model.');

export function unreadable(server: string, expected: string): ModelError {
  const cure = 'Check that the base URL is that of an OpenAI-compatible API; it usually ends in /v1.';
  return new ModelError('bad-reply', `The reply of ${server} is not ${expected}. ${cure}`);
}

/** Some servers send an object. */
export const argumentsText = (given: unknown): string =>
  typeof given === 'string' ? given : JSON.stringify(given ?? {});
