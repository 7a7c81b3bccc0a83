import { html, type TemplateResult } from 'lit-html';
import { diffLines } from './text';

/** Sets what the text puts between backticks in the code font. Nothing else in it is markup, and each space counts. */
export function prose(text: string): TemplateResult {
  const parts = text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 === 1 ? html`<code>${part}</code>` : part));
  return html`<span class="lines">${parts}</span>`;
}

/** A long name breaks between its words, and not inside one. */
export function breakable(name: string): unknown[] {
  return name.split(/(?<=[^._][._])|(?<=[a-z])(?=[A-Z])/).map((word, at) => (at === 0 ? word : html`<wbr>${word}`));
}

export function codeBlock(text: string): TemplateResult {
  return html`<pre>${text}</pre>`;
}

export function diffBlock(diff: string): TemplateResult {
  const lines = diffLines(diff).map(({ kind, text }) => {
    // A line that wraps goes on under its own start, so that its depth can still be seen.
    const start = Math.max(0, text.search(/\S/));
    const code = html`<span class="margin">${text.slice(0, start)}</span><span class="code">${text.slice(start)}</span>`;
    if (kind === 'added') return html`<ins><span class="sign">+</span>${code}</ins>`;
    if (kind === 'removed') return html`<del><span class="sign">−</span>${code}</del>`;
    return html`<div><span class="sign"> </span>${code}</div>`;
  });
  return html`<div class="diff" role="group" aria-label="The edit">${lines}</div>`;
}
