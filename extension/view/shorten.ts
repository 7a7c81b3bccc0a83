/** One line, short enough to stand beside code. */
export function shorten(text: string, longest = 48): string {
  const characters = [...text.replace(/\s*[\r\n]\s*/g, ' ')];
  return characters.length > longest ? `${characters.slice(0, longest - 1).join('')}…` : characters.join('');
}
