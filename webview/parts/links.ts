import { html, type TemplateResult } from 'lit-html';
import type { Location } from '../../engine/reports/common';
import { host } from '../host';
import { breakable } from './code';

/** `line` may be any line of the location. */
export function locationLink(location: Location, label?: string, line = location.startLine): TemplateResult {
  const { file } = location;
  const short = `${file.slice(file.lastIndexOf('/') + 1)}:${line}`;
  return link(label ?? short, () => host.open(location, line), `${file}:${line}`);
}

/** It has no `href`, because the editor would try to follow one. */
export function link(label: string, follow: () => void, title = label): TemplateResult {
  const onKey = (event: KeyboardEvent) => event.key === 'Enter' && follow();
  return html`<a role="link" tabindex="0" title=${title} @click=${follow} @keydown=${onKey}>${breakable(label)}</a>`;
}
