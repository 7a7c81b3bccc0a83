import type { Locator } from 'playwright-core';

/** What is drawn on the text of the active editor. */
export class Marks {
  constructor(private readonly editor: Locator) {}

  /** The lines of the active editor that are underlined with a warning. */
  warnedLines(): Promise<number[]> {
    return this.editor.evaluate((editor) =>
      [...editor.querySelectorAll('.view-overlays > div')].flatMap((row) => {
        const { top } = row.getBoundingClientRect();
        const numbers = [...editor.querySelectorAll('.line-numbers')];
        const line = numbers.find((number) => Math.abs(number.getBoundingClientRect().top - top) < 4);
        return row.querySelector('.squiggly-warning') ? Number(line?.textContent) : [];
      }),
    );
  }

  /** The texts that extensions have drawn after lines of the active editor. */
  inlineNotes(): Promise<string[]> {
    return this.editor.locator('.view-line [class*="TextEditorDecorationType"]').evaluateAll((marks) =>
      marks
        .map((mark) => getComputedStyle(mark, '::after').content)
        .filter((content) => content !== 'none')
        .map((content) => content.slice(1, -1).replaceAll('\u00a0', ' ').trim()),
    );
  }

  /** Inquest's shapes in the gutter of the active editor, by line. */
  inGutter(): Promise<Record<string, string>> {
    return this.editor.evaluate((editor) => {
      const numbers = [...editor.querySelectorAll('.line-numbers')];
      const marks = [...editor.querySelectorAll('.glyph-margin-widgets > *')].flatMap((glyph) => {
        const kind = /line-([a-z-]+)\.svg/.exec(getComputedStyle(glyph).backgroundImage)?.[1];
        const { top } = glyph.getBoundingClientRect();
        const line = numbers.find((number) => Math.abs(number.getBoundingClientRect().top - top) < 4);
        return kind ? [[line?.textContent, kind]] : [];
      });
      return Object.fromEntries(marks);
    });
  }
}
