import { html, type TemplateResult } from 'lit-html';
import { originSchema } from '../engine/reports/common';
import { host } from './host';
import { link } from './parts/links';
import { origins, originTag } from './parts/marks';
import { button } from './parts/toolkit';

export function emptyView(model: string | undefined): TemplateResult {
  const modelLine = model
    ? html`<strong>${model}</strong> helps to investigate.`
    : 'No language model is needed, though one can help to investigate.';
  return html`<div class="empty">
    <p>Right-click a failing test and choose <strong>Explain Failing Test</strong>. Inquest runs it, ranks the functions
      that may be at fault, and tries small edits on a copy to confirm one.</p>
    ${button('Explain the test at the cursor', () => host.run('inquest.explainFailingTest'), { primary: true })}
    <p>From a source file, it finds the tests that reach that file.
      ${link('Explain all failing tests', () => host.run('inquest.explainSuite'))} to group them by cause.</p>
    <p>Select any Python, TypeScript, JavaScript or Java and choose <strong>Run Selection</strong>. Inquest invents the values
      that it lacks, and touches nothing outside.</p>
    ${button('Run the selection', () => host.run('inquest.runSelection'))}
    <p>When you save, the status bar says whether your edit changed behaviour.
      ${link('Start refactoring', () => host.run('inquest.startRefactoring'))} to be warned if it does.</p>
    <p>Above a documented function, a lens offers what its documentation promises as assertions.
      ${link('Suggest assertions', () => host.run('inquest.suggestAssertions'))} for the whole file, or
      ${link('observe', () => host.run('inquest.observeFile'))} what functions with no docs do.</p>
    <p>A hint marks each function that has clones. ${link('Find clones', () => host.run('inquest.findClones'))} to see
      which parts make them so, and to merge them.</p>
    <p>${modelLine} ${link('Choose a model', () => host.run('inquest.chooseModel'))} or
      ${link('check your set-up', () => host.run('inquest.doctor'))}.</p>
    <h2>Reading a report</h2>
    <dl>${originSchema.options.map((origin) => html`<dt>${originTag(origin)}</dt><dd>${origins[origin].meaning}</dd>`)}</dl>
  </div>`;
}
