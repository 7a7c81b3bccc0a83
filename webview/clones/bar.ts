import { html, nothing, svg, type TemplateResult } from 'lit-html';

/** A bar from zero to a value. It is drawn with attributes, since the page's policy allows no inline style. */
export function bar(value: number, [least, most]: [number, number]): TemplateResult {
  const at = (each: number) => (100 * (Math.min(most, Math.max(least, each)) - least)) / (most - least);
  const [zero, end] = [at(0), at(value)];
  return html`<svg class="bar" aria-hidden="true">
    <rect class="track" width="100%" height="100%"></rect>
    <rect class=${value < 0 ? 'below' : 'above'}
      x="${Math.min(zero, end)}%" width="${Math.abs(end - zero)}%" height="100%"></rect>
    ${least < 0 ? svg`<rect class="zero" x="${zero}%" y="-2" width="1" height="10"></rect>` : nothing}
  </svg>`;
}
