import type { Locator, Page } from 'playwright-core';

/** The editor's own parts for tests: the gutter, the Test Explorer, the results and the failure peek. */
export class TestUi {
  constructor(
    private readonly page: Page,
    private readonly editor: Locator,
  ) {}

  glyph(index: number): Locator {
    return this.editor.locator('.testing-run-glyph').nth(index);
  }

  item(label: string): Locator {
    return this.page
      .locator('.test-explorer .monaco-list-row')
      .filter({ has: this.page.getByText(label, { exact: true }) });
  }

  result(text: string): Locator {
    return this.page.locator('.part.panel .monaco-list-row', { hasText: text }).last();
  }

  /** Opens the peek of the failure that is shown beside a line, and returns the button on it. */
  async peekButton(message: string): Promise<Locator> {
    await this.editor.getByText(message).first().click();
    return this.page.locator('.test-output-peek .floating-click-widget');
  }
}
