const reference = String.raw`(?:[A-Za-z_$][\w$./]*)?(?:#[\w$]+(?:\((?:[^()\\\[\]]|\\[\[\]])*\))?)?`;
const linkToCode = new RegExp(String.raw`(?<![\w\\\]])(?:\[([^\[\]]+)\])?\[(?!\])(${reference})\]`, 'g');
/** What Markdown leaves as it is: a code span, an inline tag of code, and an escaped mark. */
const verbatim =
  /(`+)(?!`)([\s\S]+?)(?<!`)\1(?!`)|\{@(?:code|literal|link\w*)\s(?:[^{}]|\{[^{}]*\})*\}|\\([*_`<>#@|\\])/g;
const listItem = /^\s*(?:[-*+]|\d+[.)])\s+/;

/** A Markdown doc comment, given as its lines without the slashes, in the form of a traditional one, line for line. */
export function asBlockComment(lines: string[]): string {
  const margin = Math.min(...lines.filter((line) => line.trim() !== '').map(indentOf));
  const text = withoutInlineMarks(withoutBlocks(lines.map((line) => line.slice(margin))).join('\n'));
  return `/** ${text.replaceAll('*/', '*&#47;').replaceAll('\n', '\n * ')}\n */`;
}

const indentOf = (line: string) => line.length - line.trimStart().length;

/** Examples, tables and headings say nothing that can be asserted. Like a blank line, they end a sentence. */
function withoutBlocks(lines: string[]): string[] {
  let fence: string | undefined;
  let isInParagraph = false;
  let isInList = false;
  const prose = lines.map((line) => {
    const mark = /^\s*(`{3,}(?!.*`)|~{3,})/.exec(line)?.[1];
    const isFenced = fence !== undefined || mark !== undefined;
    if (mark && (fence === undefined || mark.startsWith(fence))) fence = fence === undefined ? mark : undefined;
    const isIndentedCode = !isInParagraph && !isInList && indentOf(line) >= 4;
    isInParagraph = !isFenced && !isIndentedCode && !/^\s*($|#{1,6}\s|\||[-=*_/]{3,}\s*$|\[[^\]]+\]:\s)/.test(line);
    if (isInParagraph) isInList = listItem.test(line) || (isInList && indentOf(line) > 0);
    return isInParagraph ? line.replace(listItem, '<li>').replace(/^\s*>\s(?!\d)/, '') : '';
  });
  // A list belongs to the sentence that leads up to it.
  const endsSentence = (at: number) => /^(?!\s*@|<li>)/.test(prose.slice(at).find(Boolean) ?? '@');
  return prose.map((line, at) => line || (endsSentence(at) ? '<p>' : ''));
}

function withoutInlineMarks(markdown: string): string {
  const kept: string[] = [];
  const entity = (mark: string) => `&#${mark.charCodeAt(0)};`;
  return markdown
    .replace(verbatim, (whole, ticks?: string, code?: string, escaped?: string) => {
      kept.push(ticks ? `\`${code?.replace(/[<&@]/g, entity)}\`` : escaped ? entity(escaped) : whole);
      return `\uE000${kept.length - 1}\uE001`;
    })
    .replace(/(?<!\w)!?\[([^[\]]+)\]\([^()\s]*\)/g, '$1')
    .replace(
      linkToCode,
      (_, label: string | undefined, target: string) => label ?? `{@link ${target.replaceAll('\\', '')}}`,
    )
    .replace(/(?<![\w*)])(\*{1,3}|_{1,3})(?=[^\s*_])([^*]*?[^\s*_])\1(?![\w*])/g, '$2')
    .replace(/\uE000(\d+)\uE001/g, (whole, at: string) => kept[Number(at)] ?? whole);
}
