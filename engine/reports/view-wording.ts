import type { FragmentRun } from './run';

export const plural = (count: number, noun: string) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/** Why a run ended badly, if it did. The source and the side view say it in the same words. */
export function failureOf({ outcome, detail, exception }: FragmentRun): string | undefined {
  return {
    completed: undefined,
    returned: undefined,
    exited: undefined,
    raised: [exception?.type ?? 'An exception', exception?.message].filter(Boolean).join(': '),
    'timed-out': `Stopped: ${detail ?? 'it took too long'}`,
    'out-of-memory': 'Ran out of memory',
    recursion: 'Recursed too deeply',
    crashed: `The interpreter crashed${detail ? `: ${detail}` : ''}`,
  }[outcome];
}
