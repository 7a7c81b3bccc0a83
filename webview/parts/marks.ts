import { html, type TemplateResult } from 'lit-html';
import type { Origin } from '../../engine/reports/common';

/** One of the editor's own icons. It is decoration: the text beside it carries the meaning. */
export function icon(name: string, tone: 'good' | 'bad' | 'warning' | 'plain' = 'plain'): TemplateResult {
  const spin = name === 'loading' ? 'codicon-modifier-spin' : '';
  return html`<span class="codicon codicon-${name} ${tone} ${spin}" aria-hidden="true"></span>`;
}

export const origins: Record<Origin, { label: string; icon: string; meaning: string }> = {
  observed: { label: 'observed', icon: 'eye', meaning: 'Seen while running your code.' },
  predicted: { label: 'predicted', icon: 'graph', meaning: 'Estimated by Inquest’s learned weights.' },
  model: { label: 'model-written', icon: 'sparkle', meaning: 'Said by a language model, and may be wrong.' },
};

/** Says where a statement comes from by word, icon and border, so that colour is never needed. */
export function originTag(origin: Origin): TemplateResult {
  const { label, icon: name, meaning } = origins[origin];
  return html`<span class="origin ${origin}" title=${meaning}>${icon(name)}${label}</span>`;
}

export function callout(tone: 'bad' | 'warning' | 'plain', content: unknown): TemplateResult {
  const name = { bad: 'error', warning: 'warning', plain: 'info' }[tone];
  return html`<div class="callout callout-${tone}">${icon(name, tone)}<div>${content}</div></div>`;
}
