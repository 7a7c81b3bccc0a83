import { html, nothing, type TemplateResult } from 'lit-html';
import type { OracleReport } from '../../engine/reports/oracles';
import type { ShownOraclesReport } from '../../engine/reports/shown-oracles';
import { host } from '../host';
import { codeBlock, prose } from '../parts/code';
import { locationLink } from '../parts/links';
import { callout, icon, originTag } from '../parts/marks';
import { remediesView } from '../parts/problem';
import { asSentence, plural } from '../parts/text';
import { button, iconButton } from '../parts/toolkit';

/** `index` counts through all the functions of the report. */
export function assertionView(oracle: OracleReport, index: number, test: ShownOraclesReport['test']): TemplateResult {
  const { kind, exception, expression, sentence, sentenceLocation, inheritedFrom, assertion, origin } = oracle;
  const general = {
    pre: 'Requires',
    post: 'Ensures',
    throws: html`Throws <span class="name">${exception}</span> if`,
  }[kind];
  const heading = oracle.isExample
    ? html`Example${exception ? html` that throws <span class="name">${exception}</span>` : nothing}`
    : general;
  const isOwn = origin === 'given';
  const insert = () => host.act({ name: 'insert', index });
  return html`<li class="assertion ${oracle.status}">
    <div class="heading"><h3>${heading}</h3>${origin === 'given' ? nothing : originTag(origin)}</div>
    ${codeBlock(expression)}
    <p class="quiet">
      ${isOwn ? 'Your own, for' : html`<q>${prose(sentence)}</q>`}
      ${inheritedFrom ? `From ${inheritedFrom},` : nothing} ${locationLink(sentenceLocation)}
    </p>
    ${statusView(oracle)}
    <div class="actions">
      ${kind === 'pre' || oracle.isExample ? nothing : button('Insert as test', insert, { description: `Insert as test: ${expression}` })}
      <span class="tools">
        ${iconButton(icon('copy'), `Copy ${expression}`, () => host.copy(assertion))}
        ${isOwn ? nothing : iconButton(icon('close'), `Dismiss ${expression}`, () => host.act({ name: 'dismiss', index }))}
      </span>
    </div>
    <div aria-live="polite">${test ? testView(test) : nothing}</div>
  </li>`;
}

function statusView({ status, calls = 0, input, observed, reason, origin }: OracleReport): TemplateResult {
  if (status === 'unchecked') {
    return html`<div class="with-icon">
      ${icon('circle-large-outline')}<span>${reason ? html`Unchecked. ${prose(asSentence(reason))}` : 'Unchecked'}</span>
    </div>`;
  }
  const [mark, words] =
    status === 'holds'
      ? [icon('pass', 'good'), `Holds in ${plural(calls, 'call')}`]
      : [icon('warning', 'warning'), html`<strong>Violated</strong>`];
  const witness = html`<p>${origin === 'given' ? 'This call shows it:' : 'The code contradicts its documentation:'}</p>
    <ul class="values"><li>${input}</li><li class="exit">${observed}</li></ul>`;
  return html`<div class="heading"><span class="with-icon">${mark}<span>${words}</span></span>${originTag('observed')}</div>
    ${status === 'violated' ? witness : nothing}`;
}

function testView({ file, note, isRepeat }: NonNullable<ShownOraclesReport['test']>): TemplateResult {
  if (isRepeat) return callout('plain', `${file} already has this test.`);
  return file
    ? callout('plain', html`A test was added to ${file}, for you to save. ${prose(note)}`)
    : callout('warning', html`<strong>No test was added.</strong> ${prose(asSentence(note))}${remediesView(note)}`);
}
