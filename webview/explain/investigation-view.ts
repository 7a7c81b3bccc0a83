import { html, nothing } from 'lit-html';
import type { Investigation, ToolCallRecord } from '../../engine/reports/investigation';
import { codeBlock, prose } from '../parts/code';
import { disclosure, section } from '../parts/disclosure';
import { callout, icon, originTag } from '../parts/marks';
import { remediesView } from '../parts/problem';
import { percent, plural } from '../parts/text';

export function investigationView(investigation: Investigation, running: boolean) {
  const { model, status, runsFinished, runsPlanned, agreement, tokens, trail, notices } = investigation;
  const [prompt, completion] = [tokens.prompt, tokens.completion].map((count) => count.toLocaleString('en'));
  return section(
    'Investigation',
    { open: true, aside: originTag('model') },
    html`<p class="with-icon">
        ${status === 'running' && running ? icon('loading') : nothing}
        <span><strong>${model}</strong>: ${runsFinished} of ${plural(runsPlanned, 'run')} finished${
          agreement === undefined ? nothing : `, ${percent(agreement)} agreement`
        }</span>
      </p>
      <p class="quiet">${plural(tokens.prompt + tokens.completion, 'token')} (${prompt} in, ${completion} out)</p>
      ${notices.map((notice) => callout('plain', [prose(notice), remediesView(notice)]))}
      <ol class="trail" aria-label="Tool calls">${trail.map(toolCallView)}</ol>`,
  );
}

function toolCallView({ run, tool, subject, result, ok }: ToolCallRecord, index: number) {
  const summary = html`<span class="grow"><span class="name">${tool}</span> ${subject}</span>
    ${ok ? nothing : html`<span class="standing">${icon('warning', 'warning')}failed</span>`}
    <span class="aside">run ${run}</span>`;
  return html`<li>${disclosure({ key: `call ${index} ${tool} ${subject}`, summary }, codeBlock(result))}</li>`;
}
