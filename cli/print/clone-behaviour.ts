import type { Side } from '../../engine/reports/check';
import type { CloneBehaviour } from '../../engine/reports/clone-behaviour';
import { behaviourWords } from '../../engine/reports/clone-wording';
import { indent, plain, styled } from './text';

export function formatBehaviour({ outcome, reason, problem, witness, notices, seed }: CloneBehaviour): string {
  const colour = outcome === 'alike' ? 'green' : outcome === 'different' ? 'red' : 'yellow';
  const deedsOf = ({ summary, calls, output }: Side): string =>
    [
      summary,
      ...calls.slice(0, 8).map((call) => `calls ${call}`),
      ...(output ? [`prints ${JSON.stringify(output.slice(0, 200))}`] : []),
    ].join('; ');
  const inputs = witness?.inputs.map(({ name, value }) => `${name} = ${value}`).join(`\n${' '.repeat(8)}`);
  const rows = witness
    ? [
        `Inputs  ${inputs || 'none'}`,
        `First   ${deedsOf(witness.old)}`,
        `Second  ${deedsOf(witness.new)}`,
        `Seed    ${seed}`,
      ]
    : [];
  const details = [reason, ...(problem ? [problem.cure] : []), ...rows, ...notices];
  const heading = `${styled('bold', 'Do they behave the same?')} ${styled(colour, behaviourWords[outcome])}`;
  return `${heading}\n${indent(plain(details.join('\n')), 2)}`;
}
