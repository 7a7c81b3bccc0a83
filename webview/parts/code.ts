import { html, type TemplateResult } from 'lit-html';
import { diffLines } from './text';

/** Sets what the text puts between backticks in the code font. Nothing else in it is markup. */
export function prose(text: string): unknown[] {
  return text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 === 1 ? html`<code>${part}</code>` : part));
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
    if (kind === 'added') return html`<ins><span class="sign">+</span><span>${text}</span></ins>`;
    if (kind === 'removed') return html`<del><span class="sign">−</span><span>${text}</span></del>`;
    return html`<div><span class="sign"> </span><span>${text}</span></div>`;
  });
  return html`<div class="diff" role="group" aria-label="The edit">${lines}</div>`;
}
