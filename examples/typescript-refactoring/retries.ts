import type { Policy } from './policy';

const defaultRetries = 3;

export function retryLimit(policy: Policy): number {
  return policy.retries || defaultRetries;
}

export function delays({ backoff }: Policy, count: number): number[] {
  const seconds: number[] = [];
  while (seconds.length < count) {
    seconds.push(backoff === 'doubling' ? 2 ** seconds.length : 1);
  }
  return seconds;
}
