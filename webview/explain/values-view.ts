import { html, nothing } from 'lit-html';
import type { RecordedCall, Suspect } from '../../engine/reports/explain';
import { disclosure } from '../parts/disclosure';
import { plural } from '../parts/text';
import { suspectKey } from './ranking-view';

export function callsView(suspect: Suspect) {
  const [nearest, ...others] = suspect.calls;
  const more = { key: `calls ${suspectKey(suspect)}`, summary: plural(others.length, 'other call') };
  return html`${nearest ? callView(nearest) : nothing}
    ${others.length > 0 ? disclosure(more, others.map(callView)) : nothing}`;
}

function callView({ arguments: given, locals, exit }: RecordedCall) {
  const rows = [...given, ...locals].map(
    ({ name, value, line }) => html`<li title="Line ${line}"><span class="variable">${name}</span> = ${value}</li>`,
  );
  const end = exit.kind === 'running' ? 'still running' : exit.kind;
  return html`<ul class="values">${rows}<li title="Line ${exit.line}"><span class="exit">${end}</span> ${exit.value}</li></ul>`;
}
