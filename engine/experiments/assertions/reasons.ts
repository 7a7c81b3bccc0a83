import type { Doubt, Ruling } from './judge';
import type { MadeCall } from './made-call';

/** Those that came nearest to a ruling first. */
const wordings: [Doubt, (shown: string) => string][] = [
  ['stand-in', () => 'The calls that went against it rested on stand-ins for objects, files or services.'],
  ['excluded', () => 'Only inputs that the declared types exclude met its condition.'],
  ['unread', () => 'The calls that went against it may break a documented rule that has no assertion.'],
  ['other-promise', () => 'Another documented case applied to every call that met its condition.'],
  ['other-exception', (shown) => `The calls that met its condition failed for what may be another reason: ${shown}.`],
  ['unfinished', () => 'The result is lazy, and could not be read to its end.'],
  ['precondition', () => 'Every call that met its condition broke a precondition.'],
  ['types', () => 'Only inputs of doubtful types met its condition.'],
];

/** One sentence on why no call spoke for or against an assertion. */
export function whyUnchecked(calls: MadeCall[], rulings: Ruling[]): string {
  for (const [doubt, wording] of wordings) {
    const made = calls[rulings.indexOf(doubt)];
    if (made) return wording(made.shown.replace(/\.$/, ''));
  }
  const firstThat = (ending: string) => calls.find((made) => made.ending === ending)?.shown.replace(/\.$/, '');
  const [lost, raised, unbuilt] = ['lost', 'raised', 'unbuilt'].map(firstThat);
  if (lost) return `A call did not finish: ${lost}.`;
  const ran = calls.filter(({ ending }) => ending !== 'unbuilt');
  if (ran.length === 0) return `Its inputs could not be made${unbuilt ? `: ${unbuilt}` : ''}.`;
  if (rulings.includes('unmet')) return `None of ${ran.length} calls met its condition and returned.`;
  if (rulings.includes('unevaluated')) return 'Its condition could not be evaluated on these inputs.';
  return `No call returned. The first ended in ${raised}.`;
}
