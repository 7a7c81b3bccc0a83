import type { EvaluationReport, PatchReport } from './trials';

const tests = (count: number, kind = '') => `${count} ${kind}test${count === 1 ? '' : 's'}`;

export function headlineOf({
  outcome,
  testsFixed,
  testsBroken,
  testsStillFailing,
  neighboursPassed,
}: PatchReport): string {
  const fixes = `The patch fixes ${testsFixed.length > 0 ? tests(testsFixed.length) : 'no test'}`;
  const breaks = `breaks ${tests(testsBroken.length)}`;
  if (outcome === 'fixes') return `${fixes}, and breaks none of ${tests(neighboursPassed, 'passing ')}.`;
  if (outcome === 'breaks') return `${fixes}, but ${breaks}.`;
  return `${fixes}${testsBroken.length > 0 ? `, ${breaks},` : ''} and leaves ${testsStillFailing.length} failing.`;
}

export function whereEvaluated({ test, location, times, expression }: EvaluationReport): string {
  const subject = `${test?.id}, which ${test?.status === 'failed' ? 'fails' : 'passes'},`;
  const place = `${location?.file}:${location?.startLine}`;
  if (times === 0) return `${subject} never gets to ${place}.`;
  return `${subject} gets to ${place} ${times === 1 ? 'once' : `${times} times`}. Just before it, ${expression} is:`;
}

/** A line for each value, or for each stretch of equal ones. */
export function valueLines({ values }: Pick<EvaluationReport, 'values'>): string[] {
  const stretches: { first: number; last: number; text: string }[] = [];
  for (const { time, value, error } of values) {
    const text = value ?? `raises ${error}`;
    const latest = stretches.at(-1);
    if (latest?.text === text && latest.last === time - 1) latest.last = time;
    else stretches.push({ first: time, last: time, text });
  }
  return stretches.map(({ first, last, text }) => `${first === last ? first : `${first}-${last}`}: ${text}`);
}
