import type { FragmentRun, RunReport } from './run';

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

export function valueSources({ runs, model }: RunReport): string {
  const isRecorded = runs.map(({ source }) => source === 'recorded');
  const tests = isRecorded.includes(true) ? ["the project's tests"] : [];
  const weights = isRecorded.includes(false) ? ['the built-in weights'] : [];
  return [...tests, ...weights, ...(model ? [model] : [])].join(' and ');
}

export const standInNotice = (why: string): string => `A stand-in took a module's place: ${why.replace(/\.$/, '')}.`;
