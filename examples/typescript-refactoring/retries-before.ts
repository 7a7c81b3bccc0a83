import type { Policy } from './policy';

const defaultRetries = 3;

export function retryLimit(policy: Policy): number {
  let limit = defaultRetries;
  if (policy.retries !== undefined) {
    limit = policy.retries;
  }
  return limit;
}

export function delays(policy: Policy, count: number): number[] {
  const seconds: number[] = [];
  for (let attempt = 0; attempt < count; attempt++) {
    if (policy.backoff === 'doubling') {
      seconds.push(2 ** attempt);
    } else {
      seconds.push(1);
    }
  }
  return seconds;
}
