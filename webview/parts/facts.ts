import { html, nothing } from 'lit-html';
import { prose } from './code';
import { section } from './disclosure';
import { icon } from './marks';
import { remediesView } from './problem';

export function notesView(notes: string[]) {
  if (notes.length === 0) return nothing;
  const items = notes.map(
    (note) => html`<li class="with-icon">${icon('info')}<div>${prose(note)}${remediesView(note)}</div></li>`,
  );
  return section('Notes', { open: true }, html`<ul>${items}</ul>`);
}

/** A fact with no value is left out. */
export function factsView(facts: Record<string, string | undefined>) {
  const rows = Object.entries(facts).map(([name, value]) =>
    value ? html`<dt>${name}</dt><dd>${value}</dd>` : nothing,
  );
  return html`<dl class="facts">${rows}</dl>`;
}
