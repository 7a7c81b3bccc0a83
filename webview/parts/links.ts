import { html, type TemplateResult } from 'lit-html';
import type { Location } from '../../engine/reports/common';
import { host } from '../host';

export function locationLink(location: Location, label?: string): TemplateResult {
  const { file, startLine } = location;
  const short = `${file.slice(file.lastIndexOf('/') + 1)}:${startLine}`;
  return link(label ?? short, () => host.open(location), `${file}:${startLine}`);
}

/** It has no `href`, because the editor would try to follow one. */
export function link(label: string, follow: () => void, title = label): TemplateResult {
  const onKey = (event: KeyboardEvent) => event.key === 'Enter' && follow();
  return html`<a role="link" tabindex="0" title=${title} @click=${follow} @keydown=${onKey}>${label}</a>`;
}
