import { type Chain, type ChainStep, describeBridge, describeTurn, type RunWarning } from '../../engine/reports/chain';
import { plain, styled } from './text';

export function formatChain({ steps, turn, differences = [] }: Chain): string {
  const before = [...(turn ? [describeTurn(turn)] : []), ...differences].map(plain);
  return [...before, ...steps.map(formatStep)].join('\n');
}

function formatStep(step: ChainStep, index: number): string {
  const { text, location, code, inputs, sql = [] } = step;
  const bridge = describeBridge(step);
  const details = [
    `${location.file}:${location.startLine}  ${code}`,
    ...inputs.map(({ name, value }) => `${name} = ${value}`),
    ...sql.map((each) => `SQL: ${each}`),
  ];
  const head = plain(`${index === 0 ? '•' : '←'} ${text}${bridge && ` (${bridge})`}`);
  return [head, ...details.map((line) => styled('dim', `    ${line}`))].join('\n');
}

export const formatWarnings = (warnings: RunWarning[]): string =>
  plain(
    warnings
      .map(({ text, location }) => (location ? `${location.file}:${location.startLine}  ${text}` : text))
      .join('\n'),
  );
