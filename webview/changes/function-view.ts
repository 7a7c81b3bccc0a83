import { html, nothing, type TemplateResult } from 'lit-html';
import type { FunctionVerdict, Side, Verdict, Witness } from '../../engine/reports/check';
import type { ShownCheckReport } from '../../engine/reports/view-messages';
import {
  announcementLine,
  inputLine,
  modelInputsOf,
  originOf,
  placeOfDifference,
  usesOf,
} from '../../engine/reports/witness-wording';
import { host } from '../host';
import { breakable, prose } from '../parts/code';
import { disclosure } from '../parts/disclosure';
import { locationLink } from '../parts/links';
import { icon, originTag } from '../parts/marks';
import { asSentence, lineRanges, plural } from '../parts/text';
import { button } from '../parts/toolkit';

const headings = { recorded: 'Recorded inputs', constructed: 'Constructed inputs', invented: 'Invented inputs' };

/** Most edits are meant to change behaviour, so only a refactoring makes that a warning. */
export function verdictIcon(verdict: Verdict, refactoring: boolean): TemplateResult {
  if (verdict === 'changed') return refactoring ? icon('warning', 'warning') : icon('diff');
  return verdict === 'preserved' ? icon('pass', 'good') : icon('question');
}

/** A verdict on an edit that has not been made, so there is nothing to do about it. */
export const judgedView = ({ name, verdict, reason, witness }: FunctionVerdict, mustPreserve: boolean) =>
  html`<p class="with-icon">
      ${verdictIcon(verdict, mustPreserve)}
      <span><span class="name">${breakable(name)}</span><br>${prose(asSentence(reason))}</span>
    </p>
    ${witness ? witnessView(witness) : nothing}`;

export function functionView(
  each: FunctionVerdict,
  {
    index,
    open,
    refactoring,
    whole,
  }: { index: number; open: boolean } & Pick<ShownCheckReport, 'refactoring' | 'whole'>,
) {
  const { name, oldName, verdict, reason, signature, witness, location, line = location.startLine } = each;
  const file = whole ? html`<span class="file">${breakable(location.file)}</span>` : nothing;
  const summary = html`<h3><span class="name">${breakable(name)}</span>${file}</h3>
    <span class="standing">${verdictIcon(verdict, refactoring)}${verdict}</span>`;
  const act = (label: string, action: 'diff' | 'accept' | 'save-test') =>
    button(label, () => host.act({ name: action, index }), { description: `${label}: ${name}` });
  return disclosure(
    { key: `function ${name} ${location.file}`, summary, open, kind: 'hypothesis' },
    html`${witness ? witnessView(witness) : html`<p>${prose(asSentence(reason))}</p>`}
      ${oldName ? html`<p>It was called <code>${oldName}</code>.</p>` : nothing}
      ${each.oldFile ? html`<p>It was in <code>${each.oldFile}</code>.</p>` : nothing}
      ${each.uses ? html`<p>It uses ${breakable(usesOf(each))}.</p>` : nothing}
      ${signature ? html`<h4>Signature</h4>${sideBySide([[signature.old, signature.new]])}` : nothing}
      ${modelView(each)}
      <p><span class="quiet">${reach(each)}</span> ${locationLink(location, undefined, line)}</p>
      <div class="actions">
        ${act('Open diff', 'diff')} ${verdict === 'preserved' || whole === 'finished' ? nothing : act('Accept change', 'accept')}
        ${witness ? act('Save as test', 'save-test') : nothing}
      </div>`,
  );
}

function modelView(each: FunctionVerdict) {
  const inputs = modelInputsOf(each).map((input) => html`<li>${inputLine(input)}</li>`);
  return html`${inputs.length > 0 ? html`<h4>Calls that were tried ${originTag('model')}</h4><ul class="values">${inputs}</ul>` : nothing}
    ${each.announcement ? html`<p>${announcementLine(each.announcement)} ${originTag('model')}</p>` : nothing}`;
}

export function witnessView(witness: Witness, titles?: [string, string]) {
  const { source, assumes, inputs, old, new: now, difference } = witness;
  const given = inputs.map(({ name, value }) => html`<li><span class="variable">${name}</span> = ${value}</li>`);
  const both = (read: (side: Side) => string): [string, string] => [read(old), read(now)];
  const rows = {
    '': both(({ summary }) => summary),
    Output: both(({ output }) => output.trimEnd()),
    Calls: both(({ calls }) => calls.join('\n')),
  };
  const place = placeOfDifference(difference.old, difference.new);
  const marked = (own: string) =>
    place.before || place.after ? html`${place.before}<mark>${own}</mark>${place.after}` : own;
  const shown = Object.entries(rows).filter(([, sides]) => sides.some(Boolean));
  return html`<h4>${headings[source]} ${originTag(witness.model ? 'model' : source === 'recorded' ? 'observed' : 'predicted')}</h4>
    ${source === 'invented' && !witness.model ? nothing : html`<p class="quiet">From ${breakable(originOf(witness))}.</p>`}
    ${witness.call ? html`<ul class="values"><li>${witness.call}</li></ul>` : nothing}
    ${given.length > 0 ? html`<ul class="values">${given}</ul>` : html`<p class="quiet">None were needed.</p>`}
    ${assumes.map((each) => html`<p class="quiet">Assumes ${each}.</p>`)}
    <h4>What each did ${originTag('observed')}</h4>
    ${sideBySide(
      shown.map(([caption, [before, after]]) => [before, after, caption]),
      titles,
    )}
    <h4>First difference <span class="name">${difference.path}</span></h4>
    <div class="diff" role="group" aria-label="The first difference">
      <del><span class="sign">−</span><span>${marked(place.old)}</span></del>
      <ins><span class="sign">+</span><span>${marked(place.new)}</span></ins>
    </div>`;
}

function sideBySide(rows: [old: string, now: string, caption?: string][], [first, second] = ['Old', 'New']) {
  const cell = (text: string) => html`<td>${text || html`<span class="quiet">none</span>`}</td>`;
  const body = rows.map(
    ([old, now, caption]) =>
      html`${caption ? html`<tr><th colspan="2">${caption}</th></tr>` : nothing}<tr>${cell(old)}${cell(now)}</tr>`,
  );
  return html`<table class="sides">
    <thead><tr><th scope="col">${first}</th><th scope="col">${second}</th></tr></thead>
    <tbody>${body}</tbody>
  </table>`;
}

function reach({ changedLines, reachedLines, runs }: FunctionVerdict): string {
  if (runs === 0 || changedLines.length === 0) return '';
  const reached = reachedLines.length > 0 ? `changed ${lineRanges(reachedLines)}` : 'no changed line';
  return `In ${plural(runs, 'run')}, ${reached} ${reachedLines.length > 1 ? 'were' : 'was'} reached.`;
}
