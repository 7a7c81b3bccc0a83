import { html, nothing } from 'lit-html';
import type { ExplainReport } from '../../engine/reports/explain';
import { host } from '../host';
import { codeBlock, prose } from '../parts/code';
import { section } from '../parts/disclosure';
import { icon } from '../parts/marks';
import { commandLine, plural } from '../parts/text';
import { iconButton } from '../parts/toolkit';

export function notesView({ notes }: ExplainReport) {
  if (notes.length === 0) return nothing;
  const items = notes.map((note) => html`<li class="with-icon">${icon('info')}<span>${prose(note)}</span></li>`);
  return section('Notes', { open: true }, html`<ul>${items}</ul>`);
}

/** How the report was made, and how to make it again. */
export function runView({ environment, spectrum, experiments, producedBy, rerun }: ExplainReport) {
  const command = commandLine(['inquest', ...rerun]);
  const facts = {
    'Made by': producedBy.map((name) => (name === 'ranker' ? 'the built-in ranker' : name)).join(' and '),
    Runtime: environment && `${environment.runtime}, ${environment.framework}`,
    Path: environment && `${environment.path} (${environment.foundBy})`,
    Tests:
      spectrum &&
      `${spectrum.passed} passed, ${spectrum.failed} failed; ${plural(spectrum.functions, 'function')} reached`,
    Edits: experiments && `${experiments.tried} tried; sandbox: ${experiments.sandbox}`,
  };
  const rows = Object.entries(facts).map(([name, value]) =>
    value ? html`<dt>${name}</dt><dd>${value}</dd>` : nothing,
  );
  return section(
    'This run',
    { open: true },
    html`<dl class="facts">${rows}</dl>
      <div class="command">${codeBlock(command)}${iconButton(icon('copy'), 'Copy the command', () => host.copy(command))}</div>`,
  );
}
