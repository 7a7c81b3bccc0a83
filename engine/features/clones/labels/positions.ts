/** Lines and columns count from 0. A place past the end of a line, or of the text, is that end. */
export function offsetIn(text: string, line: number, column: number): number {
  const lines = text.split('\n', line + 1);
  const start = lines.slice(0, line).reduce((sum, each) => sum + each.length + 1, 0);
  return Math.min(text.length, start + Math.min(column, lines[line]?.length ?? 0));
}
