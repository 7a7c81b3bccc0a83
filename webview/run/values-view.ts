import { html, nothing } from 'lit-html';
import type { FragmentRun } from '../../engine/reports/run';
import type { PinnedRunReport } from '../../engine/reports/view-messages';
import { host } from '../host';
import { section } from '../parts/disclosure';
import { locationLink } from '../parts/links';
import { icon, originTag } from '../parts/marks';
import { iconButton } from '../parts/toolkit';

export function pinsView({ pins }: PinnedRunReport) {
  const rows = pins.map(({ key, value }, index) =>
    row(assignment(key, value), [
      iconButton(icon('edit'), `Change ${key}`, () => host.act({ name: 'repin', index })),
      iconButton(icon('close'), `Unpin ${key}`, () => host.act({ name: 'unpin', index })),
    ]),
  );
  return rows.length > 0 ? section('Pinned', { open: true }, html`<ul>${rows}</ul>`) : nothing;
}

export function inventedView({ injected, test }: FragmentRun) {
  const rows = injected.flatMap(({ key, value, origin, location }, index) => {
    // A loop asks for the same value again and again.
    const isRepeat = injected.findIndex((other) => other.key === key && other.value === value) < index;
    if (origin === 'pinned' || isRepeat) return [];
    return row(html`${assignment(key, value)} ${origin === 'model' ? originTag('model') : nothing}`, [
      locationLink(location, `:${location.startLine}`),
      iconButton(icon('pin'), `Pin a value for ${key}`, () => host.act({ name: 'pin', index })),
    ]);
  });
  const body = rows.length > 0 ? html`<ul>${rows}</ul>` : html`<p class="quiet">None were needed.</p>`;
  if (test)
    return section(
      'Given values',
      { open: true, aside: originTag('observed') },
      html`<p>From <code>${test}</code></p>${body}`,
    );
  return section('Invented values', { open: true, aside: originTag('predicted') }, body);
}

export function effectsView({ effects }: FragmentRun) {
  const rows = effects.map(({ kind, text, line }) =>
    row(html`<span class="exit">${kind}</span> ${text}`, lineNumber(line)),
  );
  if (rows.length === 0) return nothing;
  return section('Recorded, not done', { open: true, aside: originTag('observed') }, html`<ul>${rows}</ul>`);
}

export function computedView({ computed }: FragmentRun) {
  const rows = computed.map(({ line, name, value }) => {
    const isExit = name === 'return' || name === 'yield' || name === '';
    return row(
      isExit ? html`<span class="exit">${name}</span>${name && ' '}${value}` : assignment(name, value),
      lineNumber(line),
    );
  });
  if (rows.length === 0) return nothing;
  return section('Computed values', { open: true, aside: originTag('observed') }, html`<ul>${rows}</ul>`);
}

const assignment = (name: string, value: string) => html`<span class="variable">${name}</span> = ${value}`;

const lineNumber = (line: number | undefined) =>
  line ? html`<span class="quiet" title="Line ${line}">:${line}</span>` : nothing;

const row = (content: unknown, aside: unknown) =>
  html`<li class="value-row"><span class="name grow">${content}</span><span class="tools">${aside}</span></li>`;
