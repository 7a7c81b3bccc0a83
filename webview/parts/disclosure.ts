import { html, type TemplateResult } from 'lit-html';
import { icon } from './marks';

interface Disclosure {
  /** Whether it is open is remembered under this, across reports and runs. */
  key: string;
  summary: unknown;
  open?: boolean;
  kind?: string;
}

const opened = new Map<string, boolean>();

export function disclosure({ key, summary, open = false, kind = 'more' }: Disclosure, body: unknown): TemplateResult {
  // Until the reader has been in it, it follows the report: a hypothesis that loses its lead closes again.
  const remember = ({ currentTarget: details }: Event) => {
    if (details instanceof HTMLDetailsElement && details.contains(document.activeElement))
      opened.set(key, details.open);
  };
  return html`<details class=${kind} ?open=${opened.get(key) ?? open} @toggle=${remember} @focusin=${remember}>
    <summary>${icon('chevron-right')}${summary}</summary>
    <div class="body">${body}</div>
  </details>`;
}

/** A top-level part of a report, drawn like one of the editor's own panes. */
export function section(title: string, options: { open?: boolean; aside?: unknown }, body: unknown): TemplateResult {
  const summary = html`<h2>${title}</h2><span class="aside">${options.aside}</span>`;
  return disclosure({ key: title, summary, open: options.open, kind: 'section' }, body);
}
