import { html, nothing, type TemplateResult } from 'lit-html';
import type { Problem } from '../../engine/reports/common';
import { host } from '../host';
import { prose } from './code';
import { callout } from './marks';
import { button } from './toolkit';

export function problemView({ code, cause, cure }: Problem, tone: 'bad' | 'warning'): TemplateResult {
  const trust = button('Manage workspace trust', () => host.run('workbench.trust.manage'), { primary: true });
  return callout(
    tone,
    html`<p class="lines">${prose(cause)}</p>
      <p><strong>What to do:</strong> ${prose(cure)}</p>
      ${code === 'untrusted' ? trust : nothing}`,
  );
}
