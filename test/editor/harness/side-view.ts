import type { FrameLocator, Locator, Page } from 'playwright-core';

/** Reads and moves through Inquest's side view. */
export class SideView {
  constructor(
    private readonly page: Page,
    private readonly view: FrameLocator,
    private readonly command: (title: string) => Promise<void>,
  ) {}

  /** Waits until the side view's work has ended, and returns its title and status. */
  async finished(): Promise<string> {
    const header = this.view.locator('header:not([data-status="running"])');
    await header.waitFor({ timeout: 300_000 });
    return this.headline();
  }

  async headline(): Promise<string> {
    return `${await this.view.locator('h1').innerText()}: ${await this.view.getByRole('status').innerText()}`;
  }

  /** A top-level section of the report. */
  section(title: string): Locator {
    return this.view.locator('details.section', {
      has: this.view.getByRole('heading', { name: title, level: 2 }),
    });
  }

  /**
   * Presses Tab in the side view until the focus is on something with this label or text. The view may have kept
   * the focus of an earlier test, so once Tab has led out of its end, the search goes on from its title.
   */
  async tabTo(name: RegExp): Promise<void> {
    const focused = () =>
      this.view.locator('body').evaluate(() => {
        const element = document.hasFocus() ? document.activeElement : null;
        return element && (element.getAttribute('aria-label') ?? element.textContent?.trim() ?? '');
      });
    for (let presses = 0, wasInside = false; presses < 120; presses++) {
      const label = await focused();
      if (label !== null && name.test(label)) return;
      if (label === null && wasInside) {
        await this.view.locator('h1').evaluate((title) => {
          title.setAttribute('tabindex', '-1');
          title.focus();
        });
      }
      wasInside = label !== null;
      await this.page.keyboard.press('Tab');
    }
    throw new Error(`Tab does not lead to ${name}.`);
  }

  async focus(): Promise<void> {
    await this.command('Inquest: Focus on Inquest View');
    while (!(await this.view.locator('body').evaluate(() => document.hasFocus()))) await this.page.waitForTimeout(50);
  }

  /** How many pixels of the side view do not fit into the narrowest side bar. */
  async overflowWhenNarrow(): Promise<number> {
    const page = this.view.locator('html');
    await this.dragSideBar(170);
    while ((await page.evaluate(({ clientWidth }) => clientWidth)) >= 180) await this.page.waitForTimeout(50);
    const overflow = await page.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth);
    await this.dragSideBar(340);
    return overflow;
  }

  /** The texts of those parts of the side view that do not show in full. */
  cutOff(selector: string): Promise<string[]> {
    return this.view
      .locator(selector)
      .evaluateAll((parts) =>
        parts
          .filter((part) => part.scrollWidth > part.clientWidth + 1 || part.scrollHeight > part.clientHeight + 1)
          .map((part) => part.textContent ?? ''),
      );
  }

  async dragSideBar(width: number): Promise<void> {
    const box = await this.page.locator('.part.sidebar').boundingBox();
    if (!box) throw new Error('The side bar is hidden.');
    await this.page.mouse.move(box.x + box.width + 1, box.y + 20);
    await this.page.mouse.down();
    await this.page.mouse.move(box.x + width + 1, box.y + 20, { steps: 4 });
    await this.page.mouse.up();
  }
}
