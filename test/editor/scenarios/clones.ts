import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { blockProjects, sameJobs } from '../../engine/features/clones/block-projects';
import type { Session } from '../harness/session';
import type { Workbench } from '../harness/workbench';
import { clear } from './explain-steps';

/** It leaves a file behind when it starts, and scores a pair by whether both still return. */
const judge = `import json, pathlib, sys

pathlib.Path("judge-ran.txt").touch()
for line in sys.stdin:
    pair = json.loads(line)
    both = all("return" in pair[side]["source"] for side in "ab")
    print(json.dumps({"id": pair["id"], "score": 0.77 if both else 0.11}), flush=True)
`;
const judgeCommand = [process.env.INQUEST_TEST_PYTHON, 'judge.py'];

const hintAfter = (workbench: Workbench, code: string) => workbench.line(code).getByText(/1\sclone/);
const button = (workbench: Workbench, name: string | RegExp) => workbench.view.getByRole('button', { name });

/** The code that is struck through, in all editors. */
const struckCode = (workbench: Workbench) =>
  workbench.page.locator('.view-line [class*="TextEditorDecorationType"]').evaluateAll((spans) =>
    spans
      .filter((span) => getComputedStyle(span).textDecorationLine === 'line-through')
      .map((span) => span.textContent)
      .join(''),
  );

/** By its path, since the walkthrough leaves a copy of this file among the recent ones. */
const openInvoices = ({ workbench, path }: Session) => workbench.open(path('clones/billing/invoices.py'), 10);

async function compareTotals(session: Session): Promise<string> {
  const { workbench } = session;
  await clear(workbench);
  await workbench.command('View: Close All Editor Groups');
  await openInvoices(session);
  await workbench.command('Inquest: Find Clones of This Function');
  await button(workbench, 'Compare quote_total with invoice_total').click();
  await workbench.view.getByRole('heading', { name: 'invoice_total and quote_total' }).waitFor();
  return workbench.side.finished();
}

async function chooseDetector(workbench: Workbench, label: string): Promise<void> {
  await workbench.command('Inquest: Choose Clone Detector');
  await workbench.pick(label);
  if (label === 'Command') await workbench.answer('The program and its arguments', JSON.stringify(judgeCommand));
  await workbench.page.locator('.part.statusbar').getByText(`Clone detector: ${label}`).waitFor();
}

export function untrustedCloneScenarios(session: () => Session): void {
  test('are marked and explained, and no command starts', async () => {
    const { workbench, path } = session();
    writeFileSync(path('clones/judge.py'), judge);
    mkdirSync(path('clones/.vscode'));
    const settings = { 'inquest.clones.detector': 'command', 'inquest.clones.command': judgeCommand };
    writeFileSync(path('clones/.vscode/settings.json'), JSON.stringify(settings));
    await workbench.open('invoices.py');
    await hintAfter(workbench, 'invoice_total').waitFor();
    expect(await compareTotals(session())).toMatch(/Clones: score/);
    await button(workbench, 'Do they behave the same?').click();
    await workbench.side.section('Behaviour').getByText('This workspace is not trusted').waitFor();

    await chooseDetector(workbench, 'Command');
    await button(workbench, 'Run again').click();
    await expect.poll(() => workbench.side.headline()).toContain('Stopped');
    expect(existsSync(path('clones/judge-ran.txt'))).toBe(false);
    await chooseDetector(workbench, 'Built-in');
    rmSync(path('clones/.vscode'), { recursive: true });
    await workbench.command('View: Close All Editor Groups');
  });
}

export function cloneScenarios(session: () => Session): void {
  afterAll(() => session().workbench.command('View: Close All Editor Groups'));

  test('a pair shows its segments, removals and behaviour, and takes labels', async () => {
    const { workbench, path } = session();
    const { page, view } = workbench;
    const source = readFileSync(path('clones/billing/invoices.py'), 'utf8');
    const [, score] = /Clones: score (\S+)/.exec(await compareTotals(session())) ?? [];
    expect(await page.locator('.editor-group-container').count()).toBe(2);
    expect(await view.getByRole('list', { name: 'Legend' }).getByRole('listitem').count()).toBe(4);
    expect(await workbench.side.cutOff('h1, .legend > li, .choice > .grow')).toEqual([]);

    await workbench.line('line.discount:').getByText('discount').hover();
    await page.locator('.monaco-hover', { hasText: /counterpart\sin\squote_total.*item\.discount/s }).waitFor();

    await button(workbench, /^All similarities/).click();
    await expect.poll(() => workbench.side.headline()).toMatch(new RegExp(`${score} → .*flips to not clones`));
    await expect.poll(() => struckCode(workbench)).toMatch(/unit_price.*unit_price/);
    await button(workbench, /^Nothing/).click();
    await view
      .getByRole('checkbox', { name: /total = 0/ })
      .first()
      .click();
    await expect.poll(() => workbench.side.headline()).toMatch(/→ \d.*holds/);
    await expect.poll(() => struckCode(workbench)).toMatch(/^total\s=\s0$/);

    await button(workbench, 'Do they behave the same?').click();
    await workbench.side.section('Behaviour').getByText('What each did').waitFor();

    await workbench.line('log.debug').click();
    await page.keyboard.press('ControlOrMeta+;');
    await page.keyboard.press('4');
    await view.locator('[title^="Line 17, core difference, labelled by a person"]').waitFor();
    await workbench.contextMenu(workbench.line('total += price'), 'Label for This Pair');
    await workbench.chooseEntry(page.getByRole('menuitem', { name: 'Label the Pair as Clones' }));
    await view.getByText('People say that these are clones').waitFor();
    const { labels } = JSON.parse(readFileSync(path('clones/.inquest/clone-labels.json'), 'utf8'));
    expect(labels).toMatchObject([{ clone: true, segments: [{ side: 'a', value: -2 }] }]);
    expect(readFileSync(path('clones/billing/invoices.py'), 'utf8')).toBe(source);
  });

  test('a command decides on any two functions, and is audited beside the built-in detector', async () => {
    const { workbench, path } = session();
    writeFileSync(path('clones/judge.py'), judge);
    await chooseDetector(workbench, 'Command');
    onTestFinished(() => chooseDetector(workbench, 'Built-in'));
    await openInvoices(session());
    await workbench.command('Inquest: Compare This Function With…');
    await workbench.pick('read_rates');
    await expect.poll(() => workbench.side.headline()).toBe('invoice_total and read_rates: Clones: score 0.77');
    await button(workbench, 'Label as not clones').click();
    await workbench.view.getByText('People say that these are not clones').waitFor();

    await workbench.command('Inquest: Audit Clone Detectors');
    await workbench.pick('This project’s labels');
    await workbench.side.section('Decisions').waitFor();
    expect(await workbench.view.locator('.lead li', { hasText: 'judge.py' }).innerText()).toMatch(/1\sFP/);
    expect(await workbench.view.getByRole('table', { name: 'Consistency' }).locator('svg').count()).toBe(2);
    expect(await workbench.side.overflowWhenNarrow()).toBe(0);
  });

  test('a merge is shown with its verdict, and one undo takes it back in both files', async () => {
    const { workbench, path } = session();
    const { page } = workbench;
    for (const [file, text] of Object.entries(blockProjects.python)) writeFileSync(path(`clones/${file}`), text);
    onTestFinished(() => {
      for (const file of Object.keys(blockProjects.python)) rmSync(path(`clones/${file}`));
    });
    await workbench.command('View: Close All Editor Groups');
    await workbench.open(path('clones/b.py'), 4);
    await workbench
      .line('kept = []')
      .getByText(/1\sclone\sof\sthe\snext\s7\slines/)
      .waitFor();
    await workbench.quickFix('Merge with its clone');
    await workbench.side.section('Edit').getByText('def compute_spread').waitFor();
    expect(await workbench.side.finished()).toContain('likely preserved');
    await button(workbench, 'Apply this edit to all its files').click();
    await workbench.line('spread = compute_spread(rows)').waitFor();
    const unsaved = page.locator('.tab.dirty');
    await expect.poll(() => unsaved.count()).toBe(2);
    await workbench.line('spread = compute_spread(rows)').click();
    await page.keyboard.press('ControlOrMeta+z');
    await expect.poll(() => unsaved.count()).toBe(0);
    await workbench.command('View: Close All Editor Groups');
  });

  test('a group can be dismissed and restored, and a twin that is left behind is noted', async () => {
    const { workbench, path } = session();
    await workbench.command('View: Close All Editor Groups');
    await workbench.open('Pallet.java');
    await hintAfter(workbench, 'isValid').waitFor();
    await workbench.command('Inquest: Find Clones in Workspace');
    const dismiss = button(workbench, 'Dismiss the clones of Pallet.isValid');
    await dismiss.click();
    await workbench.answer('Why should these copies stay?', 'kept apart');
    await hintAfter(workbench, 'isValid').waitFor({ state: 'detached' });
    await workbench.view.getByRole('link', { name: 'Restore' }).click();
    await workbench.pick('Pallet.isValid, Parcel.isValid');
    await hintAfter(workbench, 'isValid').waitFor();

    const pallet = readFileSync(path('clones/warehouse/Pallet.java'), 'utf8');
    await workbench.rewrite(pallet.replace('!= 13', '> 13'));
    await workbench.save();
    await workbench.editor.locator('.squiggly-info').waitFor();
    await workbench.open('Pallet.java', 4);
    await workbench.quickFix('Compare with its twin Parcel.isValid');
    await expect.poll(() => workbench.side.headline()).toMatch(/^Pallet.isValid and Parcel.isValid: Clones/);
    await button(workbench, 'Do they behave the same?').click();
    await workbench.view.getByText(/^No\. They differ in result/).waitFor();
    await workbench.open('Pallet.java', 4);
    await workbench.command('Inquest: Make the Same Edit in Twins…');
    await workbench.side.section('Edit').getByText('> 13').waitFor();
    expect(await workbench.side.finished()).toContain('it changes behaviour');
    writeFileSync(path('clones/warehouse/Pallet.java'), pallet);
    await workbench.editor.locator('.squiggly-info').waitFor({ state: 'detached' });
  });

  test('functions that do one job are run, and listed with the inputs on which they agreed', async () => {
    const { workbench, path } = session();
    writeFileSync(path('clones/jobs.py'), sameJobs['jobs.py']);
    onTestFinished(() => rmSync(path('clones/jobs.py')));
    await workbench.open(path('clones/jobs.py'), 1);
    await workbench.command('Inquest: Find Clones by Running Them');
    await workbench.view.getByRole('heading', { name: 'total_price' }).waitFor();
    expect(await workbench.side.section('Clones').textContent()).toMatch(/agreed in \d+ runs.*prices = /s);
  });
}
