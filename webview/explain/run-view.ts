import { html } from 'lit-html';
import type { ExplainReport } from '../../engine/reports/explain';
import { host } from '../host';
import { codeBlock } from '../parts/code';
import { section } from '../parts/disclosure';
import { factsView } from '../parts/facts';
import { icon } from '../parts/marks';
import { commandLine, plural } from '../parts/text';
import { iconButton } from '../parts/toolkit';

/** How the report was made, and how to make it again. */
export function runView(
  { environment, spectrum, experiments, producedBy, rerun }: ExplainReport,
  folder: string | undefined,
) {
  const command = `${folder ? `${commandLine(['cd', folder])} && ` : ''}${commandLine(['inquest', ...rerun])}`;
  const facts = {
    'Made by': producedBy.map((name) => (name === 'ranker' ? 'the built-in ranker' : name)).join(' and '),
    Runtime: environment && `${environment.runtime}, ${environment.framework}`,
    Path: environment && `${environment.path} (${environment.foundBy})`,
    Tests:
      spectrum &&
      `${spectrum.passed} passed, ${spectrum.failed} failed; ${plural(spectrum.functions, 'function')} reached`,
    Edits: experiments && `${experiments.tried} tried; sandbox: ${experiments.sandbox}`,
  };
  return section(
    'This run',
    { open: true },
    html`${factsView(facts)}
      <div class="command">${codeBlock(command)}${iconButton(icon('copy'), 'Copy the command', () => host.copy(command))}</div>`,
  );
}
