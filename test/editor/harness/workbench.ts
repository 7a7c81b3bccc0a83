import type { FrameLocator, Locator, Page } from 'playwright-core';
import { Marks } from './marks';
import { SideView } from './side-view';
import { TestUi } from './test-ui';

/** The editor in a user's words. Selectors for the editor's own parts belong in this folder. */
export class Workbench {
  readonly side: SideView;
  readonly marks: Marks;
  readonly tests: TestUi;
  private trusted = false;

  constructor(readonly page: Page) {
    this.side = new SideView(page, this.view, (title) => this.command(title));
    this.marks = new Marks(this.editor);
    this.tests = new TestUi(page, this.editor);
  }

  /** The inside of Inquest's side view. */
  get view(): FrameLocator {
    return this.page
      .frameLocator('iframe.webview.ready[src*="extensionId=inquest.inquest"]')
      .frameLocator('#active-frame');
  }

  /** The inside of the Markdown preview. */
  get preview(): FrameLocator {
    return this.page
      .frameLocator('iframe.webview.ready[src*="extensionId=vscode.markdown-language-features"]')
      .frameLocator('#active-frame');
  }

  /** Opens an installed extension's own page, and gives the inside of its README. */
  async extensionPage(name: string): Promise<FrameLocator> {
    await this.command('Extensions: Show Installed Extensions');
    await this.page.locator('.extension-list-item .name').getByText(name, { exact: true }).click();
    return this.page.frameLocator('iframe.webview.ready[src*="extensionId=&"]').frameLocator('#active-frame');
  }

  get editor(): Locator {
    return this.page.locator('.editor-group-container.active .editor-instance > .monaco-editor');
  }

  get verdict(): Locator {
    return this.page.locator('[id="inquest.inquest.verdict"]');
  }

  get acceptItem(): Locator {
    return this.page.locator('[id="inquest.inquest.accept"]');
  }

  get dialog(): Locator {
    return this.page.locator('.monaco-dialog-box');
  }

  get quickInput(): Locator {
    return this.page.locator('.quick-input-widget');
  }

  async ready(): Promise<void> {
    await this.page.locator('.explorer-folders-view .monaco-list-row').first().waitFor({ timeout: 120_000 });
  }

  async reload(): Promise<void> {
    await Promise.all([this.page.waitForEvent('load'), this.command('Developer: Reload Window')]);
    await this.ready();
  }

  /** Leaves a window with no folder. */
  async closeWorkspace(): Promise<void> {
    await Promise.all([this.page.waitForEvent('load'), this.command('Workspaces: Close Workspace')]);
    await this.page.locator('.activitybar').getByRole('tab', { name: 'Inquest' }).waitFor({ timeout: 120_000 });
  }

  async trust(): Promise<void> {
    if (this.trusted) return;
    const page = this.page.locator('.workspace-trust-editor');
    if (!(await page.isVisible())) await this.command('Workspaces: Manage Workspace Trust');
    await page.getByRole('button', { name: /^Trust\b/ }).click();
    await page.getByText('You trust this workspace').waitFor();
    this.trusted = true;
    // Newer editors show this page as a modal, over everything else.
    const modal = this.page.locator('.monaco-modal-editor-block');
    if (await modal.isVisible())
      await modal
        .getByRole('button', { name: /^Close/ })
        .first()
        .click();
    else await this.command('View: Close Editor');
  }

  async showInquest(): Promise<void> {
    const tab = this.page.locator('.activitybar').getByRole('tab', { name: 'Inquest' });
    if ((await tab.getAttribute('aria-selected')) !== 'true') await tab.click();
  }

  async command(title: string): Promise<void> {
    await this.search(`>${title}`, title, 'click');
  }

  /** Waits until the palette has this command. */
  async offers(title: string): Promise<void> {
    await this.search(`>${title}`, title, 'waitFor');
    await this.page.keyboard.press('Escape');
  }

  /** Opens a file of the workspace by its name, or any file by its absolute path. */
  async open(file: string, line = 1): Promise<void> {
    const name = file.split(/[\\/]/).at(-1) ?? file;
    const tab = this.page.locator('.tab.active .label-name').getByText(name, { exact: true }).first();
    // The list is sorted anew as results arrive, so a click can land on another file.
    await this.until(tab, () => this.search(`${file}:${line}`, name, 'click'));
    await this.page.locator('[id="status.editor.selection"]', { hasText: `Ln ${line},` }).waitFor();
  }

  /** Types over the whole text of the active editor. */
  async rewrite(text: string): Promise<void> {
    await this.editor.click();
    await this.page.keyboard.press('ControlOrMeta+a');
    await this.editor.locator(':focus').evaluate((input, text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData('text/plain', text);
      input.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
    }, text);
    await this.page.locator('.tab.active.dirty').waitFor();
  }

  async save(): Promise<void> {
    await this.page.keyboard.press('ControlOrMeta+s');
    await this.saved();
  }

  async revert(): Promise<void> {
    await this.editor.click();
    await this.command('File: Revert File');
    await this.saved();
  }

  /** Closes the editors that have unsaved text, and drops that text. */
  async discardEdits(): Promise<void> {
    const unsaved = this.page.locator('.tab.dirty');
    for (let triesLeft = 20; triesLeft > 0 && (await unsaved.count()) > 0; triesLeft--) {
      try {
        await unsaved.first().click({ timeout: 3000 });
      } catch {
        // A save that was under way has made the tab clean.
        continue;
      }
      await this.command('View: Revert and Close Editor');
      await this.page.waitForTimeout(500);
    }
  }

  /** Waits until the active editor reads as its file does. */
  async saved(): Promise<void> {
    await this.page.locator('.tab.active.dirty').waitFor({ state: 'detached' });
  }

  lens(text: string): Locator {
    return this.editor.locator('.codelens-decoration a', { hasText: text }).first();
  }

  async lenses(): Promise<string[]> {
    const titles = await this.editor.locator('.codelens-decoration a').allInnerTexts();
    return titles.map((title) => title.replaceAll('\u00a0', ' '));
  }

  /** Takes one of the quick fixes at the cursor, by keyboard. */
  async quickFix(title: string): Promise<void> {
    const row = this.page.locator('.action-widget .monaco-list-row.focused', { hasText: title });
    // The editor drops its request for actions if a diagnostic changes meanwhile.
    await this.until(row, () => this.page.keyboard.press('ControlOrMeta+.'));
    await this.page.keyboard.press('Enter');
  }

  clipboard(): Promise<string> {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** Picks the row of the open quick pick that has exactly this label. */
  async pick(label: string): Promise<void> {
    await this.row(label).click();
  }

  /** Answers the input box whose prompt holds these words. With no text, it accepts what is filled in. */
  async answer(prompt: string, text?: string): Promise<void> {
    await this.quickInput.locator('.quick-input-message', { hasText: prompt }).waitFor();
    if (text !== undefined) await this.quickInput.locator('.quick-input-box input').fill(text);
    await this.page.keyboard.press('Enter');
  }

  /** The text of the input box whose prompt holds these words. */
  async prefilled(prompt: string): Promise<string> {
    await this.quickInput.locator('.quick-input-message', { hasText: prompt }).waitFor();
    return this.quickInput.locator('.quick-input-box input').inputValue();
  }

  /** Opens a walkthrough at a step, and presses that step's button. */
  async followWalkthrough(title: string, step: string): Promise<void> {
    await this.command('Welcome: Open Walkthrough...');
    await this.pick(title);
    const item = this.page.locator('.getting-started-step', { hasText: step });
    await item.locator('.step-title').click();
    await item.locator('.monaco-button').click();
  }

  /** Right-clicks, and returns the entries of that name. */
  async menuEntries(target: Locator, name: string): Promise<Locator> {
    await target.click({ button: 'right', position: { x: 8, y: 8 } });
    await this.page.locator('.monaco-menu').waitFor();
    return this.page.locator('.monaco-menu').getByRole('menuitem', { name });
  }

  async contextMenu(target: Locator, name: string): Promise<void> {
    await this.chooseEntry(await this.menuEntries(target, name));
  }

  /** An entry ignores clicks until a timer of 100 ms has fired. However busy the page is, a later timer fires after it. */
  async chooseEntry(entry: Locator): Promise<void> {
    await entry.evaluate(() => new Promise((resolve) => setTimeout(resolve, 150)));
    await entry.click();
  }

  line(text: string): Locator {
    return this.editor.locator('.view-line', { hasText: text }).first();
  }

  lineNumber(line: number): Locator {
    return this.editor.locator('.line-numbers').getByText(String(line), { exact: true });
  }

  notification(text: string): Locator {
    return this.page.locator('.notifications-toasts .notification-list-item-message', { hasText: text });
  }

  /** The active file and the cursor's line, as `name:line`. */
  async position(): Promise<string> {
    const name = await this.page.locator('.editor-group-container.active .tab.active .label-name').innerText();
    const status = await this.page.locator('[id="status.editor.selection"]').innerText();
    return `${name}:${/Ln (\d+)/.exec(status)?.[1]}`;
  }

  /** How long the editor says that each running extension took to load and activate, in milliseconds. */
  async activationTimes(): Promise<Map<string, number>> {
    await this.command('Developer: Show Running Extensions');
    const rows = this.page.locator('.runtime-extensions-editor .monaco-list-row');
    await rows.first().click();
    const times = new Map<string, number>();
    // The list draws only the rows in sight.
    for (const key of ['Home', 'PageDown', 'PageDown', 'PageDown', 'End']) {
      await this.page.keyboard.press(key);
      for (const row of await rows.allInnerTexts()) {
        const [, name, time] = /^(.+)\n[\s\S]*Activation: (\d+)ms/.exec(row) ?? [];
        if (name) times.set(name, Number(time));
      }
    }
    return times;
  }

  /** Tries again, because the palette lists only what there was when it opened, and closes if a view takes the focus. */
  private async search(query: string, label: string, step: 'click' | 'waitFor'): Promise<void> {
    for (let triesLeft = 15; ; triesLeft--) {
      await this.page.locator('.command-center-center').first().click();
      try {
        await this.quickInput.locator('.quick-input-box input').fill(query, { timeout: 4000 });
        // Until the search answers, a path also matches the walkthrough's copy of that file, among the recent ones.
        const isOwnPath = query.startsWith('/') && !query.includes('globalStorage');
        const row = this.row(label, isOwnPath ? 'globalStorage' : undefined);
        await row.waitFor({ timeout: 4000 });
        // The highlighted part of a longer title matches too, and comes first if that command was used lately.
        const hasText = new RegExp(`^${label.replace(/[^\w ]/g, '.')}$`);
        const whole = this.quickInput.locator('.monaco-list-row .label-name', { hasText }).first();
        const target = query.startsWith('>') && (await whole.count()) > 0 ? whole : row;
        // On a busy machine, a click that is given up early may land all the same, and its command would run twice.
        return step === 'click' ? await target.click({ timeout: 20_000 }) : undefined;
      } catch (error) {
        if (triesLeft === 0) throw error;
        await this.page.keyboard.press('Escape');
      }
    }
  }

  /** Makes a gesture that the editor may lose, until what it should bring up is there. */
  private async until(shown: Locator, gesture: () => Promise<void>): Promise<void> {
    for (let triesLeft = 5; ; triesLeft--) {
      await gesture();
      try {
        return await shown.waitFor({ timeout: 10_000 });
      } catch (error) {
        if (triesLeft === 0) throw error;
        await this.page.keyboard.press('Escape');
      }
    }
  }

  private row(label: string, hasNotText?: string): Locator {
    const name = this.page.locator('.label-name').getByText(label, { exact: true });
    return this.quickInput.locator('.monaco-list-row').filter({ has: name, hasNotText }).first();
  }
}
