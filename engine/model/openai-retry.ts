import { setTimeout as sleep } from 'node:timers/promises';
import { ModelError } from './chat-model';
import type { Endpoint } from './openai-client';
import { retryDelaySeconds, serverName } from './openai-errors';

interface Patience {
  endpoint: Endpoint;
  /** The longest wait that a server may ask for. */
  timeoutSeconds: number;
  signal: AbortSignal;
  onNotice(notice: string): void;
}

const maxRetries = 3;

/** Waits as long as a busy server asks. False where sending again cannot help. `attempt` counts from 0. */
export async function waitToRetry(error: unknown, attempt: number, patience: Patience): Promise<boolean> {
  const { endpoint, timeoutSeconds, signal, onNotice } = patience;
  const delay = attempt < maxRetries ? retryDelaySeconds(error, attempt) : undefined;
  if (delay === undefined) return false;
  const server = serverName(endpoint);
  if (delay > timeoutSeconds) {
    throw new ModelError('quota', `${server} asks for a wait of ${Math.ceil(delay)} s. Try again after that.`);
  }
  onNotice(`${server} is busy. Waiting ${Math.ceil(delay)} s before trying again.`);
  await sleep(delay * 1000, undefined, { signal }).catch(() => signal.throwIfAborted());
  return true;
}
